"""The rules of the Game contract that a value can break, each of which raises `ContractError`.

They refuse what a client or the store could not take. Rules that cost more to check, such as
determinism, are left to the contract's test suite.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import msgpack
import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from tickhold_protocol import FrameError, View, encode, views
from tickhold_protocol.merge import diff_and_note
from tickhold_protocol.text import printable
from tickhold_protocol.values import MAX_INTEGER, normalise
from tickhold_server.games.contract import Description, Event, Offer, Result, Snapshot

_Integer = Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]
_Float = Annotated[float, Meta(ge=-1e308, le=1e308)]
# Only a value that holds itself should get this deep.
_DEEPEST = 100
_UNSENDABLE = (
    FrameError,
    msgspec.MsgspecError,
    TypeError,
    ValueError,
    OverflowError,
    RecursionError,
)


class ContractError(Exception):
    """`where` leads from the method that returned a value to the part that breaks the rule."""

    def __init__(self, rule: object, *where: object) -> None:
        super().__init__(str(rule).rstrip("."))
        self.where = where

    def __str__(self) -> str:
        return printable(f"{' > '.join(map(str, self.where))}: {self.args[0]}.", 400)


def _plain(depth: int) -> Any:
    """Values that are surely allowed, as a type, since msgspec checks a type at C's speed."""
    scalar = _Integer | _Float | str | bool
    inner = _plain(depth - 1) if depth else None
    return scalar | dict[str, inner] | list[inner] if inner else scalar  # type: ignore[valid-type]


_PlainMaps: Any = list[dict[str, _plain(3)]]  # type: ignore[misc]


class _Goal(Struct):
    text: str
    met: bool


class _ChangedParts(Struct):
    tick: int = 0
    map: views.Grid | UnsetType = UNSET
    entities: dict[str, views.Entity] | UnsetType = UNSET
    items: dict[str, views.Item] | UnsetType = UNSET
    stats: dict[str, int | float | str | bool] | UnsetType = UNSET
    goal: dict[str, _Goal] | UnsetType = UNSET


class _Event(Struct):
    kind: str
    text: str


class _Events(Struct):
    events: list[_Event]


class _PlainChanges(_ChangedParts):
    """A shape and its values in one quick check. What fails it is then checked in full."""

    plain: _PlainMaps = None


class _PlainEvents(_Events):
    plain: _PlainMaps


class _Offer(Struct):
    action: dict[str, Any]
    label: str
    key: str | None
    targets: list[tuple[_Integer | _Float, _Integer | _Float]] | None


class _Result(Struct):
    score: int | float
    summary: str


_GAME_KEYS = frozenset(_ChangedParts.__struct_fields__)
HOST_KEYS = frozenset(views.View.__annotations__) - _GAME_KEYS
_COLLECTIONS = ("entities", "items", "stats", "goal")


def check_dict(view: View) -> View:
    if not isinstance(view, dict):
        raise ContractError(f"It must be a dict, not {type(view).__name__}", "view()")
    return dict(view)


def checked_diff(previous: View, view: View) -> View:
    """The diff to a view from one that was checked, or from `{}`. Only what changed is checked."""
    unusual: list[View] = []
    changes = diff_and_note(previous, view, unusual)
    if unusual or not previous:
        parts = _changed_parts(view, changes)
        if not _passes(parts, unusual, _PlainChanges):
            _check_fields(changes, view, "view()")
            _convert(check_value(parts, "view()"), _ChangedParts, "view()")
    return changes


def _changed_parts(view: View, changes: View) -> View:
    """The view, less the parts and the entries of collections that have not changed."""
    if not view.keys() >= _GAME_KEYS:
        raise ContractError("A view must have this key", "view()", min(_GAME_KEYS - view.keys()))
    if not HOST_KEYS.isdisjoint(changes):
        raise ContractError("Only the host sets this key", "view()", min(HOST_KEYS & view.keys()))
    parts = {}
    for name, changed in changes.items():
        part: Any = view.get(name)
        if name in _COLLECTIONS and type(changed) is dict:
            part = {key: part[key] for key in changed if key in part}
        parts[name] = part
    return parts


def check_events(events: list[Event], where: str) -> None:
    if not _passes({"events": events}, events, _PlainEvents):
        _convert({"events": events}, _Events, where)
        check_value(events, where, "events")


def check_text(text: str, where: str) -> str:
    if not isinstance(text, str):
        raise ContractError(f"It must be a string, not {type(text).__name__}", where)
    return text if type(text) is str and text.isascii() else str(check_value(text, where))


def check_result(result: Result) -> Result:
    fields = _convert(result, _Result, "result()", from_attributes=True)
    score = _convert(check_value(fields.score, "result()", "score"), int, "result() > score")
    return Result(bool(result.won), score, check_text(fields.summary, "result()"))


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


def _passes(fields: View, plain: Sequence[View], shape: type[Struct]) -> bool:
    try:
        msgspec.convert(fields | {"plain": plain}, shape)
        # A string can hold what UTF-8 cannot.
        encode(plain)
    except _UNSENDABLE:
        return False
    return True


def _check_fields(changes: View, view: View, *where: object) -> None:
    """In `changes`, None removes a key. So it may not stand for one that is still in `view`."""
    for key, value in changes.items():
        check_value({key: 0}, *where, repr(key))
        if type(value) is dict and len(where) < _DEEPEST:
            _check_fields(value, view[key], *where, key)
        elif value is not None:
            check_value(value, *where, key)
        elif key in view:
            raise ContractError("A view may not hold None", *where, key)


def check_value(value: Any, *where: object) -> Any:
    """The value as a client would get it. The protocol must allow it."""
    try:
        return normalise(msgspec.msgpack.decode(encode(value)), _DEEPEST)
    except _UNSENDABLE as error:
        raise ContractError(error, *where) from error


def _convert(value: Any, shape: Any, where: str, *, from_attributes: bool = False) -> Any:
    try:
        return msgspec.convert(value, shape, from_attributes=from_attributes)
    except _UNSENDABLE as error:
        raise ContractError(error, where) from error
