"""The rules of the Game contract that a value can break, each of which raises `ContractError`.

They refuse what a client or the store could not take. Rules that cost more to check, such as
determinism, are left to the contract's test suite.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import msgpack
import msgspec
from msgspec import Meta, Struct

from tickhold_protocol import FrameError, View, encode, views
from tickhold_protocol.text import printable
from tickhold_protocol.values import MAX_DEPTH, MAX_INTEGER, normalise
from tickhold_server.games.contract import Description, Event, Offer, Result, Snapshot

_Integer = Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]
_UNSENDABLE = (FrameError, TypeError, ValueError, OverflowError, RecursionError)


class ContractError(Exception):
    """`where` leads from the method that returned a value to the part that breaks the rule."""

    def __init__(self, rule: object, *where: object) -> None:
        super().__init__(str(rule).rstrip("."))
        self.where = where

    def __str__(self) -> str:
        return printable(f"{' > '.join(map(str, self.where))}: {self.args[0]}.", 400)


class _ChangedParts(Struct):
    tick: int = 0
    map: views.Grid | msgspec.UnsetType = msgspec.UNSET
    entities: dict[str, views.Entity] = {}
    items: dict[str, views.Item] = {}
    stats: dict[str, int | float | str | bool] = {}
    goal: dict[str, views.Goal] = {}


class _Event(Struct):
    kind: str
    text: str


class _Offer(Struct):
    action: dict[str, Any]
    label: str
    key: str | None
    targets: list[tuple[_Integer, _Integer]] | None


class _Result(Struct):
    score: _Integer
    summary: str


_GAME_KEYS = frozenset(_ChangedParts.__struct_fields__)
HOST_KEYS = frozenset(views.View.__annotations__) - _GAME_KEYS
_COLLECTIONS = ("entities", "items", "stats", "goal")


def check_view(view: View, changes: View) -> None:
    """Check the `changes` that led to a view from one that was checked, and nothing else."""
    if not view.keys() >= _GAME_KEYS:
        raise ContractError("A view must have this key", "view()", min(_GAME_KEYS - view.keys()))
    if not HOST_KEYS.isdisjoint(changes):
        raise ContractError("Only the host sets this key", "view()", min(HOST_KEYS & view.keys()))
    _check_fields(changes, view, "view()")
    parts = changes.copy()
    for name in _COLLECTIONS:
        if type(changed := changes.get(name)) is dict:
            whole = view[name]
            parts[name] = {key: whole[key] for key in changed if key in whole}
    if "map" in changes:
        parts["map"] = view["map"]
    _convert(parts, _ChangedParts, "view()")


def check_events(events: list[Event], where: str) -> None:
    if not isinstance(events, list | tuple):
        raise ContractError(f"Events must be a list, not {type(events).__name__}", where)
    for event in events:
        _convert(event, _Event, where)
        _check_fields(event, {}, where)


def check_text(text: str, where: str) -> str:
    if not isinstance(text, str):
        raise ContractError(f"It must be a string, not {type(text).__name__}", where)
    return text if type(text) is str and text.isascii() else str(check_value(text, where))


def check_result(result: Result) -> Result:
    fields = _convert(result, _Result, "result()", from_attributes=True)
    return Result(bool(result.won), fields.score, check_text(fields.summary, "result()"))


def check_offers(offers: Sequence[Offer]) -> list[Offer]:
    checked = _convert(list(offers), list[_Offer], "actions()", from_attributes=True)
    check_value([(each.action, each.label, each.key) for each in checked], "actions()")
    return [Offer(each.action, each.label, each.key, each.targets) for each in checked]


def check_snapshot(snapshot: Snapshot) -> bytes:
    """The snapshot, encoded. One that could not be read again must not replace a good save."""
    try:
        encoded = encode(snapshot)
        restored = msgpack.unpackb(encoded)
    except _UNSENDABLE as error:
        raise ContractError(f"It must survive msgpack ({error})", "snapshot()") from error
    if not isinstance(restored, dict):
        raise ContractError(f"It must be a dict, not {type(snapshot).__name__}", "snapshot()")
    return encoded


def check_description(description: Description) -> None:
    """Every client is sent every game's description, so a faulty one would fail them all."""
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
    if not 0 <= (description.ticks_per_second or 0) < math.inf:
        raise ContractError("It must be None or above 0", where, "ticks_per_second")


def _check_fields(fields: View, whole: View, *where: object) -> None:
    """In `fields`, None removes a key. So it may not stand for one that is still in `whole`."""
    for key, value in fields.items():
        if type(key) is not str or not key.isascii():
            check_value({key: 0}, *where, repr(key))
        kind = type(value)
        # This runs at every tick, so the usual values are passed without being encoded.
        if kind is int:
            if -MAX_INTEGER <= value <= MAX_INTEGER:
                continue
        elif kind is bool or (kind is str and value.isascii()):
            continue
        if kind is dict and len(where) < MAX_DEPTH - 2:
            _check_fields(value, whole.get(key, {}), *where, key)
        elif value is not None:
            check_value(value, *where, key)
        elif key in whole:
            raise ContractError("A view may not hold None", *where, key)


def check_value(value: Any, *where: object) -> Any:
    """The value as a client would get it. The protocol must allow it."""
    try:
        return normalise(msgspec.msgpack.decode(encode(value)), MAX_DEPTH - len(where))
    except _UNSENDABLE as error:
        raise ContractError(error, *where) from error


def _convert(value: Any, shape: Any, where: str, *, from_attributes: bool = False) -> Any:
    try:
        return msgspec.convert(value, shape, from_attributes=from_attributes)
    except msgspec.ValidationError as error:
        raise ContractError(error, where) from error
