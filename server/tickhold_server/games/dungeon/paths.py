"""The one search of a tick: how long each tile is from the player."""

from heapq import heappop, heappush

from tickhold_server.games.dungeon.board import Board
from tickhold_server.games.dungeon.pieces import Spot


class Paths:
    """Dijkstra's search, outward from the player and only as far as anyone has asked.

    A tile's cost is the ticks from entering it to reaching him. All ways out of a tile take
    equally long, so the first cost found for it is final.
    """

    def __init__(self, board: Board, goal: Spot) -> None:
        self._board = board
        self._goal = goal
        self._closed = board.solid.copy()
        self._closed[goal] = True
        self._costs = {goal: 0}
        # The tiles whose neighbours are yet to be seen, by cost, and those costs as a heap.
        self._layers = {0: [goal]}
        self._order = [0]

    def next_step(self, spot: Spot) -> Spot | None:
        """Where the cheapest path from a tile leads first, if there is a path."""
        board, costs = self._board, self._costs
        if spot == self._goal or board.solid[self._goal] or self._goal in board.portals:
            return None
        self._search(until=spot)
        landings = [board.landing(spot, step) for step in board.layout.steps]
        return min(filter(costs.__contains__, landings), key=costs.__getitem__, default=None)

    def walkable(self) -> list[Spot]:
        """Every tile that is joined to the player's."""
        self._search(until=None)
        return list(self._costs)

    def _search(self, until: Spot | None) -> None:
        board, closed, costs = self._board, self._closed, self._costs
        layers, order = self._layers, self._order
        steps, portals, swamps = board.layout.steps, board.portals, board.swamps
        while order and until not in costs:
            cost = heappop(order)
            for here in layers.pop(cost):
                for step in steps:
                    there = here + step
                    if portals and there in portals:
                        there = board.origin(here, step)
                    if closed[there]:
                        continue
                    closed[there] = True
                    costs[there] = total = cost + (swamps.get(there, 1) if swamps else 1)
                    if total in layers:
                        layers[total].append(there)
                    else:
                        layers[total] = [there]
                        heappush(order, total)
