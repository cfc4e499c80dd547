"""All that a party remembers. A snapshot is this as plain data, so it is a stored format."""

from msgspec import Struct

from tickhold_server.games.contract import Result
from tickhold_server.games.grid import Tile
from tickhold_server.games.sweeper.floor import DARK
from tickhold_server.games.sweeper.state import Run


class Seeker(Struct):
    seat: int
    # Its `result` is the whole party's, as a run with a result shows what the dark hid.
    run: Run
    # Not there, or timed out and has not acted since.
    away: bool = True
    # Ready to leave this floor.
    climbing: bool = False
    resigned: Result | None = None

    @property
    def down(self) -> bool:
        return not self.run.hp


class Party(Struct):
    """One solo run for each seat, joined by the parts that `share` makes the same objects.

    The rest of a floor is each seeker's own: the flags that they set, the merchant's stock, the
    Bomb and the count of moves. So nobody can take those from another.
    """

    seekers: list[Seeker]
    tick: int = 0

    def share(self) -> None:
        first = self.seekers[0].run
        for seeker in self.seekers[1:]:
            run = seeker.run
            run.dice, run.tally = first.dice, first.tally
            run.floor.truth, run.floor.known = first.floor.truth, first.floor.known

    def end(self, result: Result | None) -> None:
        for seeker in self.seekers:
            seeker.run.result = result

    def members(self) -> list[Seeker]:
        return [seeker for seeker in self.seekers if not seeker.resigned]

    def standing(self) -> list[Seeker]:
        return [seeker for seeker in self.members() if not seeker.down]

    def exploring(self) -> list[Seeker]:
        """Those whom a climb waits for."""
        return [seeker for seeker in self.standing() if not (seeker.away or seeker.climbing)]

    def flags(self) -> dict[Tile, Seeker]:
        """Who set each flag. A reveal clears only the revealer's own, so the rest are skipped."""
        return {
            tile: seeker
            for seeker in self.seekers
            for tile in seeker.run.floor.flags
            if seeker.run.floor.shows(tile) == DARK
        }
