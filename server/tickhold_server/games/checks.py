"""The rules of the Game contract that a value can break, each of which raises `ContractError`.

They refuse what a client or the store could not take. Rules that cost more to check, such as
determinism, are left to `contract_suite`.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import repeat
from types import GenericAlias
from typing import Annotated, Any, TypedDict

import msgpack
import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from tickhold_protocol import FrameError, View, encode, replies, views
from tickhold_protocol.merge import Change, diff_and_note
from tickhold_protocol.text import printable
from tickhold_protocol.values import MAX_INTEGER, normalise
from tickhold_server.games.contract import BaseGame, Event, Game, Mode, Offer, Result, Snapshot
from tickhold_server.games.shared import SharedGame

_MIN_INTEGER = -MAX_INTEGER
_Integer = Annotated[int, Meta(ge=_MIN_INTEGER, le=MAX_INTEGER)]
_Float = Annotated[float, Meta(ge=-1e308, le=1e308)]
# Only a value that holds itself should get this deep.
_DEEPEST = 100
_REQUIRED = "A view must have this key"
_UNSENDABLE = (
    FrameError,
    msgspec.MsgspecError,
    TypeError,
    ValueError,
    OverflowError,
    RecursionError,
)


class ContractError(Exception):
    """`where` leads from the method that returned a value to the part that breaks the rule.

    It has a cause only if the game raised one, since authors are shown that traceback.
    """

    def __init__(self, rule: object, *where: object) -> None:
        super().__init__(str(rule).rstrip("."))
        self.where = where

    def __str__(self) -> str:
        return printable(f"{' > '.join(map(str, self.where))}: {self.args[0]}.", 400)


class _Goal(TypedDict):
    text: str
    met: bool


class _Offer(Struct):
    action: dict[str, Any]
    label: str
    key: str | None
    targets: list[tuple[_Integer | _Float, _Integer | _Float]] | None
    confirm: str | None
    warning: str | None


class _Result(Struct):
    score: int | float
    summary: str
    draw: bool = False


# The parts of a view that are maps from ids, and the shape of each entry.
_ENTRIES: dict[str, Any] = {
    "entities": views.Entity,
    "items": views.Item,
    "stats": int | float | str | bool,
    "goal": _Goal,
}
_PARTS = {"tick": int, "map": views.Grid} | {
    name: GenericAlias(dict, (str, entry)) for name, entry in _ENTRIES.items()
}
HOST_KEYS = frozenset(["status", "clock", "result"])
# The shapes that are met on most ticks. All their fields are required.
_FIELDS = {
    shape: tuple(shape.__annotations__.items())
    for shape in (views.Entity, views.Item, replies.Event)
}


def check_dict(value: dict[str, Any], where: str = "view()") -> dict[str, Any]:
    """A copy, as a plain dict."""
    if not isinstance(value, dict):
        raise ContractError(f"It must be a dict, not {type(value).__name__}", where)
    return dict(value)


def checked_diff(previous: View, view: View) -> View:
    """The diff to a view from one that was checked, or from `{}`. Only what changed is checked."""
    if not previous and (missing := _PARTS.keys() - view.keys()):
        raise ContractError(_REQUIRED, "view()", min(missing))
    unusual: list[Change] = []
    changes = diff_and_note(previous, view, (), unusual)
    checked = None
    for path, parent, key in unusual:
        if key in parent and not _are_plain([(key, parent[key])]):
            _check_field(key, parent[key], "view()", *path)
        # The changes to one entry or part come together, and its shape is checked once.
        place = (*path, key)[: 2 if path and path[0] in _ENTRIES else 1]
        if place != checked:
            _check_part(view, *place)
            checked = place
    return changes


def _check_part(view: View, name: str, entry_id: str | None = None) -> None:
    """Check the shape of a part of the view, or of one entry in it."""
    if name in HOST_KEYS:
        raise ContractError("Only the host sets this key", "view()", name)
    if name not in _PARTS:
        return
    if name not in view:
        raise ContractError(_REQUIRED, "view()", name)
    part = view[name]
    if name not in _ENTRIES or not isinstance(part, dict):
        _check_shape(part, _PARTS[name], "view()", name)
        return
    # One by one, since a single call for a large map's would hold up every other thread.
    for each in part if entry_id is None else [entry_id]:
        if each in part:
            _check_shape(part[each], _ENTRIES[name], "view()", name, each)


def check_events(events: list[Event], where: str) -> None:
    if type(events) is not list:
        events = _convert(events, list, where, "events")
    for number, event in enumerate(events):
        if type(event) is not dict or not _are_plain(event.items()):
            check_value(event, where, "events", number)
        _check_shape(event, replies.Event, where, "events", number)


def check_recipients(events: list[Event], where: str) -> None:
    for number, event in enumerate(events):
        if "to" in event:
            _convert(event["to"], list[int], where, "events", number, "to")


def check_text(text: str, where: str) -> str:
    if not isinstance(text, str):
        raise ContractError(f"It must be a string, not {type(text).__name__}", where)
    return text if type(text) is str and text.isascii() else str(check_value(text, where))


def check_result(result: Result) -> Result:
    fields = _convert(result, _Result, "result()", from_attributes=True)
    score = _convert(check_value(fields.score, "result()", "score"), int, "result()", "score")
    return Result(bool(result.won), score, check_text(fields.summary, "result()"), fields.draw)


def check_offers(offers: Sequence[Offer]) -> list[Offer]:
    checked = _convert(list(offers), list[_Offer], "actions()", from_attributes=True)
    parts = [(each.action, each.label, each.key, each.confirm, each.warning) for each in checked]
    check_value(parts, "actions()")
    return [Offer(*astuple(each)) for each in checked]


def check_snapshot(snapshot: Snapshot) -> bytes:
    """The snapshot, encoded. One that could not be read again must not replace a good save."""
    try:
        encoded = encode(snapshot)
        # Each list is dropped as it is read, or a large map's would set off the collector. A hook
        # in Python also lets other threads run meanwhile.
        outline = msgpack.unpackb(encoded, use_list=False, list_hook=lambda _: None)
    except _UNSENDABLE as error:
        raise ContractError(f"It must survive msgpack ({error})", "snapshot()") from None
    if not isinstance(outline, dict):
        raise ContractError(f"It must be a dict, not {type(snapshot).__name__}", "snapshot()")
    return encoded


def check_change(change: Any) -> bytes:
    """What a game needs to undo an action, encoded."""
    try:
        encoded = encode(change)
        msgpack.unpackb(encoded, use_list=False)
    except _UNSENDABLE as error:
        raise ContractError(f"It must survive msgpack ({error})", "act_undoably()") from None
    return encoded


def check_description(game: type[BaseGame]) -> None:
    """Every client is sent every game's description, so a faulty one would fail them all."""
    description = game.description
    modes, maps, where = description.modes, description.maps, "description"
    words = [description.name, description.about, *description.ranked_options]
    words += [text for each in (*modes, *maps) for text in (each.id, each.name, each.about)]  # type: ignore[attr-defined]
    for text in words:
        check_text(text, where)
    _convert(check_value(description.legend, where, "legend"), views.Legend, "description.legend")
    _convert([description.rules_version], list[_Integer], "description.rules_version")
    _convert(description.menu_order, float, "description.menu_order")
    if not modes or any(mode.needs_win not in (None, *(m.id for m in modes)) for mode in modes):
        raise ContractError("There must be a mode, and `needs_win` must name one", where, "modes")
    if not maps or description.daily_map not in (None, *(each.id for each in maps)):
        raise ContractError("There must be a map, and `daily_map` must name one", where, "maps")
    if description.daily_mode not in (None, *(mode.id for mode in modes if not mode.seats)):
        raise ContractError("It must name a mode for one player", where, "daily_mode")
    _convert([each.par for each in maps], list[_Integer | None], where, "maps")
    if description.levels and "level" not in description.options.__struct_fields__:
        raise ContractError("A game with `levels` must have the option `level`", where, "options")
    if not 0 <= (description.ticks_per_second or 0) < math.inf:
        raise ContractError("It must be None or above 0", where, "ticks_per_second")
    if description.undo and (description.ticks_per_second or not issubclass(game, Game)):
        raise ContractError("It is only for a turn-based Game", where, "undo")
    for mode in modes:
        _check_seats(mode, game)


