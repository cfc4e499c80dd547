"""Seeing runs that may be open on any server."""

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.store import cluster
from tickhold_server.store.cluster import Sighting
from tickhold_server.store.runs import Page
from tickhold_server.worlds.cluster.backlog import Backlog
from tickhold_server.worlds.cluster.relay import Relay
from tickhold_server.worlds.gallery import Gallery, not_being_played
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.stage import Viewer
from tickhold_server.worlds.tape import Tape


class ClusterGallery(Gallery):
    """Every spectator follows the store, even on the player's own server.

    So all servers show the same, and a run can change servers with no spectator moving.
    """

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.relays: dict[str, Relay] = {}
        self._unpublished = Backlog(self._services.clock, self._publish_audiences)

    @property
    def shown(self) -> set[str]:
        """The runs that are being watched or replayed here."""
        return {*self.relays, *self._replays}

    def shows(self, run_id: str) -> bool:
        return run_id in self.relays or run_id in self._replays

    async def live(self, before: str | None, limit: int) -> tuple[Page, dict[str, int]]:
        services = self._services
        return await services.store.read(cluster.live, services.calendar.today(), before, limit)

    async def watch(self, run_id: str, viewer: Viewer) -> None:
        services = self._services
        async with self._host.holding(run_id):
            found = await services.store.read(cluster.being_played, run_id)
            if found is None or not self._may_see(viewer, found[0]):
                raise not_being_played()
            run, sighting = found
            world = self._host.worlds.get(run_id)
            if world and world.player is viewer:
                raise RequestError(ErrorCode.ILLEGAL_ACTION, "You are playing this run.")
            if run_id not in self.relays:
                tape = await Tape.open(services, run_id, run.seq)
                self.relays[run_id] = Relay(run, tape, sighting, services, self._audience_changed)
            relay = self.relays[run_id]
            relay.count_elsewhere(sighting.spectators_apart_from(self._host.id))
            relay.admit(viewer)

    def sighted(self, run_id: str, sighting: Sighting) -> None:
        self.privacy_changed(run_id, bool(sighting.private))
        if relay := self.relays.get(run_id):
            relay.count_elsewhere(sighting.spectators_apart_from(self._host.id))
            relay.follow(sighting)

    def privacy_changed(self, run_id: str, private: bool) -> None:
        super().privacy_changed(run_id, private)
        relay = self.relays.get(run_id)
        if relay and relay.run.private != private:
            relay.run.private = private
            for spectator in list(relay.spectators):
                if not self._may_see(spectator, relay.run):
                    relay.dismiss(spectator, DetachReason.PRIVATE)

    def deleted(self, run_id: str) -> None:
        super().deleted(run_id)
        if relay := self.relays.get(run_id):
            relay.close(DetachReason.DELETED)

    def _audience_changed(self, relay: Relay) -> None:
        if not relay.spectators and self.relays.get(relay.run.id) is relay:
            del self.relays[relay.run.id]
        self._unpublished.add([relay.run.id])

    async def _publish_audiences(self, run_ids: list[str]) -> None:
        relays = self.relays
        counts = {run: len(relays[run].spectators) if run in relays else 0 for run in run_ids}
        await self._services.store.write(cluster.set_audiences, self._host.id, counts)
