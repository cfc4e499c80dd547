"""The chance that a dark tile holds a monster, given all the numbers at once.

Tiles that share clues form a group. Its arrangements are counted in one sweep over its tiles and
one back, merging those that leave the same counts in the clues still open, so the work follows
the group's breadth rather than its size. The monster total enters only as a density, which keeps
groups independent; chances of exactly 0 and 1 are still proofs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Point = tuple[int, int]
# The monsters placed so far in each unfinished clue, four bits apiece.
_Counts = int


class Clue(NamedTuple):
    tiles: list[Point]
    fewest: int
    most: int


class _Check(NamedTuple):
    """What one clue asks of its count once a given tile is decided."""

    shift: int
    fewest: int
    most: int
    last: bool


def monster_odds(tiles: list[Point], clues: list[Clue], monsters: int) -> dict[Point, float]:
    if monsters in (0, len(tiles)):
        return dict.fromkeys(tiles, float(monsters > 0))
    odds = dict.fromkeys(tiles, monsters / len(tiles))
    weight = monsters / (len(tiles) - monsters)
    clues_on = defaultdict(list)
    for clue in clues:
        for tile in clue.tiles:
            clues_on[tile].append(clue)
    for group in _groups(clues_on):
        odds.update(zip(group, _chances(_checks(group, clues_on), weight), strict=True))
    return odds


def _groups(clues_on: dict[Point, list[Clue]]) -> Iterator[list[Point]]:
    seen = set()
    for first in clues_on:
        if first in seen:
            continue
        seen.add(first)
        group = [first]
        for tile in group:
            for other in (other for clue in clues_on[tile] for other in clue.tiles):
                if other not in seen:
                    seen.add(other)
                    group.append(other)
        # A floor is wider than high, so going by columns keeps the fewest clues open.
        yield sorted(group)


def _checks(group: list[Point], clues_on: dict[Point, list[Clue]]) -> list[list[_Check]]:
    shifts: dict[int, int] = {}
    steps = []
    for tile in group:
        checks = []
        for clue in clues_on[tile]:
            shift = shifts.setdefault(id(clue), 4 * len(shifts))
            later = sum(other > tile for other in clue.tiles)
            checks.append(_Check(shift, clue.fewest - later, clue.most, last=not later))
        steps.append(checks)
    return steps


def _place(counts: _Counts, monster: int, checks: list[_Check]) -> _Counts | None:
    for shift, fewest, most, last in checks:
        counts += monster << shift
        count = counts >> shift & 15
        if not fewest <= count <= most:
            return None
        if last:
            counts -= count << shift
    return counts


def _chances(steps: Sequence[list[_Check]], weight: float) -> list[float]:
    weights = (1.0, weight)
    ways_to: dict[_Counts, float] = {0: 1.0}
    layers = []
    for checks in steps:
        layer = [
            (before, monster, after, ways)
            for before, ways in ways_to.items()
            for monster in (0, 1)
            if (after := _place(before, monster, checks)) is not None
        ]
        layers.append(layer)
        ways_to = defaultdict(float)
        for _, monster, after, ways in layer:
            ways_to[after] += ways * weights[monster]

    ways_on = defaultdict(float, {0: 1.0})
    chances = []
    for layer in reversed(layers):
        earlier: defaultdict[_Counts, float] = defaultdict(float)
        totals = [0.0, 0.0]
        for before, monster, after, ways in layer:
            rest = ways_on[after] * weights[monster]
            earlier[before] += rest
            totals[monster] += ways * rest
        chances.append(totals[1] / sum(totals))
        ways_on = earlier
    return chances[::-1]
