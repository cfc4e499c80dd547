"""One server among several: staying known to be alive, and learning what the others did."""

import math

from msgspec.structs import replace
from twisted.internet.defer import Deferred

from tickhold_protocol.errors import DetachReason
from tickhold_server.store import StorageError, cluster, ownership
from tickhold_server.store.cluster import Sighting
from tickhold_server.worlds.cluster.backlog import Backlog
from tickhold_server.worlds.cluster.gallery import ClusterGallery
from tickhold_server.worlds.host import Host

HEARTBEAT_SECONDS = 1.0
# How often every open world is looked up, in case a notice was lost.
REVIEW_SECONDS = 5.0
# After the database was away, every server looks dead until its next heartbeat.
_SETTLING_SECONDS = 3.0


class Node:
    def __init__(self, host: Host) -> None:
        self.gallery = ClusterGallery(host)
        self._host = host
        self._store = host.services.store
        self._clock = host.services.clock
        self._to_look_up = Backlog(self._clock, self._look_up)
        self._store_failed_at = -math.inf
        self._doubtful_writes = 0

    def noticed(self, run_id: str) -> None:
        """Some server has changed a run."""
        host = self._host
        if run_id in host.worlds or host.is_held(run_id) or self.gallery.shows(run_id):
            self._to_look_up.add([run_id])

    async def heartbeat(self) -> None:
        try:
            await self._store.write(cluster.heartbeat, self._host.id)
        except StorageError:
            self._store_failed_at = self._clock.seconds()
            raise
        # No notice tells of a server's death.
        self._to_look_up.add(self.gallery.shown)
        if self._doubtful_writes < (doubtful := self._store.doubtful_writes):
            await self._release_strays()
            self._doubtful_writes = doubtful

    def review(self) -> None:
        self._to_look_up.add(self._host.worlds)
        self._to_look_up.add(self.gallery.shown)

    async def forget_the_dead(self) -> None:
        if not self._is_settling():
            await self._store.write(cluster.forget_the_dead)

    def _is_settling(self) -> bool:
        return self._clock.seconds() - self._store_failed_at < _SETTLING_SECONDS

    async def _look_up(self, run_ids: list[str]) -> None:
        sightings = await self._store.read(cluster.sight, run_ids)
        for run_id in run_ids:
            sighting = sightings.get(run_id)
            if sighting is None:
                self.gallery.deleted(run_id)
            else:
                live = sighting.live or self._is_settling()
                self.gallery.sighted(run_id, replace(sighting, live=live))
            if self._host.is_held(run_id):
                Deferred.fromCoroutine(self._look_up_when_free(run_id))
            else:
                self._update_world(run_id, sighting)

    async def _look_up_when_free(self, run_id: str) -> None:
        """The run is changing hands here, after which what was seen may be out of date."""
        async with self._host.holding(run_id):
            self._to_look_up.add([run_id])

    def _update_world(self, run_id: str, sighting: Sighting | None) -> None:
        world = self._host.worlds.get(run_id)
        if world is None or world.practice or world.closing:
            return
        if sighting is None:
            world.drop(DetachReason.DELETED)
        elif sighting.fence > world.run.fence:
            self._host.give_way(world)
        else:
            world.count_elsewhere(sum(sighting.spectators.values()))

    async def _release_strays(self) -> None:
        """Give up the runs that are marked as ours only because a write failed."""
        host = self._host
        owned = await self._store.read(cluster.owned_by, host.id)
        for run_id in owned.keys() - host.worlds.keys():
            async with host.holding(run_id):
                if run_id not in host.worlds and not host.services.handing_over:
                    await self._store.write(ownership.release, run_id, owned[run_id])
