"""What every registered game must do in its modes with seats, at every allowed number of them."""

import hashlib
from itertools import cycle, islice
from typing import NamedTuple

import pytest

from tests.server.games.test_contract import (
    check_events,
    check_offers,
    check_view,
    under_another_hash_seed,
)
from tests.support.games import complete, over_the_wire, restored, start
from tickhold_protocol import apply, diff, encode
from tickhold_server.games import PUBLIC, Dice, IllegalAction
from tickhold_server.games.registry import game_entry_points, read_action

STEPS = 180
FEWEST_RUNS = 3
# How likely each kind of call is, among those that the host could make.
WEIGHTS = {"tick": 120, "act": 60, "arrive": 20, "leave": 4, "time_out": 2, "resign": 2}
# A time-out or a resignation may end the run, so the first part of each has neither.
CALM_STEPS = 100


def shared_modes(game):
    return [mode for mode in game.description.modes if mode.seats]


@pytest.fixture(
    params=[point for point in game_entry_points() if shared_modes(point.load())],
    ids=lambda point: point.name,
)
def game(request):
    return request.param.load()


class Call(NamedTuple):
    method: str
    seat: int | None = None
    action: dict | None = None


class Match:
    """A shared run, and what the host knows beside it: who is present."""

    def __init__(self, game, run, seats, present=()):
        self.game, self.run, self.seats, self.present = game, run, seats, set(present)

    def restored(self):
        return Match(self.game, restored(self.run), self.seats, self.present)

    def results(self):
        return [self.run.result(seat) for seat in self.seats]

    def playing(self):
        return [seat for seat in self.seats if self.run.result(seat) is None]

    def able(self):
        return [seat for seat in self.playing() if seat in self.present]

    def views(self):
        return {PUBLIC: self.run.public_view()} | {seat: self.run.view(seat) for seat in self.seats}

    def shown(self):
        run = self.run
        return [self.views(), self.results(), sorted(run.waiting_for()), run.summary()]

    def can_tick(self):
        return self.game.description.ticks_per_second and self.present and not self.run.waiting()

    def make(self, call):
        method, seat, action = call
        if method == "tick":
            return self.run.tick()
        if method == "act":
            return self.run.act(seat, read_action(self.game, action))
        if method == "arrive":
            self.present.add(seat)
        elif method == "leave":
            self.present.remove(seat)
        return getattr(self.run, method)(seat)

    def random_call(self, dice, calm):
        playing = self.playing()
        offers = {seat: self.run.actions(seat) for seat in self.able()}
        seats_for = {
            "tick": [None] if self.can_tick() else [],
            "act": [seat for seat in offers if offers[seat]],
            "arrive": [seat for seat in playing if seat not in self.present],
            "leave": self.able(),
            "time_out": [] if calm else sorted(self.run.waiting_for()),
            "resign": [] if calm else playing,
        }
        method = dice.pick([m for m in WEIGHTS if seats_for[m] for _ in range(WEIGHTS[m])])
        seat = dice.pick(seats_for[method])
        action = complete(dice.pick(offers[seat]), dice) if method == "act" else None
        return Call(method, seat, action)

    def random_calls(self, dice):
        """Calls for the caller to make, until the run has ended or is long enough."""
        for step in range(STEPS):
            if self.playing():
                yield self.random_call(dice, calm=step < CALM_STEPS)


def fresh_matches(game):
    """Matches that between them use every mode with every number of seats, and every map."""
    sizes = [(m.id, n) for m in shared_modes(game) for n in range(m.seats[0], m.seats[1] + 1)]
    maps = game.description.maps
    pairs = islice(zip(cycle(sizes), cycle(maps)), max(len(sizes), len(maps), FEWEST_RUNS))
    for number, ((mode, seats), map) in enumerate(pairs):
        run = start(game, seed=f"run {number}", mode=mode, map=map.id, seats=seats)
        yield Match(game, run, range(seats)), Dice.seeded(str(number))


def moments(game):
    """Each state of random play, with the events that led to it."""
    for match, dice in fresh_matches(game):
        yield match, []
        for call in match.random_calls(dice):
            yield match, match.make(call)


def some_moments(game, every):
    """Fewer states, for checks that cost more, and only while the run goes on."""
    return (match for match, _ in islice(moments(game), 0, None, every) if match.playing())


def fingerprint(game):
    digest = hashlib.sha256()
    for match, events in moments(game):
        digest.update(encode([match.shown(), events]))
    return digest.hexdigest()


