"""Seeing runs that may be open on any server."""

from collections.abc import Collection

from tickhold_server.store import cluster
from tickhold_server.store.cluster import RunState
from tickhold_server.store.runs import Page
from tickhold_server.worlds.audience import Audience
from tickhold_server.worlds.batcher import Batcher
from tickhold_server.worlds.cluster.relay import Relay
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.spectating import Spectating, account_of, not_being_played
from tickhold_server.worlds.viewers import Viewer


class ClusterSpectating(Spectating):
    """Every spectator follows the store, even on the player's own server.

    So all servers show the same, and a run can change servers with no spectator moving.
    """

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._relays: dict[str, Relay] = {}
        self._to_publish = Batcher(self._services.clock, self._publish_audiences)

    @property
    def shown(self) -> set[str]:
        """The runs that are being watched or replayed here."""
        return {*self._relays, *self._replays}

    def shows(self, run_id: str) -> bool:
        return run_id in self._relays or run_id in self._replays

    async def live(
        self, before: str | None, limit: int, viewer: Viewer
    ) -> tuple[Page, dict[str, int]]:
        store, today = self._services.store, self._services.calendar.today()
        return await store.read(cluster.live, today, before, limit, account_of(viewer))

    async def played_by(self, accounts: Collection[str]) -> dict[str, list[str]]:
        return await self._services.store.read(cluster.played_by, list(accounts))

    async def watch(self, run_id: str, viewer: Viewer) -> None:
        services = self._services
        async with self._host.locked(run_id):
            found = await services.store.read(cluster.being_played, run_id)
            if found is None or not await self._may_see(viewer, found[0]):
                raise not_being_played()
            run, state = found
            if run_id not in self._relays:
                opened = await Relay.open(run, run.seq, services, self._audience_changed)
                self._relays[run_id] = opened
            relay = self._relays[run_id]
            relay.audience.set_elsewhere(state.spectators_apart_from(self._host.id))
            relay.audience.add(viewer, relay)

    def update(self, run_id: str, state: RunState) -> None:
        self.privacy_changed(run_id, bool(state.private))
        if relay := self._relays.get(run_id):
            relay.audience.set_elsewhere(state.spectators_apart_from(self._host.id))
            relay.follow(state)

    def _recording_audiences(self, run_id: str) -> list[Audience]:
        relay = self._relays.get(run_id)
        return super()._recording_audiences(run_id) + ([relay.audience] if relay else [])

    def _audience_changed(self, relay: Relay) -> None:
        if not relay.audience.spectators and self._relays.get(relay.run.id) is relay:
            del self._relays[relay.run.id]
        self._to_publish.add([relay.run.id])

    async def _publish_audiences(self, run_ids: list[str]) -> None:
        here = {run: len(relay.audience.spectators) for run, relay in self._relays.items()}
        counts = {run: here.get(run, 0) for run in run_ids}
        await self._services.store.write(cluster.set_audiences, self._host.id, counts)
