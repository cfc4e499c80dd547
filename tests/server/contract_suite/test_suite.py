"""The suite passes sound games, and names the rule that a broken one breaks in few calls."""

import pytest

from tests.server.contract_suite import shared_games as shared
from tests.server.contract_suite import solo_games as solo
from tickhold_server.contract_suite.reading import difference
from tickhold_server.contract_suite.rules import Rule
from tickhold_server.contract_suite.suite import check_game
from tickhold_server.contract_suite.trials import BrokenRule

SOUND = [
    solo.Coins,
    solo.HasUndo,
    solo.PrintsAndPairsModesWithMaps,
    shared.Counting,
    shared.HasNoAvatar,
]
# The rule, some words of the detail, and the most calls that it may take to show.
BROKEN = {
    solo.ShowsItsOwnList: (Rule.VIEWS_STAY, 'was "T" and is now "H"', 1),
    solo.ChangesAViewOnlyLate: (Rule.VIEWS_STAY, "view() > coins", 13),
    solo.TakesTurnsWithTwoViews: (Rule.VIEWS_STAY, "view() > tick", 2),
    solo.IteratesOverASet: (Rule.REPEATS, '"tails heads"', 3),
    solo.UsesRandom: (Rule.RESTORES, "view() > map", 60),
    solo.ForgetsItsDice: (Rule.RESTORES, "view() > map", 5),
    solo.ForgetsWhatItOffers: (Rule.RESTORES, "actions() > 1", 1),
    solo.FlipsWhenAsked: (Rule.READING, "snapshot() > flips was 0 and is now 1", 0),
    solo.TrustsTheClient: (Rule.HOST_CHECKS, "act(): It raised IndexError", 1),
    solo.RefusesATarget: (Rule.OFFERS, "Not that one.", 1),
    solo.ShowsAnEdge: (Rule.DRAWABLE, "the tile '|'", 1),
    solo.ShowsNone: (Rule.HOST_CHECKS, "view() > stats > best", 1),
    solo.SharesAKey: (Rule.DRAWABLE, "2 offers have the key 'f'", 0),
    solo.RunsOut: (Rule.NEVER_STUCK, "`actions()` is empty", 3),
    solo.UndoesHalf: (Rule.UNDO, "view() > tick was 0 and is now 1", 2),
    solo.NeverGivesUp: (Rule.HOST_CHECKS, "It must end the run", 1),
    solo.Warns: (Rule.STARTS, "The map is odd.", 0),
    solo.NeverStarts: (Rule.STARTS, "Not in this mode.", 0),
    solo.NeedsAnOption: (Rule.STARTS, "required field `coins`", 0),
    solo.HasNoModes: (Rule.HOST_CHECKS, "There must be a mode", 0),
    shared.HashesAString: (Rule.REPEATS, "summary()", 0),
    shared.ForgetsTheCount: (Rule.RESTORES, "tick is 1 in the original and 0 after", 2),
    shared.ReusesItsPublicView: (Rule.VIEWS_STAY, "public_view() > tick", 2),
    shared.ShowsThePublicAnUnknownKind: (Rule.DRAWABLE, "In public_view(), the kind 'ghost'", 0),
    shared.TellsASeatTooMany: (Rule.DRAWABLE, "a seat that does not exist", 1),
    shared.OffersOutOfTurn: (Rule.OFFERS, "Wait.", 2),
    shared.CountsRefusals: (Rule.REFUSALS, "snapshot() > count", 3),
    shared.ScoresAfterTheEnd: (Rule.RESULTS_STAY, "score", 3),
    shared.HidesWhomItWaitsFor: (Rule.NEVER_STUCK, "names no seat", 2),
    shared.OffersNothing: (Rule.NEVER_STUCK, "`actions()` is empty", 4),
    shared.WinsADraw: (Rule.DRAWS, "draw=True", 2),
    shared.RewardsResigning: (Rule.GIVING_UP, "a win", 1),
    shared.IgnoresTimeOuts: (Rule.TIME_OUTS, "nothing", 3),
    shared.ResignsWhoeverLeaves: (Rule.LAST_TO_LEAVE, "result()", 2),
    shared.KeepsTheLastSeat: (Rule.HOST_CHECKS, "It must give the seat a result", 2),
}


def check(game):
    return check_game(f"{game.__module__}:{game.__name__}", runs=3, steps=60)


@pytest.mark.parametrize("game", SOUND, ids=lambda game: game.__name__)
def test_a_sound_game_passes(game):
    assert check(game).runs == 3


@pytest.mark.parametrize("game", BROKEN, ids=lambda game: game.__name__)
def test_a_broken_game_is_told_its_rule_and_the_few_calls_that_show_it(game):
    rule, words, most_calls = BROKEN[game]
    with pytest.raises(BrokenRule) as caught:
        check(game)
    broken = caught.value
    assert broken.rule == rule, broken
    assert words in broken.detail
    assert len(broken.trial.calls if broken.trial else ()) <= most_calls


def test_ctrl_c_is_no_broken_rule():
    with pytest.raises(KeyboardInterrupt):
        check(solo.IsInterrupted)


def test_no_module_is_taken_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert check(solo.Coins).runs == 3


def test_each_rule_has_a_game_that_breaks_it():
    assert {rule for rule, _, _ in BROKEN.values()} == set(Rule)


def test_values_that_look_alike_are_told_apart():
    told = difference({"a": ["x y"]}, {"a": ["x\N{NO-BREAK SPACE}y"]}, "was {}, is {}")
    assert told == r'a > 0 was "x y", is "x\u00a0y".'
