"""Each check of `test_seats` passes on a sound toy game, and fails on one that breaks its rule."""

import pytest

from tests.server.games import test_seats as suite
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
        legend=Legend(tiles={".": look("Dot", "", ".", "grey")}, kinds={"you": {}}),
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


class LeavesOutThePlayer(Counting):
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


class WaitsForTheResigned(Counting):
    def waiting_for(self):
        return [0, 1]


class IgnoresTimeOuts(Counting):
    def time_out(self, seat):
        return []


class ResignsWhoeverLeaves(Counting):
    def leave(self, seat):
        return self.resign(seat)


class KeepsTheLastSeat(Counting):
    def resign(self, seat):
        return super().resign(seat) if len(self.queue) > 1 else []


BROKEN = {
    HashesAString: (suite.test_the_same_calls_give_the_same_run_under_any_hash_seed, "differ"),
    ForgetsTheCount: (suite.test_a_restored_run_continues_identically, "restored run differs"),
    ReusesItsPublicView: (suite.test_a_snapshot_plus_patches_equals_each_view, "was changed"),
    ShowsThePublicAnUnknownKind: (suite.test_every_view_can_be_drawn_from_the_legend, "no look"),
    LeavesOutThePlayer: (suite.test_every_view_can_be_drawn_from_the_legend, "no `player`"),
    TellsASeatTooMany: (suite.test_events_go_to_seats_or_the_public, "does not exist"),
    OffersOutOfTurn: (suite.test_every_offer_is_accepted, "Wait"),
    CountsRefusals: (suite.test_a_seats_refused_action_changes_nothing, "refused action changed"),
    ScoresAfterTheEnd: (suite.test_a_result_stays, "result changed"),
    HidesWhomItWaitsFor: (suite.test_a_run_is_never_stuck, "is stuck"),
    WaitsForTheResigned: (suite.test_a_run_is_never_stuck, "has ended"),
    IgnoresTimeOuts: (suite.test_a_time_out_moves_the_run_on, "did nothing"),
    ResignsWhoeverLeaves: (suite.test_the_last_to_leave_does_not_decide_the_run, "decided"),
    KeepsTheLastSeat: (suite.test_resigning_loses_and_the_run_ends_when_all_have, "has not lost"),
}


@pytest.mark.parametrize("name", [name for name in vars(suite) if name.startswith("test_")])
def test_a_sound_game_passes(name):
    getattr(suite, name)(Counting)


@pytest.mark.parametrize("game", BROKEN, ids=lambda game: game.__name__)
def test_a_broken_game_fails(game):
    check, complaint = BROKEN[game]
    with pytest.raises((AssertionError, IllegalAction), match=complaint):
        check(game)
