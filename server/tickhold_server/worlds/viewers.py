"""What a connection and the thing that it is attached to know of each other."""

from typing import Protocol

from msgspec import Raw

from tickhold_protocol import Message, View
from tickhold_protocol.errors import DetachReason
from tickhold_server.store.accounts import Account
from tickhold_server.store.runs import Run


class Viewer(Protocol):
    """A connection that is sent views: a player's, a spectator's or that of a replay."""

    account: Account | None

    def show(self, payload: bytes) -> None:
        """Push a message that a snapshot can replace, should the client fall behind."""

    def refresh(self) -> None:
        """Push a snapshot."""

    def attach(self, source: "ViewSource") -> None:
        """Leave any other source for one that already lists this viewer, and push its snapshot."""

    def detached(self, reason: DetachReason) -> None:
        """The source no longer lists this viewer."""


class ViewSource(Protocol):
    """A world, a replay, or in a cluster a relay."""

    run: Run

    def snapshot(self, viewer: Viewer) -> Message: ...

    def leave(self, viewer: Viewer) -> None: ...


def snapshot_message(
    run: Run,
    legend: Raw,
    *,
    role: str,
    ranked: bool,
    private: bool,
    spectators: int,
    seq: int,
    acts: int,
    view: View,
) -> Message:
    message = {
        "t": "snapshot",
        "run": run.id,
        "game": run.game,
        "mode": run.mode,
        "map": run.map,
        "map_name": run.map_name,
        "role": role,
        "ranked": ranked,
        "private": private,
        "spectators": spectators,
        "seq": seq,
        "acts": acts,
        "view": view,
        "legend": legend,
    }
    if run.player:
        message["player"] = run.player
    if run.daily:
        message["daily"] = run.daily
    return message
