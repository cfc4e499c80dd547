"""Spectators who stay with a player from run to run."""

from collections.abc import Callable, Collection
from contextlib import suppress

from twisted.internet.defer import Deferred, DeferredLock

from tickhold_protocol import Message, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.store.accounts import Account
from tickhold_server.worlds.spectating import Spectating
from tickhold_server.worlds.viewers import Viewer, ViewSource


class Follower:
    """Stands between a connection, which stays attached to it, and each run in turn."""

    def __init__(
        self,
        followed: str,
        viewer: Viewer,
        tell_detached: Callable[[str, DetachReason], None],
        on_leave: Callable[["Follower"], None],
    ) -> None:
        self.account: Account | None = viewer.account
        self.show = viewer.show
        self.refresh = viewer.refresh
        self.watching: ViewSource | None = None
        self._followed = followed
        self._tell_detached = tell_detached
        self._on_leave = on_leave
        self._has_left = False

    # As the connection's source

    def snapshot(self, viewer: Viewer) -> Message | None:
        if self.watching is None:
            return None
        # Clients learn from `player` that the one whom they follow has been renamed.
        names = {seat.account: seat.player for seat in self.watching.run.seats}
        message = self.watching.snapshot(self)
        return message | {"player": names[self._followed]} if self._followed in names else message

    def leave(self, viewer: Viewer) -> None:
        self._has_left = True
        self._on_leave(self)
        if watched := self.watching:
            self.watching = None
            watched.leave(self)

    # As a run's spectator

    def attach(self, source: ViewSource) -> None:
        if self._has_left:
            # In a cluster, the store was still being asked when the connection went on.
            source.leave(self)
            return
        if watched := self.watching:
            watched.leave(self)
            self.detached(DetachReason.LEFT)
        self.watching = source
        self.refresh()

    def detached(self, reason: DetachReason) -> None:
        if watched := self.watching:
            self.watching = None
            self._tell_detached(watched.run.id, reason)


class Following:
    """Keeps each follower on the run that its player attached to last, of those it may see."""

    def __init__(self, spectating: Spectating) -> None:
        self._spectating = spectating
        # By the id of the account that they follow.
        self._followers: dict[str, list[Follower]] = {}
        self._one_at_a_time = DeferredLock()

    def add(
        self, account: str, viewer: Viewer, tell_detached: Callable[[str, DetachReason], None]
    ) -> Follower:
        follower = Follower(
            account, viewer, tell_detached, lambda each: self._remove(account, each)
        )
        self._followers.setdefault(account, []).append(follower)
        return follower

    def _remove(self, account: str, follower: Follower) -> None:
        self._followers[account].remove(follower)
        if not self._followers[account]:
            del self._followers[account]

    def player_attached(self, account: str) -> None:
        """On a lone server the followers have their snapshots when this returns."""
        if account in self._followers:
            moving = Deferred.fromCoroutine(self.update([account]))
            moving.addErrback(lambda failure: failure.trap(RequestError))

    async def review(self) -> None:
        """Catch up with all else: other servers, privacy, and the end of a daily's day."""
        if self._followers:
            await self.update(list(self._followers))

    async def update(self, accounts: Collection[str]) -> None:
        async with self._one_at_a_time:
            for account, played in (await self._spectating.played_by(accounts)).items():
                for follower in list(self._followers.get(account, ())):
                    # A run that has been left lets its spectators go when they have seen it all,
                    # unless it is shared and others play on.
                    current = follower.watching.run if follower.watching else None
                    if current is None or current.id in played or current.seats:
                        await self._watch_first(follower, played, current.id if current else None)

    async def _watch_first(self, follower: Follower, runs: list[str], current: str | None) -> None:
        for run_id in runs:
            with suppress(RequestError):
                if run_id != current:
                    await self._spectating.watch(run_id, follower)
                return
