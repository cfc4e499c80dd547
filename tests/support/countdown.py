"""A `command` for `ServerProcess`, whose matches start after 0.2 s in place of 3 s."""

import sys

_PROGRAM = """
import runpy
from tickhold_server.store import matches
matches.COUNTDOWN //= 15
runpy.run_module("tickhold_server", run_name="__main__")
"""
SHORT_COUNTDOWN = [sys.executable, "-c", _PROGRAM]
