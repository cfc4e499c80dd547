"""Two games with next to no rules, so that tests of the host say only what they mean to."""

from msgspec.structs import replace

from tickhold_server.games import (
    Action,
    BadMap,
    Description,
    Dice,
    Game,
    IllegalAction,
    Legend,
    Map,
    Mode,
    Offer,
    Options,
    Result,
    look,
)
from tickhold_server.games.grid import map_view


class Add(Action):
    amount: int


class Win(Action):
    pass


class Rest(Action):
    """Makes the game wait, or go on."""


class Crash(Action):
    after_ticks: int = 0


class TallyOptions(Options):
    hat: str = "none"
    head_start: int = 0


class Tally(Game):
    description = Description(
        name="Tally",
        about="Adds up numbers.",
        modes=[Mode("easy", "Easy", "Easy."), Mode("hard", "Hard", "Hard.", needs_win="easy")],
        maps=[Map("field", "Field", "Flat.", "field"), Map("hill", "Hill", "Steep.", "hill")],
        legend=Legend(
            tiles={".": look("Ground", "Ground.", ".", "grey")},
            kinds={"you": look("You", "You.", "@", "white")},
        ),
        actions=[Add, Win, Rest, Crash],
        options=TallyOptions,
        ranked_options=["hat"],
        ticks_per_second=4,
        map_words=["tally"],
    )

    def __init__(self, state):
        self.state = state

    @classmethod
    def start(cls, setup):
        if "broken" in setup.map.text:
            raise BadMap("Line 1: it is broken.")
        run = cls(
            {
                "tick": 0,
                "total": setup.options.head_start,
                "roll": 0,
                "dice": Dice.seeded(setup.seed).save(),
                "resting": False,
                "fuse": -1,
                "status": "playing",
            }
        )
        run.warnings = ["It is odd."] if "odd" in setup.map.text else []
        return run

    @classmethod
    def restore(cls, snapshot):
        return cls(snapshot)

    def snapshot(self):
        return self.state

    def tick(self):
        state = self.state
        state["tick"] += 1
        state["fuse"] -= 1
        if state["fuse"] == 0:
            raise RuntimeError("a bug in a tick")
        dice = Dice.restore(state["dice"])
        state["roll"], state["dice"] = dice.bits(), dice.save()
        return []

    def waiting(self):
        return self.state["resting"]

    def act(self, action):
        match action:
            case Add(amount) if amount <= 0:
                raise IllegalAction("Add something.")
            case Add(amount):
                self.state["total"] += amount
                return [{"kind": "added", "text": f"Added {amount}."}]
            case Win():
                self.state["status"] = "won"
            case Rest():
                self.state["resting"] ^= True
            case Crash(0):
                self.state["total"] = -1
                raise RuntimeError("a bug in an action")
            case Crash(ticks):
                self.state["fuse"] = ticks
        return []

    def actions(self):
        return [Offer({"do": "add", "amount": 1}, "Add one", "a"), Offer({"do": "win"}, "Win")]

    def view(self):
        return {
            "tick": self.state["tick"],
            "map": map_view(["."]),
            "entities": {"player": {"kind": "you", "x": 0, "y": 0}},
            "items": {},
            "stats": {"total": self.state["total"], "roll": self.state["roll"]},
            "goal": {},
        }

    def summary(self):
        return f"Total {self.state['total']}"

    def result(self):
        status = self.state["status"]
        return (
            None if status == "playing" else Result(status == "won", self.state["total"], "Over.")
        )

    def abandon(self):
        self.state["status"] = "lost"


class Abacus(Tally):
    """Tally, turn by turn and without map files."""

    description = replace(Tally.description, name="Abacus", ticks_per_second=None, map_words=())


def variant(game, methods=None, **description):
    """A later release of a game."""
    members = {"description": replace(game.description, **description), **(methods or {})}
    return type(game.__name__, (game,), members)
