"""JSON Merge Patch (RFC 7396) between views. Neither function changes its arguments."""

from typing import Any

from tickhold_protocol.values import MAX_INTEGER, View

_MIN_INTEGER = -MAX_INTEGER
_SIMPLE = frozenset({dict, int, str, bool})


def diff(old: View, new: View) -> View:
    """The smallest patch from `old` to `new`. Parts that they share by identity cost nothing."""
    return diff_and_note(dict(old), new, [])


def diff_and_note(old: View, new: View, unusual: list[View]) -> View:
    """`diff`, which also notes each change that could make a good view a bad one.

    Those are all but a safe integer, a boolean or an ASCII string in place of another. Each is
    noted as `{key: value}`, and a removal as `{}`. This spares the server a second walk.
    """
    patch: View = {}
    added = 0
    for key, value in new.items():
        try:
            before = old[key]
        except KeyError:
            patch[key] = value
            added += 1
            unusual.append({key: value})
            continue
        if before is value:
            continue
        kind = type(value)
        if kind is not type(before) or kind not in _SIMPLE:
            _diff_unusual(key, before, value, patch, unusual)
        elif kind is dict:
            if inner := diff_and_note(before, value, unusual):
                patch[key] = inner
        elif before != value:
            patch[key] = value
            if not (_MIN_INTEGER <= value <= MAX_INTEGER if kind is int else str(value).isascii()):
                unusual.append({key: value})
    if len(old) + added > len(new):
        patch |= {key: None for key in old if key not in new}
        unusual.append({})
    return patch


def _diff_unusual(key: str, before: Any, value: Any, patch: View, unusual: list[View]) -> None:
    if isinstance(before, dict) and isinstance(value, dict):
        # A subclass, such as Counter, may make up values for missing keys.
        if inner := diff_and_note(dict(before), dict(value), unusual):
            patch[key] = inner
    elif before != value or not _same_types(before, value):
        patch[key] = value
        unusual.append({key: value})


def _same_types(one: Any, other: Any) -> bool:
    """Whether two equal values are also alike on the wire, where `True` is not `1`."""
    if type(one) is not type(other):
        return False
    if type(one) is list:
        return all(map(_same_types, one, other))
    if type(one) is dict:
        return all(_same_types(value, other[key]) for key, value in one.items())
    return True


def apply(view: View, patch: View) -> View:
    """The view after `patch`, sharing every untouched part with the view before."""
    merged = dict(view)
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        elif type(value) is dict:
            before = merged.get(key)
            merged[key] = apply(before if type(before) is dict else {}, value)
        else:
            merged[key] = value
    return merged
