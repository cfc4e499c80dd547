"""What a connection and the thing that it is attached to know of each other."""

from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Protocol

from msgspec import Raw
from twisted.internet.defer import Deferred

from tickhold_protocol import Message
from tickhold_protocol.errors import DetachReason
from tickhold_server.scheduling.shares import Payer
from tickhold_server.scheduling.stalls import Stalls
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


class Player(Viewer, Protocol):
    """A viewer that has a world or a replay opened for it, and pays for that."""

    payer: Payer
    stalls: Stalls


class ViewSource(Protocol):
    """A world, a replay, or in a cluster a relay."""

    run: Run

    def snapshot(self, viewer: Viewer) -> Message: ...

    def leave(self, viewer: Viewer) -> None: ...


class Forwarder(ABC):
    """In a cluster, a connection's seat in a shared run, which may be open on any server."""

    run: Run

    @abstractmethod
    def snapshot(self, viewer: Viewer) -> Message | None:
        """None if it must be fetched first. The viewer is then refreshed again."""

    @abstractmethod
    def leave(self, viewer: Viewer) -> None: ...

    @abstractmethod
    async def forward(self, request: Message) -> Message:
        """Have the run's server handle a request, and store what it changed."""

    @abstractmethod
    def stored(self) -> Deferred[None] | None:
        """After `leave`, fires once the run's server has saved it."""


def describe_seats(run: Run, present: Container[int]) -> list[Message]:
    return [{"player": seat.player, "present": n in present} for n, seat in enumerate(run.seats)]


def describe_run(run: Run, legend: Raw) -> Message:
    """The part of a `snapshot` message that is the same for every viewer at every moment."""
    message: Message = {"t": "snapshot", "run": run.id, "game": run.game, "mode": run.mode}
    message |= {"map": run.map, "map_name": run.map_name, "legend": legend}
    optional = {"player": run.player, "daily": run.daily, "map_about": run.map_about}
    return message | {key: value for key, value in optional.items() if value}
