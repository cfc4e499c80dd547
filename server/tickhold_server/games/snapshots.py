"""Snapshots of a state that is made of structs and dice."""

from typing import TypeVar

from msgspec import Struct, convert, to_builtins

from tickhold_server.games.contract import Snapshot
from tickhold_server.games.dice import Dice

_State = TypeVar("_State", bound=Struct)


def to_snapshot(state: Struct) -> Snapshot:
    snapshot: Snapshot = to_builtins(state, enc_hook=Dice.save)
    return snapshot


def from_snapshot(snapshot: Snapshot, kind: type[_State]) -> _State:
    return convert(snapshot, kind, dec_hook=lambda _, saved: Dice.restore(saved))
