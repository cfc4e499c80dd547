"""JSON Merge Patch (RFC 7396) between views. Neither function changes its arguments."""

from typing import Any

from tickhold_protocol.values import View

_ABSENT: Any = object()


def diff(old: View, new: View) -> View:
    """The smallest patch from `old` to `new`. Parts that they share by identity cost nothing."""
    patch = {}
    added = 0
    previous = old.get
    for key, value in new.items():
        before = previous(key, _ABSENT)
        if before is value:
            continue
        kind = type(value)
        if kind is not type(before):
            patch[key] = value
            added += before is _ABSENT
        elif kind is dict:
            if inner := diff(before, value):
                patch[key] = inner
        elif before != value or (kind is list and not _same_types(before, value)):
            patch[key] = value
    if len(old) + added > len(new):
        for key in old:
            if key not in new:
                patch[key] = None
    return patch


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
