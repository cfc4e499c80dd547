"""Seeing other people's runs, live or recorded."""

from collections.abc import Collection

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.store import runs
from tickhold_server.store.accounts import Account
from tickhold_server.store.runs import Page, Run, no_such_run
from tickhold_server.worlds.audience import Audience, may_see
from tickhold_server.worlds.capacity import affordable_memory
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.loading import estimated_memory
from tickhold_server.worlds.replay import Replay
from tickhold_server.worlds.viewers import Player, Viewer


class Spectating:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._services = host.services
        self._replays: dict[str, list[Replay]] = {}

    async def live(
        self, before: str | None, limit: int, viewer: Viewer
    ) -> tuple[Page, dict[str, int]]:
        """A page of the runs being played, and how many watch each."""
        services, worlds = self._services, self._host.worlds
        today = services.calendar.today()
        page = await services.store.read(runs.live, today, before, limit, account_of(viewer))
        # A run that was left while the store was failing is still marked as ours.
        listed = [run for run in page.runs if run.id in worlds and not worlds[run.id].is_closing]
        return Page(listed, page.next), {run.id: worlds[run.id].audience.count for run in listed}

    async def played_by(self, accounts: Collection[str]) -> dict[str, list[str]]:
        """The runs that each account is playing, the last attached first."""
        played: dict[str, list[str]] = {}
        wanted = set(accounts)
        for world in reversed(self._host.worlds.values()):
            for seat in world.seats:
                if seat.viewer and seat.account in wanted:
                    played.setdefault(seat.account, []).append(world.run.id)
        return played

    async def watch(self, run_id: str, viewer: Viewer) -> None:
        world = self._host.worlds.get(run_id)
        if world and not await self._race_allows(viewer, world.run):
            raise not_being_played()
        world, today = self._host.worlds.get(run_id), self._services.calendar.today()
        played = world and world.simulation.persistence and world.seats.viewers
        if not world or not played or not world.audience.admits(viewer, today):
            raise not_being_played()
        world.audience.add(viewer, world)

    async def find(self, run_id: str, viewer: Viewer) -> Run:
        """The viewer's own run, or one to watch or replay, with all that they saw of it."""
        world = self._host.worlds.get(run_id)
        is_due = world and (_is_own(viewer, world.run) or world.simulation.has_ended)
        persistence = world and is_due and world.simulation.persistence
        if persistence and (stored := persistence.stored()):
            await stored
        run = await self._services.store.read(runs.find, run_id)
        is_put_away = run.status == "playing" and run.owner is None and not _is_own(viewer, run)
        if is_put_away or not await self._may_see(viewer, run):
            raise no_such_run()
        return run

    async def replay(self, run_id: str, viewer: Player, seq: int) -> Replay:
        services = self._services
        # Locked so that the run cannot turn private between the check and the attaching.
        async with self._host.locked(run_id):
            run = await self.find(run_id, viewer)
            if run.status == "playing" and not _is_own(viewer, run):
                raise no_such_run()
            if seq > run.seq:
                raise RequestError(ErrorCode.BAD_REQUEST, f"`from` must be 0 to {run.seq}.")
            replay = await Replay.open(run, seq, services, self._replay_closed)
            memory = affordable_memory(estimated_memory(replay.view), viewer.payer)
            self._host.capacity.pay_memory(replay, viewer.payer, memory)
            self._replays.setdefault(run_id, []).append(replay)
            replay.audience.add(viewer, replay)
            return replay

    def _replay_closed(self, replay: Replay) -> None:
        self._host.capacity.closed(replay)
        others = [each for each in self._replays.pop(replay.run.id, ()) if each is not replay]
        if others:
            self._replays[replay.run.id] = others

    async def _may_see(self, viewer: Viewer, run: Run) -> bool:
        today = self._services.calendar.today()
        is_open = may_see(viewer.account, run.accounts, run.private, run.daily, today)
        return is_open and await self._race_allows(viewer, run)

    async def _race_allows(self, viewer: Viewer, run: Run) -> bool:
        store = self._services.store
        return not run.racing or await store.read(runs.race_allows, run.id, account_of(viewer))

    async def set_private(self, run_id: str, account: Account, private: bool) -> None:
        async with self._host.locked(run_id):
            await self._services.store.write(runs.set_private, run_id, account.id, private)
            self.privacy_changed(run_id, private)

    def privacy_changed(self, run_id: str, private: bool) -> None:
        if world := self._host.worlds.get(run_id):
            world.set_private(private)
        for audience in self._recording_audiences(run_id):
            audience.set_private(private, self._services.calendar.today())

    def deleted(self, run_id: str) -> None:
        for audience in self._recording_audiences(run_id):
            audience.detach_all(DetachReason.DELETED)

    def _recording_audiences(self, run_id: str) -> list[Audience]:
        return [replay.audience for replay in self._replays.get(run_id, ())]


def not_being_played() -> RequestError:
    return RequestError(ErrorCode.NOT_FOUND, "No such run is being played.")


def account_of(viewer: Viewer) -> str:
    return viewer.account.id if viewer.account else ""


def _is_own(viewer: Viewer, run: Run) -> bool:
    return viewer.account is not None and viewer.account.id in run.accounts
