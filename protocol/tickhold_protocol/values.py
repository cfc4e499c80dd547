"""The values that a message may hold: those that JSON and JavaScript keep exactly."""

import math
from typing import Any

from tickhold_protocol.errors import FrameError

PROTOCOL = 1

# The largest integer that a JavaScript number holds exactly.
MAX_INTEGER = 2**53 - 1
# Far more than any message needs, and far less than would overflow a recursive reader.
MAX_DEPTH = 32

Message = dict[str, Any]
View = dict[str, Any]


def normalise(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Check a decoded value, drop nil fields and turn whole floats into integers."""
    kind = type(value)
    if kind is str or kind is bool or value is None:
        return value
    if kind is int:
        if abs(value) > MAX_INTEGER:
            raise FrameError("An integer is outside ±(2^53 - 1).")
        return value
    if kind is float:
        if not math.isfinite(value):
            raise FrameError("A float is not finite.")
        return int(value) if value.is_integer() and abs(value) <= MAX_INTEGER else value
    if kind is not dict and kind is not list:
        raise FrameError("A message may not hold bin or ext values.")
    if depth == 0:
        raise FrameError("The message is nested too deeply.")
    if kind is list:
        return [normalise(item, depth - 1) for item in value]
    if any(type(key) is not str for key in value):
        raise FrameError("A map has a key that is not a string.")
    return {key: normalise(item, depth - 1) for key, item in value.items() if item is not None}
