"""Seeing other people's runs, live or recorded, and who may."""

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.store import runs
from tickhold_server.store.accounts import Account
from tickhold_server.store.runs import Page, Run, no_such_run
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.replay import Replay
from tickhold_server.worlds.stage import Viewer, may_see
from tickhold_server.worlds.tape import Tape


class Gallery:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._services = host.services
        self._replays: dict[str, list[Replay]] = {}

    async def live(self, before: str | None, limit: int) -> tuple[Page, dict[str, int]]:
        """A page of the runs being played, and how many watch each."""
        services, worlds = self._services, self._host.worlds
        page = await services.store.read(runs.live, services.calendar.today(), before, limit)
        # A run that was left while the store was failing is still marked as ours.
        listed = [run for run in page.runs if run.id in worlds and not worlds[run.id].closing]
        audiences = {run.id: len(worlds[run.id].spectators) for run in listed}
        return Page(listed, page.next), audiences

    async def watch(self, run_id: str, viewer: Viewer) -> None:
        world = self._host.worlds.get(run_id)
        if not world or world.practice or not world.player or not self._may_see(viewer, world.run):
            raise not_being_played()
        if world.player is viewer:
            raise RequestError(ErrorCode.ILLEGAL_ACTION, "You are playing this run.")
        world.admit(viewer)

    async def replay(self, run_id: str, viewer: Viewer, seq: int) -> Replay:
        services = self._services
        # Held so that the run cannot turn private between the check and the attaching.
        async with self._host.holding(run_id):
            world = self._host.worlds.get(run_id)
            if world and _is_owner(viewer, world.run) and (stored := world.stored()):
                await stored
            run = await services.store.read(runs.find, run_id)
            unfinished = run.status == "playing" and not _is_owner(viewer, run)
            if unfinished or not self._may_see(viewer, run):
                raise no_such_run()
            if seq > run.seq:
                raise RequestError(ErrorCode.BAD_REQUEST, f"`from` must be 0 to {run.seq}.")
            tape = await Tape.open(services, run_id, seq)
            replay = Replay(run, tape, viewer, services, self._replay_closed)
            self._replays.setdefault(run_id, []).append(replay)
            viewer.moved_to(replay)
            return replay

    async def set_private(self, run_id: str, account: Account, private: bool) -> None:
        async with self._host.holding(run_id):
            await self._services.store.write(runs.set_private, run_id, account.id, private)
            self.privacy_changed(run_id, private)

    def privacy_changed(self, run_id: str, private: bool) -> None:
        if world := self._host.worlds.get(run_id):
            world.run.private = private
            for spectator in list(world.spectators):
                if not self._may_see(spectator, world.run):
                    world.dismiss(spectator, DetachReason.PRIVATE)
        for replay in list(self._replays.get(run_id, ())):
            replay.run.private = private
            if not self._may_see(replay.viewer, replay.run):
                replay.dismiss(DetachReason.PRIVATE)

    def deleted(self, run_id: str) -> None:
        for replay in list(self._replays.get(run_id, ())):
            replay.dismiss(DetachReason.DELETED)

    def _may_see(self, viewer: Viewer, run: Run) -> bool:
        today = self._services.calendar.today()
        return may_see(viewer.account, run.account, run.private, run.daily, today)

    def _replay_closed(self, replay: Replay) -> None:
        others = [each for each in self._replays.pop(replay.run.id, ()) if each is not replay]
        if others:
            self._replays[replay.run.id] = others


def not_being_played() -> RequestError:
    return RequestError(ErrorCode.NOT_FOUND, "No such run is being played.")


def _is_owner(viewer: Viewer, run: Run) -> bool:
    return viewer.account is not None and viewer.account.id == run.account
