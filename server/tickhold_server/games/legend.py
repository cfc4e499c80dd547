"""How a game tells any client to draw it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

_HUES = ("grey", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
COLOURS = frozenset(_HUES) | {f"bright_{hue}" for hue in _HUES if hue != "grey"}


class Legend(Struct, frozen=True, kw_only=True):
    """Old recordings are drawn with it too, so a released entry keeps its meaning."""

    # Row character -> look.
    tiles: Mapping[str, Mapping[str, Any]]
    # Entity or item kind -> look.
    kinds: Mapping[str, Mapping[str, Any]]
    # `{key, label, max?}` in display order; `max` names another stat and makes this one a bar.
    stats: Sequence[Mapping[str, Any]] = ()
    # `{key, label, size?}` in display order; `size` is how many items the slot holds.
    slots: Sequence[Mapping[str, Any]] = ()
    # The rules in short paragraphs, for a client's help screen.
    help: Sequence[str] = ()


def look(
    name: str, about: str, glyph: str, colour: str, layer: int = 0, **extra: Any
) -> dict[str, Any]:
    """A legend's entry for one tile or kind. Higher layers are drawn on top."""
    if len(glyph) != 1 or not " " <= glyph <= "~":
        raise ValueError(f"The glyph of {name} must be one ASCII character, not {glyph!r}.")
    if colour not in COLOURS:
        raise ValueError(f"The colour of {name} must be one of {sorted(COLOURS)}.")
    return {"name": name, "about": about, "glyph": glyph, "colour": colour, "layer": layer, **extra}