def _check_seats(mode: Mode, game: type[BaseGame]) -> None:
    where = ("description", "modes", mode.id)
    if mode.seats is None:
        if issubclass(game, SharedGame):
            raise ContractError("Each mode of a SharedGame must have `seats`", *where)
        return
    fewest, most = _convert(mode.seats, tuple[int, int], *where)
    if not 2 <= fewest <= most <= 8:
        raise ContractError("`seats` must be the fewest and the most, from 2 to 8", *where)
    if not issubclass(game.description.shared or game, SharedGame):
        raise ContractError("A mode with `seats` needs a SharedGame", *where)


def _are_plain(fields: Iterable[tuple[Any, Any]], depth: int = 4) -> bool:
    """A quick way to know that keys and values are allowed. What fails it is checked in full.

    `depth` stops it at a value that holds itself. A list's items are given an empty key.
    """
    for key, value in fields:
        kind = type(value)
        if kind is str:
            plain = value.isascii()
        elif kind is int or kind is float:
            plain = _MIN_INTEGER <= value <= MAX_INTEGER
        elif (kind is dict or kind is list) and depth:
            plain = _are_plain(value.items() if kind is dict else zip(repeat(""), value), depth - 1)
        else:
            plain = kind is bool
        if not (plain and type(key) is str and key.isascii()):
            return False
    return True


def _check_shape(value: Any, shape: Any, *where: object) -> None:
    """Each way of checking is tried only if the cheaper one before it finds fault."""
    if type(value) is dict and shape in _FIELDS:
        for name, kind in _FIELDS[shape]:
            if type(value.get(name)) is not kind:
                break
        else:
            return
    try:
        msgspec.convert(value, shape)
    except _UNSENDABLE:
        # What counts is the value on the wire, where 2.0 is an integer and an enum is its value.
        _convert(check_value(value, *where), shape, *where)


def _check_field(key: Any, value: Any, *where: object) -> None:
    check_value({key: 0}, *where, repr(key))
    if value is None:
        # In a patch, it would remove the key.
        raise ContractError("A view may not hold None", *where, key)
    if isinstance(value, dict) and len(where) < _DEEPEST:
        for inner_key, inner in value.items():
            _check_field(inner_key, inner, *where, key)
    else:
        check_value(value, *where, key)


def as_sent(value: Any) -> Any:
    """A copy that shares nothing with the value, and has lists for its tuples."""
    return msgspec.msgpack.decode(encode(value))


def check_value(value: Any, *where: object) -> Any:
    """The value as a client would get it. The protocol must allow it."""
    try:
        return normalise(as_sent(value), _DEEPEST)
    except _UNSENDABLE as error:
        raise ContractError(error, *where) from None


def _convert(value: Any, shape: Any, *where: object, from_attributes: bool = False) -> Any:
    try:
        return msgspec.convert(value, shape, from_attributes=from_attributes)
    except _UNSENDABLE as error:
        raise ContractError(error, *where) from None
