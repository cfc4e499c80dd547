"""Maps drawn in ASCII, and a terse way to play them."""

import json
from contextlib import contextmanager
from textwrap import dedent

import pytest

from tests.support.games import act, restored, start
from tickhold_protocol import encode
from tickhold_server.games import IllegalAction
from tickhold_server.games.dungeon import Dungeon
from tickhold_server.games.dungeon.legend import KINDS

GLYPHS = {look["glyph"]: kind for kind, look in KINDS.items()} | {"#": "wall"}
# `0` is a boulder on a switch, and `B` a placed bomb.
GLYPHS |= {
    "k": {"type": "key", "key": 1},
    "+": {"type": "door", "key": 1},
    "0": ["switch", "boulder"],
    "B": {"type": "bomb", "logic": "or"},
}
DIRECTIONS = {"U": "up", "D": "down", "L": "left", "R": "right"}


def entities(picture, marks):
    """Glyphs are the legend's. `marks` gives others: a type, an entry, or a list for one tile."""
    found = []
    for y, row in enumerate(dedent(picture).strip("\n").splitlines()):
        for x, glyph in enumerate(row):
            mark = [] if glyph in ". " else marks.get(glyph) or GLYPHS[glyph]
            for each in mark if isinstance(mark, list) else [mark]:
                fields = {"type": each} if isinstance(each, str) else each
                found.append({"type": fields["type"], "x": x, "y": y, **fields})
    return found


def map_text(picture, marks=None, goal=None):
    return json.dumps({"entities": entities(picture, marks or {}), "goal-condition": goal})


class Play:
    """A run, seen only through its view."""

    def __init__(self, run):
        self.run = run
        self.events = []

    def do(self, do, **fields):
        self.events += act(self.run, do, **fields)
        return self

    def go(self, moves):
        """U, D, L and R move, and a full stop waits."""
        for move in moves.replace(" ", ""):
            self.do("wait") if move == "." else self.do("move", dir=DIRECTIONS[move])
        return self

    def wait(self, ticks):
        return self.go("." * ticks)

    def use(self, kind):
        return self.do("use", item=self.item(kind)["id"])

    def build(self, kind):
        return self.do("build", kind=kind)

    def interact(self, kind, **fields):
        return self.do("interact", entity=self.one(kind)["id"], **fields)

    def rewind(self, ticks):
        return self.do("rewind", ticks=ticks)

    def reloaded(self):
        return Play(restored(self.run))

    @property
    def view(self):
        return self.run.view()

    @property
    def hp(self):
        return self.view["stats"]["hp"]

    @property
    def at(self):
        return self.where("player")[0]

    @property
    def items(self):
        items = [{"id": name, **item} for name, item in self.view["items"].items()]
        return sorted(items, key=lambda item: item["order"])

    @property
    def bag(self):
        return [item["kind"] for item in self.items]

    @property
    def won(self):
        return bool(self.run.result() and self.run.result().won)

    def item(self, kind):
        return next(item for item in self.items if item["kind"] == kind)

    def all(self, kind):
        found = self.view["entities"].items()
        chosen = [{"id": name, **each} for name, each in found if each["kind"] == kind]
        return sorted(chosen, key=lambda each: (len(each["id"]), each["id"]))

    def one(self, kind):
        """The oldest of a kind."""
        return self.all(kind)[0]

    def where(self, kind):
        return [(each["x"], each["y"]) for each in self.all(kind)]

    def track(self, kind, moves):
        """Where the oldest of a kind is after each move."""
        return [self.go(move).where(kind)[0] for move in moves]

    def tile(self, x, y):
        grid = self.view["map"]
        return grid["rows"][str(y)][x - grid["left"]]

    def offered(self):
        return {offer.key: offer.label for offer in self.run.actions() if offer.key}

    def told(self, kind):
        return [event for event in self.events if event["kind"] == kind]


def drawn(picture, marks=None, *, goal=None, bag="", **setup):
    """Start on a drawn map, with x and y counted from its top left. `bag` lists kinds held."""
    run = start(Dungeon, map_text=map_text(picture, marks, goal), **setup)
    for kind in bag.split():
        run.world.give(kind, key=1 if kind == "key" else None)
    return Play(run)


@contextmanager
def refused(play, message):
    """Expect an action to be refused with these words, and to change nothing."""
    before = encode([play.run.snapshot(), play.view])
    with pytest.raises(IllegalAction, match=message):
        yield
    assert encode([play.run.snapshot(), play.view]) == before
