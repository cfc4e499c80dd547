"""Paths to the player, searched once a tick for all creatures."""

from heapq import heappop, heappush

from tickhold_server.games.dungeon.grid import Grid
from tickhold_server.games.dungeon.pieces import Spot

# Open tiles that the search has not reached are 0.
_CLOSED, _PORTAL = 1, 2


class Paths:
    """Dijkstra's search, outward from the player and only as far as anyone has asked.

    A tile's cost is the ticks from entering it to reaching him. All ways out of a tile take
    equally long, so the first cost found for it is final.
    """

    def __init__(self, grid: Grid, goal: Spot) -> None:
        self._grid = grid
        self._goal = goal
        # One byte a tile keeps the inner loop fast.
        self._marks = grid.solid.copy()
        self._marks[goal] = _CLOSED
        for portal in grid.portals:
            self._marks[portal] = _PORTAL
        self._costs = {goal: 0}
        # The tiles whose neighbours are yet to be seen, by cost, and those costs as a heap.
        self._layers = {0: [goal]}
        self._order = [0]

    def next_step(self, spot: Spot) -> Spot | None:
        """Where the cheapest path from a tile leads first, if there is a path."""
        grid, costs = self._grid, self._costs
        if spot == self._goal or grid.solid[self._goal] or self._goal in grid.portals:
            return None
        self._search(until=spot)
        landings = [grid.landing(spot, step) for step in grid.bounds.steps]
        return min(filter(costs.__contains__, landings), key=costs.__getitem__, default=None)

    def _search(self, until: Spot) -> None:
        marks, costs, layers, order = self._marks, self._costs, self._layers, self._order
        steps, swamps, origin = self._grid.bounds.steps, self._grid.swamps, self._grid.origin
        while order and until not in costs:
            cost = heappop(order)
            for here in layers.pop(cost):
                for step in steps:
                    there = here + step
                    mark = marks[there]
                    if mark and (mark == _CLOSED or marks[there := origin(here, step)]):
                        continue
                    marks[there] = _CLOSED
                    costs[there] = total = cost + (swamps.get(there, 1) if swamps else 1)
                    if total in layers:
                        layers[total].append(there)
                    else:
                        layers[total] = [there]
                        heappush(order, total)
