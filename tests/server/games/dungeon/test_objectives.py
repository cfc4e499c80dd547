import pytest

from tests.server.games.dungeon.drawing import drawn

pytestmark = pytest.mark.usefixtures("quiet")


def both(*goals):
    return {"goal": "AND", "subgoals": list(goals)}


def test_the_exit_must_come_last():
    play = drawn("@>$", goal=both("exit", "treasure"))
    assert [play.go(move).won for move in "RRL"] == [False, False, True]
    assert play.run.result().score == 9997


def test_or_needs_only_one():
    assert drawn("@$>", goal={"goal": "OR", "subgoals": ["exit", "treasure"]}).go("R").won


def test_goals_never_latch():
    play = drawn("@O_.\n..>", goal=both("boulders", "exit"))
    assert play.go("R").view["goal"]["0.0"] == {
        "kind": "boulders",
        "text": "Press every switch",
        "met": True,
        "have": 1,
        "need": 1,
    }
    assert not play.go("RD").won


def test_enemies_counts_spawners_but_not_allies_and_is_checked_after_any_action():
    play = drawn("M@T", goal="enemies", bag="sword treasure").interact("mercenary")
    assert not play.won
    assert play.interact("zombie_toast_spawner").won


@pytest.mark.parametrize("goal", ["enemies", "boulders", "treasure"])
def test_a_goal_with_nothing_to_do_is_met_but_not_before_the_first_action(goal):
    play = drawn("@", goal=goal)
    assert (play.won, play.go(".").won) == (False, True)


def test_exit_without_an_exit_and_free_play_are_never_won():
    assert not drawn("@", goal="exit").go("R.").won
    play = drawn("@>").go("R")
    assert (play.won, play.view["goal"]) == (False, {})


def test_death_beats_a_win():
    result = drawn("@z", {"z": ["exit", "zombie"]}, goal="exit").go("R").run.result()
    assert (result.won, result.score) == (False, 0)


def test_a_win_scores_at_least_one():
    assert drawn("@>", goal="exit").wait(10_000).go("R").run.result().score == 1
