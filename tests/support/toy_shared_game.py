"""A game with seats and next to no rules. Each seat has a total, and a secret that ticks on."""

from tests.support.toy_games import Add, Crash, Rest, Tally, Win
from tickhold_server.games import (
    PUBLIC,
    Description,
    Dice,
    IllegalAction,
    Map,
    Mode,
    Offer,
    Result,
    SharedGame,
)
from tickhold_server.games.grid import map_view

_MAP = map_view(["...."])


class Club(SharedGame):
    """`rest` makes the game wait for a seat until it adds. `told` lists all that it was told."""

    description = Description(
        name="Club",
        about="Adds up numbers together.",
        modes=[Mode("open", "Open", "Open.", seats=(2, 4))],
        maps=[Map("hall", "Hall", "Flat.")],
        legend=Tally.description.legend,
        actions=[Add, Win, Rest, Crash],
        ticks_per_second=4,
    )

    def __init__(self, state):
        self.state = state

    @classmethod
    def start(cls, setup):
        seats = range(setup.seats)
        return cls(
            {
                "tick": 0,
                "totals": [0 for _ in seats],
                "secrets": [cls.secret(setup.seed, seat) for seat in seats],
                "statuses": ["playing" for _ in seats],
                "awaited": [],
                "told": [],
            }
        )

    @staticmethod
    def secret(seed, seat):
        return Dice.seeded(seed, str(seat)).bits()

    @classmethod
    def restore(cls, snapshot):
        return cls(snapshot)

    def snapshot(self):
        return self.state

    def tick(self):
        self.state["tick"] += 1
        return []

    def act(self, seat, action):
        state = self.state
        match action:
            case Add(amount) if amount <= 0:
                raise IllegalAction("Add something.")
            case Add(amount):
                state["totals"][seat] += amount
                state["secrets"][seat] += 1
                state["awaited"] = [each for each in state["awaited"] if each != seat]
                others = [PUBLIC, *(each for each in range(len(state["totals"])) if each != seat)]
                return [
                    {"kind": "secret", "text": f"Now {state['secrets'][seat]}.", "to": [seat]},
                    {"kind": "hint", "text": "A secret has changed.", "to": others},
                    {"kind": "added", "text": f"Added {amount}."},
                ]
            case Win():
                state["statuses"] = [
                    "won" if each == seat else "lost" for each in range(len(state["totals"]))
                ]
            case Rest():
                state["awaited"] = [*state["awaited"], seat]
            case Crash():
                state["statuses"][seat] = "won"
                raise RuntimeError("a bug in an action")
        return []

    def actions(self, seat):
        return [Offer({"do": "add", "amount": seat + 1}, "Add")]

    def _note(self, seat, what):
        self.state["told"] = [*self.state["told"][-19:], f"{seat} {what}"]
        return []

    def arrive(self, seat):
        return self._note(seat, "arrives")

    def leave(self, seat):
        return self._note(seat, "leaves")

    def resign(self, seat):
        self.state["statuses"][seat] = "lost"
        return self._note(seat, "resigns")

    def waiting_for(self):
        return self.state["awaited"]

    def public_view(self):
        return self._common_view()

    def _common_view(self):
        state = self.state
        return {
            "tick": state["tick"],
            "map": _MAP,
            "entities": {},
            "items": {},
            "stats": {},
            "goal": {},
            "totals": list(state["totals"]),
            "told": state["told"],
        }

    def view(self, seat):
        you = {"player": {"kind": "you", "x": seat, "y": 0}}
        stats = {"secret": self.state["secrets"][seat]}
        return self._common_view() | {"entities": you, "stats": stats}

    def summary(self):
        return f"Total {sum(self.state['totals'])}"

    def result(self, seat):
        if (status := self.state["statuses"][seat]) == "playing":
            return None
        return Result(status == "won", self.state["totals"][seat], f"Seat {seat} {status}.")
