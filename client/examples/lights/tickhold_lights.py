"""Lights: each press flips a cross of lamps. Put them all out."""

from typing import Literal, Self

from tickhold_protocol import View
from tickhold_server.games import (
    Action,
    Description,
    Dice,
    Event,
    Game,
    IllegalAction,
    Legend,
    Map,
    Mode,
    Offer,
    Result,
    Setup,
    Snapshot,
    look,
)

SIDE = 4
TILES = [(x, y) for y in range(SIDE) for x in range(SIDE)]
STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Move(Action, frozen=True):
    dir: Literal["up", "down", "left", "right"]


class Press(Action, frozen=True):
    pass


class Lights(Game):
    description = Description(
        name="Lights",
        about="Put out every lamp.",
        modes=[Mode("normal", "Normal", "Three presses are enough.")],
        maps=[Map("square", "Square", "Sixteen lamps.")],
        actions=[Move, Press],
        legend=Legend(
            tiles={
                "*": look("Lit lamp", "Put it out.", "*", "bright_yellow"),
                ".": look("Dark lamp", "Leave it so.", ".", "grey"),
            },
            kinds={"hand": look("Hand", "You.", "@", "bright_white", layer=1)},
            stats=[{"key": "lit", "label": "Lit"}, {"key": "here", "label": "This lamp"}],
            help=["A press flips the lamp under your hand and the four beside it."],
        ),
    )

    def __init__(self, lit: list[bool], x: int, y: int, turns: int, gave_up: bool) -> None:
        self.lit, self.x, self.y, self.turns, self.gave_up = list(lit), x, y, turns, gave_up

    @classmethod
    def start(cls, setup: Setup) -> Self:
        game = cls([False] * len(TILES), x=0, y=0, turns=0, gave_up=False)
        # Pressing a dark board makes a puzzle that the same presses solve.
        tiles = TILES.copy()
        Dice.seeded(setup.seed).shuffle(tiles)
        for x, y in tiles[:3]:
            game._flip(x, y)
        return game

    def snapshot(self) -> Snapshot:
        return dict(vars(self))

    @classmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        return cls(**snapshot)

    def act(self, action: Move | Press) -> list[Event]:
        events = []
        if isinstance(action, Press):
            self._flip(self.x, self.y)
            events.append({"kind": "press", "text": f"Click. {sum(self.lit)} lamps are lit."})
        elif self._towards(action.dir) in TILES:
            self.x, self.y = self._towards(action.dir)
        else:
            raise IllegalAction("That is the edge of the board.")
        self.turns += 1
        return events

    def actions(self) -> list[Offer]:
        ways = [way for way in STEPS if self._towards(way) in TILES]
        moves = [Offer({"do": "move", "dir": way}, f"Move {way}", key=way) for way in ways]
        return [*moves, Offer({"do": "press"}, "Press", key="space")]

    def view(self) -> View:
        lamps = "".join("*" if lit else "." for lit in self.lit)
        rows = {str(y): lamps[y * SIDE : (y + 1) * SIDE] for y in range(SIDE)}
        here = "lit" if self.lit[TILES.index((self.x, self.y))] else "dark"
        return {
            "tick": self.turns,
            "map": {"left": 0, "top": 0, "width": SIDE, "height": SIDE, "rows": rows},
            "entities": {"player": {"kind": "hand", "x": self.x, "y": self.y}},
            "items": {},
            "stats": {"lit": sum(self.lit), "here": here},
            "goal": {"0": {"text": "Put out every lamp", "met": not any(self.lit)}},
        }

    def summary(self) -> str:
        return f"{sum(self.lit)} lamps lit"

    def result(self) -> Result | None:
        if self.gave_up:
            return Result(won=False, score=0, summary="You left the lights on.")
        if not any(self.lit):
            return Result(won=True, score=max(100 - self.turns, 1), summary="All is dark.")
        return None

    def abandon(self) -> None:
        self.gave_up = True

    def _towards(self, way: str) -> tuple[int, int]:
        return self.x + STEPS[way][0], self.y + STEPS[way][1]

    def _flip(self, x: int, y: int) -> None:
        self.lit = [
            lit != (abs(x - lamp_x) + abs(y - lamp_y) <= 1)
            for lit, (lamp_x, lamp_y) in zip(self.lit, TILES, strict=True)
        ]
