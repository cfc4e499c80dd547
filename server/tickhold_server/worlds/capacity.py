"""Whether the server has room for another world, and who gives way if it has not."""

import logging
import math
from collections import defaultdict
from collections.abc import Mapping
from enum import Enum, auto

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.monitoring.logs import event
from tickhold_server.scheduling.shares import Payer
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.viewers import Viewer, ViewSource
from tickhold_server.worlds.world import World

log = logging.getLogger(__name__)

# Every bundled map needs less, and those are bounded by the limit on connections.
_FREE_MEMORY = 1024**2
# How long the load takes to show that a run has closed. Until then another would close in vain.
_LOAD_LAG_SECONDS = 1.0


def affordable_memory(memory: int, payer: Payer) -> int:
    """What a world or a replay of this size costs, unless the payer has nothing left."""
    if size := max(0, memory - _FREE_MEMORY):
        payer.check_memory()
    return size


class _Lack(Enum):
    PLACE = auto()
    TIME = auto()


class Capacity:
    def __init__(self, services: Services, worlds: Mapping[str, World]) -> None:
        self._services = services
        self._worlds = worlds
        self._closed_at = -math.inf
        self._paid_memory: dict[ViewSource, tuple[Payer, int]] = {}

    def check(self, player: Viewer, *, is_saved: bool) -> None:
        """A saved run gets in for as long as a practice run can make room for it."""
        lack = self._lack(player, len(self._worlds) + 1)
        if lack and not (is_saved and self._practice_to_close(player, lack)):
            raise RequestError(
                ErrorCode.FULL, "The server has no room for another world now. Try again soon."
            )

    def make_room(self, player: Viewer) -> None:
        """For a saved run that has just opened, so that no practice is closed in vain."""
        lack = self._lack(player, len(self._worlds))
        now = self._services.clock.seconds()
        if lack is _Lack.TIME and now < self._closed_at + _LOAD_LAG_SECONDS:
            return
        if lack and (world := self._practice_to_close(player, lack)):
            self._closed_at = now
            event(log, "practice_closed", "Closed a practice run for a saved one", run=world.run.id)
            world.drop(DetachReason.FULL)

    def _lack(self, player: Viewer, worlds: int) -> _Lack | None:
        limits = self._services.limits
        # The world that the player is about to leave makes its own room.
        if worlds > limits.worlds and worlds - self._plays_alone(player) > limits.worlds:
            return _Lack.PLACE
        return _Lack.TIME if self._services.load() > limits.tick_load else None

    def _plays_alone(self, player: Viewer) -> bool:
        return any(world.seats.viewers == [player] for world in self._worlds.values())

    def _practice_to_close(self, player: Viewer, lack: _Lack) -> World | None:
        """The newest of the payer who has most. Closing one that is still gains no time."""
        by_payer: defaultdict[Payer, list[World]] = defaultdict(list)
        for world in self._worlds.values():
            owner = world.seats[0].viewer if world.run.is_practice else None
            if (
                owner
                and owner is not player
                and (lack is _Lack.PLACE or world.simulation.is_ticking)
            ):
                by_payer[owner.payer].append(world)
        return max(by_payer.values(), key=len)[-1] if by_payer else None

    def pay_memory(self, source: ViewSource, payer: Payer, size: int) -> None:
        """Until `closed`."""
        if size:
            payer.take_memory(size)
            self._paid_memory[source] = payer, size

    def closed(self, source: ViewSource) -> None:
        if paid := self._paid_memory.pop(source, None):
            payer, size = paid
            payer.return_memory(size)
