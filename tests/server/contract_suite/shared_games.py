"""A sound game with seats, and one that breaks each rule."""

from tickhold_server.games import (
    Action,
    Description,
    IllegalAction,
    Legend,
    Map,
    Mode,
    Offer,
    Result,
    SharedGame,
    look,
)


class Count(Action, frozen=True):
    pass


class Counting(SharedGame):
    """The seats count in turn, for ever."""

    description = Description(
        name="Counting",
        about="Count.",
        modes=[Mode("round", "Round", "In turn.", seats=(2, 4))],
        maps=[Map("dot", "Dot", "One tile.")],
        actions=[Count],
        legend=Legend(
            tiles={".": look("Dot", "", ".", "grey")}, kinds={"you": look("You", "", "@", "white")}
        ),
    )

    def __init__(self, queue, count=0):
        self.queue, self.count = queue, count

    @classmethod
    def start(cls, setup):
        return cls(list(range(setup.seats)))

    def snapshot(self):
        return {"queue": self.queue, "count": self.count}

    @classmethod
    def restore(cls, snapshot):
        return cls(**snapshot)

    def act(self, seat, action):
        if seat != self.queue[0]:
            raise IllegalAction("Wait.")
        self.queue, self.count = [*self.queue[1:], seat], self.count + 1
        return [{"kind": "count", "text": "One more.", "to": [seat]}]

    def actions(self, seat):
        return [Offer({"do": "count"}, "Count")] if seat == self.queue[0] else []

    def view(self, seat):
        return super().public_view() | {
            "tick": self.count,
            "entities": {"player": {"kind": "you", "x": 0, "y": 0}},
        }

    def waiting_for(self):
        return self.queue[:1]

    def resign(self, seat):
        self.queue = [other for other in self.queue if other != seat]
        return []

    def result(self, seat):
        return None if seat in self.queue else Result(False, 0, "Resigned.")

    def summary(self):
        return "Counting"


class HashesAString(Counting):
    def summary(self):
        return str(hash("count"))


class ForgetsTheCount(Counting):
    def snapshot(self):
        return {"queue": self.queue}


class ReusesItsPublicView(Counting):
    def public_view(self):
        view = vars(self).setdefault("public", dict(super().public_view()))
        view["tick"] = self.count
        return view


class ShowsThePublicAnUnknownKind(Counting):
    def public_view(self):
        return super().public_view() | {"entities": {"1": {"kind": "ghost", "x": 0, "y": 0}}}


class HasNoAvatar(Counting):
    def view(self, seat):
        return self.public_view()


class TellsASeatTooMany(Counting):
    def arrive(self, seat):
        return [{"kind": "arrive", "text": "Your neighbour is here.", "to": [seat + 1]}]


class OffersOutOfTurn(Counting):
    def actions(self, seat):
        return super().actions(self.queue[0])


class CountsRefusals(Counting):
    def act(self, seat, action):
        self.count += 1
        return super().act(seat, action)


class ScoresAfterTheEnd(Counting):
    def result(self, seat):
        return super().result(seat) and Result(False, self.count, "Resigned.")


class HidesWhomItWaitsFor(Counting):
    def waiting_for(self):
        return []


class OffersNothing(Counting):
    def actions(self, seat):
        return [] if self.count == 2 else super().actions(seat)


class WinsADraw(Counting):
    def result(self, seat):
        return Result(True, 0, "Both.", draw=True) if self.count else super().result(seat)


class RewardsResigning(Counting):
    def result(self, seat):
        return super().result(seat) and Result(True, 0, "Resigned.")


class IgnoresTimeOuts(Counting):
    def time_out(self, seat):
        return []


class ResignsWhoeverLeaves(Counting):
    def leave(self, seat):
        return self.resign(seat)


class KeepsTheLastSeat(Counting):
    def resign(self, seat):
        return super().resign(seat) if len(self.queue) > 1 else []
