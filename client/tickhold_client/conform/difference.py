"""Where a printed view first departs from the expected one."""

import json
from typing import Any

from tickhold_protocol.text import printable

_ABSENT = object()


def first_difference(expected: Any, actual: Any, path: str = "") -> str | None:
    if isinstance(expected, dict) and isinstance(actual, dict):
        parts = [
            (expected.get(key, _ABSENT), actual.get(key, _ABSENT), f"{path}.{key}".lstrip("."))
            for key in expected | actual
        ]
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        parts = [(item, actual[index], f"{path}[{index}]") for index, item in enumerate(expected)]
    # A language may print 1 as 1.0, but only Python takes it for true.
    elif expected == actual and isinstance(expected, bool) == isinstance(actual, bool):
        return None
    else:
        return f"{printable(path, 80)} should be {_shown(expected)} but is {_shown(actual)}"
    return next(filter(None, (first_difference(*part) for part in parts)), None)


def _shown(value: Any) -> str:
    return "absent" if value is _ABSENT else printable(json.dumps(value, ensure_ascii=False), 80)