def test_the_same_calls_give_the_same_run_under_any_hash_seed(game):
    assert under_another_hash_seed(fingerprint, game) == fingerprint(game), "the runs differ"


def test_a_restored_run_continues_identically(game):
    for match, dice in fresh_matches(game):
        twin = match.restored()
        for call in match.random_calls(dice):
            assert twin.make(call) == match.make(call), "a restored run differs"
            twin = twin.restored()
            # The twin's views are built afresh, so this also proves the original's cached ones.
            assert twin.shown() == match.shown(), "a restored run differs"
            assert twin.run.waiting() == match.run.waiting()
        assert over_the_wire(twin.run.snapshot()) == over_the_wire(match.run.snapshot())


def test_a_snapshot_plus_patches_equals_each_view(game):
    mirrors, previous = {}, {}
    for match, _ in moments(game):
        assert previous == mirrors, "a view was changed after it was returned"
        for viewer, view in match.views().items():
            patch = over_the_wire(diff(previous.get(viewer, {}), view))
            mirrors[viewer], previous[viewer] = apply(mirrors.get(viewer, {}), patch), view


def test_every_view_can_be_drawn_from_the_legend(game):
    for match, _ in islice(moments(game), 0, None, 5):
        for viewer, view in match.views().items():
            check_view(view, game.description.legend)
            assert "waiting_for" not in view
            assert viewer == PUBLIC or "player" in view["entities"], "a seat has no `player`"
            assert {e.get("seat", 0) for e in view["entities"].values()} <= set(match.seats)


def test_events_go_to_seats_or_the_public(game):
    for match, events in moments(game):
        check_events(events)
        named = {viewer for event in events for viewer in event.get("to", ())}
        assert named <= {PUBLIC, *match.seats}, "an event is for a seat that does not exist"


def test_every_offer_is_accepted(game):
    dice = Dice.seeded("targets")
    for match in some_moments(game, every=23):
        for seat in match.able():
            offers = match.run.actions(seat)
            check_offers(offers)
            for offer in offers:
                match.restored().make(Call("act", seat, complete(offer, dice)))


def test_a_seats_refused_action_changes_nothing(game):
    dice = Dice.seeded("refusals")
    once_legal, refusals = [], 0
    for match in some_moments(game, every=7):
        once_legal += [complete(o, dice) for seat in match.able() for o in match.run.actions(seat)]
        for seat in match.able() * 2 if once_legal else ():
            copy = match.restored()
            before = encode([copy.run.snapshot(), copy.shown()])
            try:
                copy.make(Call("act", seat, dice.pick(once_legal)))
            except IllegalAction:
                refusals += 1
                after = encode([copy.run.snapshot(), copy.shown()])
                assert after == before, "a refused action changed the run"
    assert refusals


def test_a_result_stays(game):
    for match, dice in fresh_matches(game):
        results = {}
        for call in match.random_calls(dice):
            match.make(call)
            now = {seat: result for seat, result in enumerate(match.results()) if result}
            assert {seat: now.get(seat) for seat in results} == results, "a result changed"
            assert not any(result.won and result.draw for result in now.values())
            results = now


def test_a_run_is_never_stuck(game):
    for match, _ in moments(game):
        awaited = set(match.run.waiting_for())
        assert awaited <= set(match.playing()), "it waits for a seat that has ended"
        if able := match.able():
            assert awaited or match.can_tick() or any(map(match.run.actions, able)), "it is stuck"


def test_a_time_out_moves_the_run_on(game):
    for match in some_moments(game, every=11):
        for seat in match.run.waiting_for():
            copy = match.restored()
            before = encode(copy.run.snapshot())
            copy.make(Call("time_out", seat))
            assert encode(copy.run.snapshot()) != before, "a time-out did nothing"


def test_the_last_to_leave_does_not_decide_the_run(game):
    for match in some_moments(game, every=11):
        copy = match.restored()
        while able := copy.able():
            before = copy.results()
            copy.make(Call("leave", able[0]))
            assert len(able) > 1 or copy.results() == before, "the last to leave decided the run"


def test_resigning_loses_and_the_run_ends_when_all_have(game):
    dice = Dice.seeded("resignations")
    for match in some_moments(game, every=11):
        copy = match.restored()
        while playing := copy.playing():
            seat, before = dice.pick(playing), copy.results()
            check_events(copy.make(Call("resign", seat)))
            after = copy.results()
            assert getattr(after[seat], "won", None) is False, "a seat resigned and has not lost"
            assert all(old in (None, new) for old, new in zip(before, after, strict=True))
        assert copy.restored().shown() == copy.shown()
