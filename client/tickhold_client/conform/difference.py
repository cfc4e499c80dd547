"""Where a value first departs from the expected one, in words that show the difference.

Values are written in ASCII, since beyond it different text can look the same.
"""

import json
import re
import unicodedata
from itertools import zip_longest
from typing import Any

_ABSENT = object()
_WIDTH = 60
# How many characters of a string are shown on each side of its first difference.
_CONTEXT = 20
_PLAIN_KEY = re.compile(r"[\w-]+", re.ASCII)

_Path = tuple[str | int, ...]


def first_difference(expected: Any, actual: Any, name: str = "") -> str | None:
    """`name` is what to call the whole value. Without one, it is a view."""
    return _compare(expected, actual, (name,) if name else ())


def shown(value: Any) -> str:
    text = "absent" if value is _ABSENT else json.dumps(value)
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 3]}..."


def _compare(expected: Any, actual: Any, path: _Path) -> str | None:
    if isinstance(expected, dict) and isinstance(actual, dict):
        return _compare_maps(expected, actual, path)
    if isinstance(expected, list) and isinstance(actual, list):
        pairs = enumerate(zip_longest(expected, actual, fillvalue=_ABSENT))
        return next(filter(None, (_compare(*pair, (*path, index)) for index, pair in pairs)), None)
    # A language may print 1 as 1.0, but only Python takes it for true.
    if expected == actual and isinstance(expected, bool) == isinstance(actual, bool):
        return None
    return f"{_written(path)} {_contrast(expected, actual)}"


def _compare_maps(expected: dict[str, Any], actual: dict[str, Any], path: _Path) -> str | None:
    for key in expected | actual:
        wanted, found = expected.get(key, _ABSENT), actual.get(key, _ABSENT)
        if found is _ABSENT:
            # "Absent" would mislead if the value is there under a key that looks the same.
            for other, value in actual.items():
                if other not in expected and not _compare(wanted, value, path):
                    return f"a key of {_written(path)} {_contrast(key, other)}"
        if difference := _compare(wanted, found, (*path, key)):
            return difference
    return None


def _written(path: _Path) -> str:
    steps = (
        f".{step}"
        if isinstance(step, str) and len(step) <= _WIDTH and _PLAIN_KEY.fullmatch(step)
        else f"[{shown(step)}]"
        for step in path
    )
    return "".join(steps).removeprefix(".") or "the view"


def _contrast(expected: Any, actual: Any) -> str:
    if not (isinstance(expected, str) and isinstance(actual, str)):
        return f"should be {shown(expected)} but is {shown(actual)}"
    at = next(at for at, (one, other) in enumerate(zip_longest(expected, actual)) if one != other)
    return (
        f"should be {_excerpt(expected, at)} but is {_excerpt(actual, at)}"
        f" (character {at + 1:,} is {_character(actual, at)}, not {_character(expected, at)})"
    )


def _excerpt(text: str, at: int) -> str:
    start, end = max(at - _CONTEXT, 0), at + _CONTEXT
    before, rest = (json.dumps(part)[1:-1] for part in (text[start:at], text[at:end]))
    # One space more or less is easy to miss.
    rest = re.sub("^ ", r"\\u0020", rest)
    return f'{"..." if start else ""}"{before}{rest}"{"..." if end < len(text) else ""}'


def _character(text: str, at: int) -> str:
    if at == len(text):
        return "the end"
    return f"U+{ord(text[at]):04X} {unicodedata.name(text[at], '')}".rstrip()
