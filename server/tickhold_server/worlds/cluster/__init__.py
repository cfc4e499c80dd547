"""What a server does only when it shares its store with others. A lone one imports none of it.

A notice from the database says that a run has changed, and the server looks the run up. It also
looks unasked now and then, so a lost notice only costs time.
"""
