"""The values that a message may hold: those that JSON and JavaScript keep exactly."""

import math
from typing import Any

from tickhold_protocol.errors import FrameError

PROTOCOL = 1

# The largest integer that a JavaScript number holds exactly.
MAX_INTEGER = 2**53 - 1
# Far more than any message needs, and far less than would overflow a recursive reader.
MAX_DEPTH = 32

NO_BIN_OR_EXT = "A message may not hold bin or ext values."

Message = dict[str, Any]
View = dict[str, Any]


def normalise(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Check a decoded value, drop nil fields and turn whole floats into integers."""
    kind = type(value)
    if kind is not dict and kind is not list:
        return value if kind is int and -MAX_INTEGER <= value <= MAX_INTEGER else _scalar(value)
    if depth == 0:
        raise FrameError("The message is nested too deeply.")
    if not value:
        return value
    if kind is list:
        return [normalise(item, depth - 1) for item in value]
    fields = {}
    for key, item in value.items():
        if type(key) is not str:
            raise FrameError("A map has a key that is not a string.")
        if item is not None:
            fields[key] = item if type(item) is str else normalise(item, depth - 1)
    return fields


def _scalar(value: Any) -> Any:
    kind = type(value)
    if kind is str or kind is bool or value is None:
        return value
    if kind is int:
        raise FrameError("An integer is outside ±(2^53 - 1).")
    if kind is not float:
        raise FrameError(NO_BIN_OR_EXT)
    if not math.isfinite(value):
        raise FrameError("A float is not finite.")
    return int(value) if value.is_integer() and abs(value) <= MAX_INTEGER else value
