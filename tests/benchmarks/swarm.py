"""The workload that other game servers are measured with, as a game.

Thirty entities on a 64 x 64 grid. Each step moves six of them diagonally, and every tenth step
changes one of six stats.
"""

from tickhold_server.games import Action, Description, Game, Legend, Map, Mode, Offer, Result, look
from tickhold_server.games.grid import map_view

KINDS = ["ant", "bee", "moth", "wasp", "fly"]
SIDE = 64
IDS = [f"e{number}" for number in range(30)]
MOVES = [(5 * k, 1 if k & 1 else -1, 1 if k & 2 else -1) for k in range(6)]
FIXED = {"map": map_view(["." * SIDE] * SIDE), "items": {}, "goal": {}}


class Nudge(Action):
    pass


class Swarm(Game):
    description = Description(
        name="Swarm",
        about="A benchmark.",
        modes=[Mode("standard", "Standard", "")],
        maps=[Map("field", "Field", "")],
        legend=Legend(
            tiles={".": look("Field", "", ".", "grey")},
            kinds={kind: look(kind, "", kind[0], "white") for kind in KINDS},
        ),
        actions=[Nudge],
        ticks_per_second=10,
    )

    def __init__(self, ticks, entities, stats, over):
        self.ticks, self.entities, self.stats, self.over = ticks, entities, stats, over

    @classmethod
    def start(cls, setup):
        entities = {
            name: {"kind": KINDS[n % 5], "x": 7 * n % SIDE, "y": 13 * n % SIDE, "hp": 10 + n}
            for n, name in enumerate(IDS)
        }
        stats = {"hp": 100, "mana": 50, "xp": 0, "gold": 0, "level": 1, "nudges": 0}
        return cls(0, entities, stats, False)

    @classmethod
    def restore(cls, snapshot):
        return cls(**snapshot)

    def snapshot(self):
        return vars(self)

    def tick(self):
        self.ticks += 1
        entities = self.entities = self.entities.copy()
        first = 7 * self.ticks
        for offset, dx, dy in MOVES:
            name = IDS[(first + offset) % 30]
            entity = entities[name] = entities[name].copy()
            entity["x"] = (entity["x"] + dx) % SIDE
            entity["y"] = (entity["y"] + dy) % SIDE
        if self.ticks % 10 == 0:
            self.stats = self.stats | {"xp": self.stats["xp"] + 1}
        return []

    def act(self, action):
        self.stats = self.stats | {"nudges": self.stats["nudges"] + 1}
        return []

    def actions(self):
        return [Offer({"do": "nudge"}, "Nudge")]

    def view(self):
        return {"tick": self.ticks, "entities": self.entities, "stats": self.stats, **FIXED}

    def summary(self):
        return f"{self.ticks} steps"

    def result(self):
        return Result(False, 0, "Abandoned.") if self.over else None

    def abandon(self):
        self.over = True
