"""Fleets: two players take turns to fire at each other's hidden ships."""

from typing import Self

from tickhold_protocol import View
from tickhold_server.games import (
    Action,
    Description,
    Dice,
    Event,
    IllegalAction,
    Legend,
    Map,
    Mode,
    Offer,
    Result,
    Setup,
    SharedGame,
    Snapshot,
    look,
    seat_name,
)

# The seas lie one above the other, so that the map is no wider than a phone.
WIDTH, HEIGHT = 7, 5
LENGTHS = (4, 3, 2, 2)
# A tile is its index here, so a ship and a seat's shots are lists of numbers.
TILES = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
GLYPHS = {"miss": "o", "hit": "X", "sunk": "*"}
Ship = list[int]

LEGEND = Legend(
    tiles={
        "~": look("Sea", "No shot has fallen here.", "~", "blue"),
        "#": look("Your ship", "Only you can see it.", "#", "bright_green"),
        "o": look("Miss", "Only water.", "o", "grey"),
        "X": look("Hit", "This ship is still afloat.", "X", "bright_red"),
        "*": look("Wreck", "This ship has sunk.", "*", "yellow"),
        " ": look("Border", "It parts the two seas.", " ", "grey"),
    },
    kinds={
        "sight": look("Sight", "Your aim starts here.", "+", "bright_white"),
        **{name: look("Last shot", name.title(), g, "bright_white") for name, g in GLYPHS.items()},
    },
    stats=[
        {"key": "turn", "label": "Turn"},
        {"key": "above", "label": "Ships above"},
        {"key": "below", "label": "Ships below"},
    ],
    help=[
        "Your rival's ships are hidden in the upper sea, and yours lie in the lower one.",
        "A ship is a straight line of 2 to 4 tiles, and may touch another.",
        "Fire at a tile of the upper sea. A hit earns another shot. Sink every ship to win.",
    ],
)


class Fire(Action, frozen=True):
    x: int
    y: int


