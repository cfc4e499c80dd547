"""The seats of a shared run: their colours, and their players' names in a game's texts."""

import re
from collections.abc import Mapping
from typing import Any

from tickhold_protocol import Message

_COLOURS = (
    *(f"bright_{hue}" for hue in ("cyan", "magenta", "green", "yellow", "blue", "red")),
    "cyan",
    "magenta",
)
_SEAT_NAME = re.compile(r"\bPlayer ([0-9]{1,3})\b")


def seat_colour(seat: int) -> str:
    return _COLOURS[seat % len(_COLOURS)]


def seat_names(snapshot: Message) -> dict[int, str]:
    """Empty unless the run is shared."""
    return {seat: each["player"] for seat, each in enumerate(snapshot.get("seats", ()))}


def with_names(value: Any, names: Mapping[int, str]) -> Any:
    """`value` with the name of seat 0 for "Player 1" in each of its texts, and so on."""
    if not names:
        return value
    if isinstance(value, str):
        return _SEAT_NAME.sub(lambda found: names.get(int(found[1]) - 1, found[0]), value)
    if isinstance(value, list):
        return [with_names(each, names) for each in value]
    if isinstance(value, dict):
        # A map's rows are no text, and an offer's action goes back to the server as it came.
        return {
            key: each if key in ("rows", "action") else with_names(each, names)
            for key, each in value.items()
        }
    return value
