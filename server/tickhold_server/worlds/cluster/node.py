"""One server among several: staying known to be alive, and learning what the others did."""

import math

from msgspec.structs import replace
from twisted.internet.defer import Deferred

from tickhold_protocol.errors import DetachReason
from tickhold_server.store import StorageError, cluster, ownership
from tickhold_server.store.cluster import RunState
from tickhold_server.worlds.batcher import Batcher
from tickhold_server.worlds.cluster.spectating import ClusterSpectating
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.world import WorldState

HEARTBEAT_SECONDS = 1.0
# How often every open world is looked up, in case a notice was lost.
REVIEW_SECONDS = 5.0
# After the database was away, every server looks dead until its next heartbeat.
_SETTLING_SECONDS = 3.0


class Node:
    def __init__(self, host: Host) -> None:
        self.spectating = ClusterSpectating(host)
        self._host = host
        self._store = host.services.store
        self._clock = host.services.clock
        self._to_look_up = Batcher(self._clock, self._look_up)
        self._store_failed_at = -math.inf
        self._doubtful_writes = 0

    def noticed(self, run_id: str) -> None:
        """Some server has changed a run."""
        host = self._host
        if run_id in host.worlds or host.is_locked(run_id) or self.spectating.shows(run_id):
            self._to_look_up.add([run_id])

    async def heartbeat(self) -> None:
        try:
            await self._store.write(cluster.heartbeat, self._host.id)
        except StorageError:
            self._store_failed_at = self._clock.seconds()
            raise
        # No notice tells of a server's death.
        self._to_look_up.add(self.spectating.shown)
        if self._doubtful_writes < (doubtful := self._store.doubtful_writes):
            await self._release_unopened()
            self._doubtful_writes = doubtful

    def review(self) -> None:
        self._to_look_up.add(self._host.worlds)
        self._to_look_up.add(self.spectating.shown)

    async def forget_dead_servers(self) -> None:
        if not self._is_settling():
            await self._store.write(cluster.forget_dead_servers)

    def _is_settling(self) -> bool:
        return self._clock.seconds() - self._store_failed_at < _SETTLING_SECONDS

    async def _look_up(self, run_ids: list[str]) -> None:
        states = await self._store.read(cluster.run_states, run_ids)
        for run_id in run_ids:
            state = states.get(run_id)
            if state is None:
                self.spectating.deleted(run_id)
            else:
                live = state.live or self._is_settling()
                self.spectating.update(run_id, replace(state, live=live))
            if self._host.is_locked(run_id):
                Deferred.fromCoroutine(self._look_up_when_free(run_id))
            else:
                self._update_world(run_id, state)

    async def _look_up_when_free(self, run_id: str) -> None:
        """A request here is changing the run, so what was read may be out of date."""
        async with self._host.locked(run_id):
            self._to_look_up.add([run_id])

    def _update_world(self, run_id: str, state: RunState | None) -> None:
        world = self._host.worlds.get(run_id)
        # A world that is reloading asks the store for itself.
        if not world or not world.simulation.persistence or world.state is not WorldState.OPEN:
            return
        if state is None:
            world.drop(DetachReason.DELETED)
        elif state.fence > world.run.fence:
            self._host.lose_to_other_server(world)
        else:
            world.audience.set_elsewhere(sum(state.spectators.values()))
            if state.seats:
                world.set_seat_rows(state.seats)

    async def _release_unopened(self) -> None:
        """Give up the runs that are marked as ours only because a write failed."""
        host = self._host
        owned = await self._store.read(cluster.owned_by, host.id)
        for run_id in owned.keys() - host.worlds.keys():
            async with host.locked(run_id):
                if run_id not in host.worlds and not host.services.handing_over:
                    await self._store.write(ownership.release, run_id, owned[run_id])
