"""What is known of one floor: the tiles that were seen, and what follows from their numbers."""

from collections.abc import Iterable

from tickhold_client.bots.sweeper.odds import Clue, Point, monster_odds
from tickhold_client.travel import STEPS
from tickhold_protocol import View

DARK = "?"
_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
# What a number may really be, under the doom events that distort numbers.
_DISTORTED = {("blur", "2"): (2, 8), ("haze", "1"): (0, 1)}


class KnownFloor:
    def __init__(self, view: View, doom: Iterable[str]) -> None:
        width, height = view["map"]["width"], view["map"]["height"]
        self.tiles = {(x, y): DARK for y in range(height) for x in range(width)}
        self.beside = {tile: self._near(tile, STEPS.values()) for tile in self.tiles}
        self.around = {tile: self._near(tile, _AROUND) for tile in self.tiles}
        # Every tile, dark or not, whose content is known -> whether it holds a monster.
        self.certain: dict[Point, bool] = {}
        self.merchant_visited = False
        self._rows = [DARK * width] * height
        self._distorted = {
            shown: real for (event, shown), real in _DISTORTED.items() if event in doom
        }

    def read(self, view: View) -> None:
        changed = []
        for y, old in enumerate(self._rows):
            if (new := view["map"]["rows"][str(y)]) != old:
                self._rows[y] = new
                changed += [(x, y) for x in range(len(new)) if new[x] != old[x]]
        for x, y in changed:
            self.tiles[x, y] = self._rows[y][x]
            self.certain[x, y] = self._rows[y][x] == "E"
        self._follow_single_clues(changed)

    def find(self, characters: str) -> list[Point]:
        return [
            (x, y)
            for y, row in enumerate(self._rows)
            for character in characters
            if character in row
            for x in range(len(row))
            if row[x] == character
        ]

    def is_safe_and_dark(self, tile: Point) -> bool:
        return self.tiles[tile] == DARK and self.certain.get(tile) is False

    def compute_odds(self, hidden_monsters: int) -> dict[Point, float]:
        """The chance of a monster on each dark tile. What turns out certain is remembered."""
        dark = self.find(DARK)
        undecided = [tile for tile in dark if tile not in self.certain]
        unplaced = hidden_monsters - sum(self.certain.get(tile, False) for tile in dark)
        clues = [clue for tile in self.tiles if (clue := self._clue(tile))]
        odds = monster_odds(undecided, clues, unplaced)
        self.certain.update({tile: odds[tile] == 1 for tile in odds if odds[tile] in (0, 1)})
        return {tile: odds[tile] if tile in odds else float(self.certain[tile]) for tile in dark}

    def _near(self, tile: Point, offsets: Iterable[Point]) -> list[Point]:
        others = [(tile[0] + dx, tile[1] + dy) for dx, dy in offsets]
        return [other for other in others if other in self.tiles]

    def _clue(self, tile: Point) -> Clue | None:
        shown = self.tiles[tile]
        if not shown.isdigit():
            return None
        unknown = [other for other in self.around[tile] if other not in self.certain]
        if not unknown:
            return None
        placed = sum(self.certain.get(other, False) for other in self.around[tile])
        fewest, most = self._distorted.get(shown, (int(shown), int(shown)))
        return Clue(unknown, fewest - placed, most - placed)

    def _follow_single_clues(self, pending: list[Point]) -> None:
        for changed in pending:
            for tile in (changed, *self.around[changed]):
                clue = self._clue(tile)
                if clue and (clue.most == 0 or clue.fewest == len(clue.tiles)):
                    self.certain.update(dict.fromkeys(clue.tiles, clue.most > 0))
                    pending += clue.tiles
