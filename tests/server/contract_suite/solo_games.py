"""Sound games for one player, and one that breaks each rule."""

import random

from msgspec.structs import replace

from tickhold_server.games import (
    Action,
    BadOptions,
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

WIDTH = 5


class Flip(Action):
    x: int
    y: int


class Rest(Action):
    pass


class Coins(Game):
    """It has no avatar, and accepts every action."""

    description = Description(
        name="Coins",
        about="Flip coins for ever.",
        modes=[Mode("plain", "Plain", "")],
        maps=[Map("row", "Row", "")],
        actions=[Flip, Rest],
        legend=Legend(tiles={side: look(side, "", side, "grey") for side in "HT"}, kinds={}),
    )

    def __init__(self, coins, flips=0, gave_up=False):
        self.coins, self.flips, self.gave_up = coins, flips, gave_up

    @classmethod
    def start(cls, setup):
        return cls(["T"] * WIDTH)

    def snapshot(self):
        return {"coins": self.coins, "flips": self.flips, "gave_up": self.gave_up}

    @classmethod
    def restore(cls, snapshot):
        return cls(**snapshot)

    def act(self, action):
        if isinstance(action, Flip):
            self.flip(action.x % WIDTH)
            self.flips += 1
        return []

    def flip(self, x):
        self.coins[x] = "H" if self.coins[x] == "T" else "T"

    def actions(self):
        targets = [(x, 0) for x in range(WIDTH)]
        return [Offer({"do": "flip"}, "Flip", "f", targets), Offer({"do": "rest"}, "Rest", "r")]

    def view(self):
        grid = {
            "left": 0,
            "top": 0,
            "width": WIDTH,
            "height": 1,
            "rows": {"0": "".join(self.coins)},
        }
        return {
            "tick": self.flips,
            "map": grid,
            "entities": {},
            "items": {},
            "stats": {},
            "goal": {},
        }

    def summary(self):
        return "Flipping"

    def result(self):
        return Result(False, self.flips, "Enough.") if self.gave_up else None

    def abandon(self):
        self.gave_up = True


class HasUndo(Coins):
    description = replace(Coins.description, undo=True)

    def actions(self):
        return super().actions() if self.flips < 9 else []


class PrintsAndPairsModesWithMaps(Coins):
    description = replace(Coins.description, maps=[Map("closed", "", ""), Map("row", "", "")])

    @classmethod
    def start(cls, setup):
        print("Starting")
        if setup.map.id == "closed":
            raise BadOptions("Not in this mode.")
        return super().start(setup)


class ShowsItsOwnList(Coins):
    def view(self):
        return super().view() | {"coins": self.coins}


class ChangesAViewOnlyLate(Coins):
    def view(self):
        return super().view() | {"coins": self.coins if self.flips > 11 else []}


class TakesTurnsWithTwoViews(Coins):
    def view(self):
        view = vars(self).setdefault("views", [{}, {}])[self.flips % 2]
        view.update(super().view())
        return view


class IteratesOverASet(Coins):
    def summary(self):
        return " ".join({"heads", "tails"}) if self.flips > 2 else ""


class UsesRandom(Coins):
    def flip(self, x):
        super().flip(random.randrange(WIDTH))


class ForgetsItsDice(Coins):
    def flip(self, x):
        super().flip(vars(self).setdefault("dice", Dice.seeded("")).below(WIDTH))


class ForgetsWhatItOffers(Coins):
    def flip(self, x):
        super().flip(x)
        self.is_tired = True

    def actions(self):
        return super().actions()[: 1 + hasattr(self, "is_tired")]


class FlipsWhenAsked(Coins):
    def actions(self):
        self.flips += 1
        return super().actions()


class TrustsTheClient(Coins):
    def act(self, action):
        if isinstance(action, Flip):
            self.flip(action.x)
        return []


class RefusesATarget(Coins):
    def flip(self, x):
        if x == 3:
            raise IllegalAction("Not that one.")
        super().flip(x)


class ShowsAnEdge(Coins):
    def flip(self, x):
        self.coins[x] = "|"


class ShowsNone(Coins):
    def view(self):
        return super().view() | {"stats": {"best": None if self.flips else 0}}


class SharesAKey(Coins):
    def actions(self):
        return [replace(offer, key="f") for offer in super().actions()]


class RunsOut(Coins):
    def actions(self):
        return super().actions() if self.flips < 3 else []


class UndoesHalf(HasUndo):
    def undone(self, change):
        earlier = super().undone(change)
        earlier.flips = self.flips
        return earlier


class NeverGivesUp(Coins):
    def abandon(self):
        pass


class Warns(Coins):
    warnings = ("The map is odd.",)


class NeverStarts(PrintsAndPairsModesWithMaps):
    description = replace(Coins.description, maps=[Map("closed", "", "")])


class Stake(Options):
    coins: int


class NeedsAnOption(Coins):
    description = replace(Coins.description, options=Stake)


class IsInterrupted(Coins):
    """As by Ctrl-C."""

    def flip(self, x):
        raise KeyboardInterrupt


class HasNoModes(Coins):
    description = replace(Coins.description, modes=[])
