"""JSON Merge Patch (RFC 7396) between views. Neither function changes its arguments."""

from typing import Any

from tickhold_protocol.values import View

# Python compares integers within these bounds much faster than larger ones.
_LOW, _HIGH = -(10**9), 10**9

# The keys that lead to a map, that map as it is now, and the key in it that changed or went.
Change = tuple[tuple[str, ...], View, str]


def diff(old: View, new: View) -> View:
    """The smallest patch from `old` to `new`. Parts that they share by identity cost nothing."""
    return diff_and_note(dict(old), new, (), [])


def diff_and_note(old: View, new: View, path: tuple[str, ...], unusual: list[Change]) -> View:  # noqa: C901
    """`diff`, which also notes each change that could make a good view a bad one.

    Those are all but a small integer, a list of them or an ASCII string in place of another.
    Noting them here spares the server a second walk, and it is one function for speed.
    """
    patch: View = {}
    added = 0
    for key, value in new.items():
        try:
            if (before := old[key]) is value:
                continue
        except KeyError:
            patch[key] = value
            added += 1
            unusual.append((path, new, key))
            continue
        if (kind := type(value)) is not type(before):
            kind = object
        if kind is int or kind is str:
            if before != value:
                patch[key] = value
                if not (_LOW < value < _HIGH if kind is int else value.isascii()):
                    unusual.append((path, new, key))
        elif kind is dict:
            if inner := diff_and_note(before, value, (*path, key), unusual):
                patch[key] = inner
        elif isinstance(value, dict) and isinstance(before, dict):
            # A subclass, such as Counter, may make up values for missing keys.
            if inner := diff_and_note(dict(before), dict(value), (*path, key), unusual):
                patch[key] = inner
        elif before != value or not _same_types(before, value):
            patch[key] = value
            if kind is not list or not _are_small_integers(value):
                unusual.append((path, new, key))
    if len(old) + added > len(new):
        for key in old:
            if key not in new:
                patch[key] = None
                unusual.append((path, new, key))
    return patch


def _are_small_integers(values: list[Any]) -> bool:
    return all(type(value) is int and _LOW < value < _HIGH for value in values)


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
