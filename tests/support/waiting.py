"""Waiting on a condition, never on a fixed time."""

import time


def eventually(condition, seconds=60):
    """Poll for what another process does and sends no word of, and return it.

    The deadline only ends a hang.
    """
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return result
