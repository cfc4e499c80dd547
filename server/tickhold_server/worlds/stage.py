"""What a connection and the thing it is attached to know of each other."""

from typing import Protocol

from twisted.internet.defer import Deferred

from tickhold_protocol import Message, View
from tickhold_protocol.errors import DetachReason
from tickhold_server.store.accounts import Account
from tickhold_server.store.runs import Run
from tickhold_server.worlds.catalogue import Entry


class Viewer(Protocol):
    """A connection, as a stage sees it."""

    account: Account | None

    def show(self, payload: bytes) -> None:
        """Push a message that a snapshot can stand in for, should the client fall behind."""

    def refresh(self) -> None:
        """Push a snapshot."""

    def moved_to(self, stage: "Stage") -> None:
        """Attach to a stage that already counts this viewer, and push its snapshot."""

    def detached(self, reason: DetachReason) -> None:
        """The stage has let this viewer go."""


class Stage(Protocol):
    """A world or a recording."""

    run: Run

    def snapshot(self, viewer: Viewer) -> Message: ...

    def leave(self, viewer: Viewer) -> Deferred[None] | None:
        """Let a viewer go. If that needs storing, the result fires when it is stored."""


def may_see(
    account: Account | None, owner: str, private: int, daily: str | None, today: str
) -> bool:
    """A daily attempt would show others what is coming, so it is private for its day."""
    is_owner = account is not None and account.id == owner
    return is_owner or not (private or (daily is not None and daily >= today))


def snapshot_message(
    run: Run, entry: Entry, *, role: str, ranked: bool, seq: int, acts: int, view: View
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
        "private": bool(run.private),
        "spectators": 0,
        "seq": seq,
        "acts": acts,
        "view": view,
        "legend": entry.legend,
    }
    if run.player:
        message["player"] = run.player
    if run.daily:
        message["daily"] = run.daily
    return message
