"""The open worlds of one server, and how runs are opened, taken over and reloaded."""

import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress

from msgspec.structs import replace
from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.task import deferLater

from tickhold_protocol import RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_protocol.text import printable
from tickhold_server.monitoring.logs import event
from tickhold_server.scheduling.shares import Payer
from tickhold_server.store import DamageError, StorageError, deleting, ownership, runs
from tickhold_server.store.accounts import Account
from tickhold_server.store.ownership import Claim, Save
from tickhold_server.store.runs import Run
from tickhold_server.worlds.capacity import Capacity, affordable_memory
from tickhold_server.worlds.loading import LoadedGame, load_save
from tickhold_server.worlds.plan import Plan, failing_to_start
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.viewers import Player
from tickhold_server.worlds.world import World, WorldState

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
_UNREPLAYED_WARNING = (
    "The last moves before a crash no longer fit the rules, so the run is from before."
)


class Host:
    def __init__(self, services: Services) -> None:
        self.services = services
        # What the store knows this process by, as the owner of runs.
        self.id = secrets.token_hex(8)
        # In the order in which their players last attached.
        self.worlds: dict[str, World] = {}
        self.capacity = Capacity(services, self.worlds)
        self._locks: dict[str, DeferredLock] = {}
        self._awaiting_close: dict[World, list[Deferred[None]]] = {}
        services.metrics.worlds.set_function(lambda: len(self.worlds))
        services.metrics.tick_load.set_function(services.load)

    @property
    def has_several_worlds(self) -> bool:
        """With only one, there is no other player for slow work to hold up."""
        return len(self.worlds) > 1

    # Opening

    async def create(
        self, plan: Plan, account: Account | None, player: Player, *, private: bool, paused: bool
    ) -> tuple[Run, list[str]]:
        """Seat a player in a new run, which has warnings. Without an account it is practice."""
        is_saved = account is not None
        self.capacity.check(player, is_saved=is_saved)
        game, played, warnings = await plan.built(self.services, player.payer, is_saved=is_saved)
        now = self.services.calendar.now()
        run = plan.new_run(account, played, private=private, owner=self.id, now=now)
        self.capacity.check(player, is_saved=is_saved)
        memory = affordable_memory(game.memory, player.payer)
        with failing_to_start(plan.entry):
            world = self._open(run, game, paused=paused)
            self.capacity.pay_memory(world, player.payer, memory)
            await self._store_new(world, plan, game.snapshot)
        if is_saved:
            self.capacity.make_room(player)
        world.seat(player, run.account, run.attachment)
        return run, warnings

    async def _store_new(self, world: World, plan: Plan, snapshot: bytes | None) -> None:
        run, persistence, quota = world.run, world.simulation.persistence, self.services.quota
        if persistence is None:
            world.unstored_map_file = plan.map_file
            return
        try:
            first = persistence.first_progress(snapshot)
            await self.services.store.write(
                ownership.create, run, plan.board, first, quota, plan.map_file
            )
        except Exception:
            world.drop(DetachReason.FAILED)
            raise
        persistence.write_done()
        event(log, "run_started", "Run started", run=run.id, game=run.game, player=run.player)

    async def resume(
        self,
        run_id: str,
        account: Account,
        player: Player,
        attachment: str | None,
        *,
        silent_server: str | None = None,
        reclaim: bool = False,
    ) -> list[str]:
        """Seat a player in one of their runs, and return its warnings.

        The last two are for a shared run that changes servers: see `store.ownership`.
        """
        store, calendar = self.services.store, self.services.calendar

        async def claim(by: Claim) -> Run | Save:
            nonlocal attachment
            by = replace(by, silent=silent_server)
            if run_id not in self.worlds:
                self.capacity.check(player, is_saved=True)
            if reclaim:
                return await store.write(ownership.reclaim, run_id, account.id, attachment, by)
            claimed = await store.write(
                ownership.claim, run_id, account.id, attachment, by, calendar.now()
            )
            # If the world goes while the store is asked, this is called again.
            run = claimed.run if isinstance(claimed, Save) else claimed
            attachment = attachment and str(run.as_played_by(account.id).attachment_floor)
            return claimed

        async with self.locked(run_id):
            # A world that is closing has been left.
            held = self.worlds.get(run_id)
            was_open, was_played = held is not None, held is not None and not held.is_closing
            is_reconnecting = attachment is not None
            world, run, warnings = await self._take(run_id, claim, player)
            if not was_open:
                self.capacity.make_room(player)
            if not was_played and not is_reconnecting:
                world.simulation.end_undoing()
            self.worlds[run_id] = self.worlds.pop(run_id)
            world.seat(player, account.id, run.as_played_by(account.id).attachment)
            # This ends a crash's journal, and stores what an earlier connection played.
            world.simulation.save()
            return warnings

    async def change_unattended(self, run_id: str, change: Callable[[World], None]) -> None:
        """Change a run, whether or not it is being played, and store that."""

        async def claim(by: Claim) -> Run | Save:
            return await self.services.store.write(ownership.claim_unattended, run_id, by)

        async with self.locked(run_id):
            world, run, _ = await self._take(run_id, claim, None)
            try:
                if run.seats:
                    world.set_seat_rows(run.seats)
                world.simulation.set_present(world.seats.present)
                change(world)
            finally:
                world.close_if_empty()
            if (persistence := world.simulation.persistence) and (stored := persistence.stored()):
                await stored

    async def _take(
        self, run_id: str, claim: Callable[[Claim], Awaitable[Run | Save]], player: Player | None
    ) -> tuple[World, Run, list[str]]:
        """The run's open world, its row as claimed, and its warnings. It must be locked."""
        warnings: list[str] = []
        while True:
            world = await self._world_unless_closing(run_id)
            held = world.run.fence if world and world.state is WorldState.OPEN else None
            claimed = await claim(Claim(server=self.id, held_fence=held))
            if isinstance(claimed, Save):
                world, warnings = await self._open_save(claimed, player.payer if player else None)
                account = player.account if player else None
                world.refresh_players(apart_from=account.id if account else None)
                claimed = claimed.run
            if world and world.state is WorldState.OPEN:
                return world, claimed, warnings

    async def _open_save(self, save: Save, payer: Payer | None) -> tuple[World, list[str]]:
        run, services = save.run, self.services
        try:
            game = await self._load(save)
            memory = (
                affordable_memory(game.memory, payer) if payer and run.id not in self.worlds else 0
            )
            if game.unreplayed:
                log.warning("The journal of run %s no longer replays: %s", run.id, game.unreplayed)
                await services.store.write(ownership.keep_unreplayed, save, game.unreplayed)
            if services.catalogue.rules_have_changed(run):
                # It must stay unranked even if the old rules come back.
                await services.store.write(runs.unrank, run.id)
        except RequestError:
            if stale := self.worlds.get(run.id):
                stale.drop(DetachReason.FAILED)
            services.store.write(ownership.release, run.id, run.fence).addErrback(lambda _: None)
            raise
        world = self.worlds.get(run.id)
        if world and world.is_closing:
            world.drop(DetachReason.TAKEN_OVER)
        if world and not world.is_closing:
            world.reload(run, game)
        else:
            world = self._open(run, game, paused=True)
            if payer:
                self.capacity.pay_memory(world, payer, memory)
        world.audience.set_elsewhere(save.spectators)
        event(log, "run_resumed", "Run resumed", run=run.id, game=run.game, player=run.player)
        return world, [_UNREPLAYED_WARNING] if game.unreplayed else []

    async def _load(self, save: Save) -> LoadedGame:
        entry = self.services.catalogue.entry(save.run.game)
        builder = self.services.builder_for(save.data)
        try:
            return await builder.run(lambda: load_save(entry.game, save))
        except Exception as error:
            log.exception("The save of run %s cannot be opened", save.run.id)
            cause = f"this run's save cannot be opened ({printable(str(error), 120)})"
            raise DamageError(cause) from error

    def _open(self, run: Run, game: LoadedGame, *, paused: bool) -> World:
        world = World(run, game, self.services, paused=paused, on_state_change=self._state_changed)
        self.worlds[run.id] = world
        return world

    # Reloading and closing

    def _state_changed(self, world: World) -> None:
        if world.state is WorldState.RELOADING:
            Deferred.fromCoroutine(self._recover(world))
        elif world.state is WorldState.CLOSED:
            del self.worlds[world.run.id]
            self.capacity.closed(world)
            for closed in self._awaiting_close.pop(world, ()):
                closed.callback(None)

    async def _recover(self, world: World) -> None:
        """The store refused a world's progress, so go back to what the store has."""
        while world.state is WorldState.RELOADING:
            try:
                async with self.locked(world.run.id):
                    # A `resume` that had the lock may have reloaded it.
                    if world.state is WorldState.RELOADING:
                        await self._reload(world)
            except DamageError:
                world.drop(DetachReason.FAILED)
            except StorageError:
                await deferLater(self.services.clock, RETRY_SECONDS)
            except RequestError:
                world.drop(DetachReason.DELETED)

    async def _reload(self, world: World) -> None:
        save = await self.services.store.read(ownership.load, world.run.id)
        # A higher fence may be our own, from a claim that only seemed to fail.
        if save.run.fence > world.run.fence and save.run.owner != self.id:
            self.lose_to_other_server(world)
            return
        game = await self._load(save)
        if world.state is WorldState.RELOADING:
            world.reload(save.run, game)
            world.refresh_players()
            with suppress(RequestError):
                world.simulation.set_present(world.seats.present)

    def lose_to_other_server(self, world: World) -> None:
        event(log, "taken_over", "Another server took a run", run=world.run.id)
        world.drop(DetachReason.TAKEN_OVER)

    async def delete(self, run_id: str, account: Account) -> tuple[Run, bool]:
        """The run as it was, and whether it has gone: a shared one stays while another has it."""
        async with self.locked(run_id):
            run, is_gone = await self.services.store.write(deleting.delete_run, run_id, account.id)
            if is_gone:
                self.deleted(run_id)
            return run, is_gone

    def deleted(self, run_id: str) -> None:
        if world := self.worlds.get(run_id):
            world.drop(DetachReason.DELETED)

    def rename_players(self, names: Mapping[str, str]) -> None:
        """Take the present names of some accounts, by their ids."""
        for world in self.worlds.values():
            world.set_player_names(names)

    async def review_quotas(self) -> None:
        """Notice space that another process has freed, and forget accounts that have left."""
        quotas = self.services.quotas
        if quotas.exceeded:
            seats = (seat for world in self.worlds.values() for seat in world.seats)
            quotas.exceeded &= {seat.account for seat in seats if seat.viewer}
            await quotas.review(list(quotas.exceeded))

    async def all_closed(self) -> None:
        while self.worlds:
            await self._when_closed(next(iter(self.worlds.values())))

    async def _world_unless_closing(self, run_id: str) -> World | None:
        """The run's world, or None after waiting for one that is closing."""
        world = self.worlds.get(run_id)
        if world and world.is_closing:
            await self._when_closed(world)
            return None
        return world

    def _when_closed(self, world: World) -> Deferred[None]:
        self._awaiting_close.setdefault(world, []).append(closed := Deferred[None]())
        return closed

    # One change of a run's owner, player or privacy happens at a time.

    @asynccontextmanager
    async def locked(self, run_id: str) -> AsyncIterator[None]:
        lock = self._locks.setdefault(run_id, DeferredLock())
        try:
            async with lock:
                yield
        finally:
            if not lock.locked and self._locks.get(run_id) is lock:
                del self._locks[run_id]

    def is_locked(self, run_id: str) -> bool:
        return run_id in self._locks
