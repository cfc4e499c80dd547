"""The open worlds of one server, and how runs are opened, handed over and taken away."""

import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.task import deferLater

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_protocol.text import printable
from tickhold_server.games import Game
from tickhold_server.monitoring.logs import event
from tickhold_server.store import StorageError, ownership, runs
from tickhold_server.store.accounts import Account
from tickhold_server.store.ownership import Quota, Save
from tickhold_server.store.runs import Run
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.journal import Journal, first_chunk_lengths, reopen
from tickhold_server.worlds.plan import Plan
from tickhold_server.worlds.playthrough import Playthrough
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.stage import Viewer
from tickhold_server.worlds.world import World

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Host:
    def __init__(self, services: Services) -> None:
        self.services = services
        # What the store knows this process by, as the owner of runs.
        self.id = secrets.token_hex(8)
        self.worlds: dict[str, World] = {}
        self._first_chunks = first_chunk_lengths()
        self._locks: dict[str, DeferredLock] = {}
        self._awaiting_close: dict[World, list[Deferred[None]]] = {}
        services.metrics.worlds.set_function(lambda: len(self.worlds))
        services.metrics.tick_load.set_function(services.ticker.load)

    async def create(
        self, plan: Plan, account: Account | None, *, private: bool, paused: bool
    ) -> tuple[World, list[str]]:
        """A new, empty world and its warnings. Without an account it is a practice run."""
        self._check_room()
        services, setup = self.services, plan.setup
        game, map_name = await services.builder.run(plan.start)
        run = Run(
            id=secrets.token_hex(8),
            account=account.id if account else "",
            player=account.name if account else "",
            game=plan.entry.id,
            mode=setup.mode,
            map=setup.map.id,
            map_name=map_name,
            seed=setup.seed,
            daily=plan.daily,
            private=int(private or account is None),
            board=plan.board.id if plan.board else None,
            rules_version=plan.entry.description.rules_version,
            owner=self.id,
            attached_at=services.calendar.now(),
        )
        journal = self._journal(0, 0) if account else None
        self._check_room()
        world = self._open(Playthrough(run, game, journal, paused=paused), plan.entry)
        if account:
            quota = Quota(services.limits.unfinished_runs, services.limits.account_bytes)
            try:
                await services.store.write(ownership.create, run, plan.board, world.begin(), quota)
            except Exception:
                world.drop(DetachReason.FAILED)
                raise
            world.progress_stored()
            event(log, "run_started", "Run started", run=run.id, game=run.game, player=run.player)
        return world, list(game.warnings)

    async def resume(
        self, run_id: str, account: Account, player: Viewer, attachment: str | None
    ) -> list[str]:
        """Seat a player in one of their runs, once the store has all that they will be shown."""
        async with self.holding(run_id):
            while True:
                world = await self._open_world(run_id)
                if world is None:
                    self._check_room()
                claimed = await self.services.store.write(
                    ownership.claim,
                    run_id,
                    account.id,
                    attachment=attachment,
                    server=self.id,
                    held_fence=world.run.fence if world and not world.stopped else None,
                    now=self.services.calendar.now(),
                )
                if isinstance(claimed, Save):
                    return await self._resume_save(claimed, player)
                if world and not world.closing and not world.stopped:
                    world.seat(player, claimed.attachment)
                    return []
                # The world went while the store was asked, so ask again for the save.
                attachment = attachment and str(claimed.attachment_floor)

    async def _resume_save(self, save: Save, player: Viewer) -> list[str]:
        run, store = save.run, self.services.store
        try:
            entry, game, cause = await self._reopen(save)
            if cause:
                log.warning("The journal of run %s no longer replays: %s", run.id, cause)
                await store.write(ownership.keep_unreplayed, save, cause)
        except RequestError:
            if stale := self.worlds.get(run.id):
                stale.drop(DetachReason.FAILED)
            store.write(ownership.release, run.id, run.fence).addErrback(lambda failure: None)
            raise
        self._replace(save, entry, game, player)
        event(log, "run_resumed", "Run resumed", run=run.id, game=run.game, player=run.player)
        if cause is None:
            return []
        return ["The last moves before a crash no longer fit the rules, so the run is from before."]

    async def _reopen(self, save: Save) -> tuple[Entry, Game, str | None]:
        entry = self.services.catalogue.entry(save.run.game)
        try:
            game, cause = await self.services.builder.run(lambda: reopen(entry.game, save))
        except Exception as error:
            log.exception("The save of run %s cannot be opened", save.run.id)
            cause = f"this run's save cannot be opened ({printable(str(error), 120)})"
            raise StorageError(cause, damaged=True) from error
        return entry, game, cause

    def _replace(self, save: Save, entry: Entry, game: Game, player: Viewer) -> None:
        """Open a world from a save, taking over the spectators of any world that had the run."""
        run, spectators = save.run, []
        if run.status == "playing" and run.rules_version != entry.description.rules_version:
            run.board = None
        if old := self.worlds.get(run.id):
            spectators, old.spectators = old.spectators, []
            if old.player is player:
                old.player = None
            old.drop(DetachReason.TAKEN_OVER)
        journal = self._journal(run.seq, save.checkpoint_seq)
        world = self._open(Playthrough(run, game, journal, paused=True), entry)
        world.count_elsewhere(save.spectators)
        world.spectators = [each for each in spectators if each is not player]
        for spectator in list(world.spectators):
            spectator.moved_to(world)
        world.seat(player, run.attachment)

    def _open(self, play: Playthrough, entry: Entry) -> World:
        world = World(play, entry, self.services, on_stop=self._stopped, on_close=self._closed)
        self.worlds[play.run.id] = world
        return world

    def _journal(self, stored_seq: int, checkpoint_seq: int) -> Journal:
        now = self.services.clock.seconds()
        return Journal(stored_seq, checkpoint_seq, now, next(self._first_chunks))

    def _check_room(self) -> None:
        limits = self.services.limits
        if len(self.worlds) >= limits.worlds or self.services.ticker.load() > limits.tick_load:
            raise RequestError(
                ErrorCode.FULL, "The server has no room for another world now. Try again soon."
            )

    def _stopped(self, world: World) -> None:
        Deferred.fromCoroutine(self._recover(world))

    async def _recover(self, world: World) -> None:
        """The store refused a world's progress, so go back to what the store has."""
        while not world.closing:
            try:
                async with self.holding(world.run.id):
                    await self._reload(world)
            except StorageError as error:
                if error.details.get("damaged"):
                    world.drop(DetachReason.FAILED)
                else:
                    await deferLater(self.services.clock, RETRY_SECONDS)
            except RequestError:
                world.drop(DetachReason.DELETED)

    async def _reload(self, world: World) -> None:
        save = await self.services.store.read(ownership.load, world.run.id)
        if save.run.fence != world.run.fence:
            self.give_way(world)
            return
        entry, game, _ = await self._reopen(save)
        if world.player:
            save.run.attachment = world.run.attachment
            self._replace(save, entry, game, world.player)

    def give_way(self, world: World) -> None:
        """Close a world whose run another server has taken."""
        event(log, "taken_over", "Another server took a run", run=world.run.id)
        world.drop(DetachReason.TAKEN_OVER)

    async def delete(self, run_id: str, account: Account) -> None:
        async with self.holding(run_id):
            await self.services.store.write(runs.delete, run_id, account.id)
            if world := self.worlds.get(run_id):
                world.drop(DetachReason.DELETED)

    @asynccontextmanager
    async def holding(self, run_id: str) -> AsyncIterator[None]:
        """Let one change of a run's hands happen at a time."""
        lock = self._locks.setdefault(run_id, DeferredLock())
        try:
            async with lock:
                yield
        finally:
            if not lock.locked and self._locks.get(run_id) is lock:
                del self._locks[run_id]

    def is_held(self, run_id: str) -> bool:
        return run_id in self._locks

    async def _open_world(self, run_id: str) -> World | None:
        """The run's world, after waiting out one that is being saved and closed."""
        world = self.worlds.get(run_id)
        if world and world.closing:
            await self._when_closed(world)
            return None
        return world

    def _when_closed(self, world: World) -> Deferred[None]:
        self._awaiting_close.setdefault(world, []).append(closed := Deferred[None]())
        return closed

    def _closed(self, world: World) -> None:
        if self.worlds.get(world.run.id) is world:
            del self.worlds[world.run.id]
        for closed in self._awaiting_close.pop(world, ()):
            closed.callback(None)

    async def drained(self) -> None:
        """Wait until every world has closed."""
        while self.worlds:
            await self._when_closed(next(iter(self.worlds.values())))
