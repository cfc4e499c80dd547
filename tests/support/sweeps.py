"""How much a random or exhaustive test tries. See "Longer runs" in docs/reliability.md."""

import os

LONG = bool(os.environ.get("TICKHOLD_LONG_TESTS"))


def sized(short, long):
    return long if LONG else short