class Fleets(SharedGame):
    description = Description(
        name="Fleets",
        about="Sink a hidden fleet before yours is sunk.",
        modes=[Mode("duel", "Duel", "Take turns. A hit earns another shot.", seats=(2, 2))],
        maps=[Map("strait", "Strait", "Four ships a side.")],
        actions=[Fire],
        legend=LEGEND,
    )

    def __init__(
        self, fleets: list[list[Ship]], shots: list[list[int]], turn: int, winner: int | None
    ) -> None:
        # Both lists are by seat: the ships that it owns, and the shots that it has fired.
        self.fleets, self.shots, self.turn, self.winner = fleets, shots, turn, winner

    @classmethod
    def start(cls, setup: Setup) -> Self:
        dice = Dice.seeded(setup.seed)
        return cls([place_fleet(dice), place_fleet(dice)], [[], []], dice.below(2), winner=None)

    def snapshot(self) -> Snapshot:
        return dict(vars(self))

    @classmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        return cls(**snapshot)

    def act(self, seat: int, action: Fire) -> list[Event]:
        if seat != self.turn:
            raise IllegalAction("It is not your turn.")
        if (action.x, action.y) not in self._targets(seat):
            raise IllegalAction("Choose a tile of the upper sea that you have not fired at.")
        tile = TILES.index((action.x, action.y))
        self.shots[seat].append(tile)
        outcome = self._outcome(seat, tile)
        if outcome == "miss":
            self.turn = 1 - seat
        elif not self._afloat(1 - seat):
            self.winner = seat
        verb = {"miss": "misses", "hit": "hits", "sunk": "sinks a ship"}[outcome]
        events: list[Event] = [{"kind": outcome, "text": f"{seat_name(seat)} {verb}."}]
        for ship in self._afloat(1 - seat):
            if tile in ship:
                # Which ship was hit is a secret, so only its owner is told.
                text = f"Your ship of {len(ship)} is damaged."
                events.append({"kind": "damage", "text": text, "to": [1 - seat]})
        return events

    def actions(self, seat: int) -> list[Offer]:
        if seat != self.turn:
            return []
        return [Offer({"do": "fire"}, "Fire", key="f", targets=self._targets(seat))]

    def waiting_for(self) -> list[int]:
        return [self.turn] if self.winner is None else []

    def resign(self, seat: int) -> list[Event]:
        self.winner = 1 - seat
        return [{"kind": "resign", "text": f"{seat_name(seat)} gives up."}]

    def time_out(self, seat: int) -> list[Event]:
        self.resign(seat)
        return [{"kind": "time_out", "text": f"{seat_name(seat)} has run out of time."}]

    def result(self, seat: int) -> Result | None:
        if self.winner is None:
            return None
        hits = sum(self._outcome(seat, tile) != "miss" for tile in self.shots[seat])
        how = "by forfeit" if self._afloat(1 - self.winner) else "by sinking every ship"
        return Result(seat == self.winner, hits, f"{seat_name(self.winner)} won {how}.")

    def summary(self) -> str:
        return f"Ships afloat: {len(self._afloat(0))} and {len(self._afloat(1))}"

    def view(self, seat: int) -> View:
        view = self._view_from(seat, shown=self.fleets[seat])
        # Clients start their cursor at `player`, which is the last shot once there is one.
        view["entities"].setdefault("player", {"kind": "sight", "x": WIDTH // 2, "y": HEIGHT // 2})
        if self.winner is None:
            view["stats"]["turn"] = "yours" if seat == self.turn else "your rival's"
        view["goal"] = {"0": {"text": "Sink the fleet above", "met": not self._afloat(1 - seat)}}
        return view

    def public_view(self) -> View:
        return self._view_from(0, shown=[])

    def _view_from(self, seat: int, shown: list[Ship]) -> View:
        """All that shots have told, with this seat's sea below and the ships `shown` in it."""
        rival = 1 - seat
        rows = [*self._sea(seat, []), " " * WIDTH, *self._sea(rival, shown)]
        entities = {}
        for name, firer, top in [("player", seat, 0), ("rival", rival, HEIGHT + 1)]:
            if shots := self.shots[firer]:
                x, y = TILES[shots[-1]]
                entities[name] = {"kind": self._outcome(firer, shots[-1]), "x": x, "y": top + y}
        grid = {"left": 0, "top": 0, "width": WIDTH, "height": len(rows)}
        return {
            # The host starts a seat's turn timer again when its action moves this.
            "tick": len(self.shots[0]) + len(self.shots[1]),
            "map": {**grid, "rows": {str(y): row for y, row in enumerate(rows)}},
            "entities": entities,
            "items": {},
            "stats": {"above": self._lengths(rival), "below": self._lengths(seat)},
            "goal": {},
        }

    def _sea(self, firer: int, shown: list[Ship]) -> list[str]:
        """The rows of the sea that a seat fires at."""
        glyphs = {tile: "#" for ship in shown for tile in ship}
        glyphs |= {tile: GLYPHS[self._outcome(firer, tile)] for tile in self.shots[firer]}
        sea = "".join(glyphs.get(tile, "~") for tile in range(len(TILES)))
        return [sea[y * WIDTH : (y + 1) * WIDTH] for y in range(HEIGHT)]

    def _targets(self, firer: int) -> list[tuple[int, int]]:
        return [point for tile, point in enumerate(TILES) if tile not in self.shots[firer]]

    def _outcome(self, firer: int, tile: int) -> str:
        for ship in self.fleets[1 - firer]:
            if tile in ship:
                return "hit" if ship in self._afloat(1 - firer) else "sunk"
        return "miss"

    def _afloat(self, owner: int) -> list[Ship]:
        return [ship for ship in self.fleets[owner] if set(ship) - set(self.shots[1 - owner])]

    def _lengths(self, owner: int) -> str:
        return " ".join(str(len(ship)) for ship in self._afloat(owner)) or "none"


def place_fleet(dice: Dice) -> list[Ship]:
    fleet: list[Ship] = []
    while len(fleet) < len(LENGTHS):
        (x, y), (dx, dy) = dice.pick(TILES), dice.pick([(1, 0), (0, 1)])
        points = [(x + dx * step, y + dy * step) for step in range(LENGTHS[len(fleet)])]
        if points[-1] in TILES:
            ship = [TILES.index(point) for point in points]
            if not any(tile in other for other in fleet for tile in ship):
                fleet.append(ship)
    return fleet
