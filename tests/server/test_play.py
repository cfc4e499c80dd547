"""Playing in process gives what a server gives."""

import pytest

from tests.docs.blocks import block
from tests.server.contract_suite.solo_games import IsInterrupted, ShowsNone
from tests.support.toy_games import Tally
from tests.support.toy_shared_game import Club
from tickhold_protocol import RequestError
from tickhold_server.games import PUBLIC, BadMap, Dice, IllegalAction
from tickhold_server.play import start
from tickhold_server.worlds.catalogue import installed_games


@pytest.mark.parametrize("game", ["loop", "dungeon", "sweeper"])
def test_views_and_offers_are_a_clients(rig, game):
    rig.restart(installed_games())
    client, dice = rig.connect(), Dice.seeded(game)
    client.ok("new", game=game, seed="same", practice=True, paused=game == "loop")
    run = start(game, seed="same")
    for _ in range(40):
        if run.can_tick:
            client.ok("step", ticks=1)
            run.tick()
        rows = client.ok("actions")["actions"]
        assert run.actions() == rows
        if plain := [row["action"] for row in rows if "targets" not in row]:
            action = dice.pick(plain)
            client.ok("act", action=action)
            run.act(action)
        held = {key: value for key, value in client.view.items() if key != "clock"}
        held.get("result", {}).pop("seed", None)
        assert run.view() == held


def test_a_copy_goes_on_by_itself_with_the_same_dice():
    run = start(Tally, seed="a")
    copy = run.copy()
    copy.act({"do": "add", "amount": 2})
    run.tick()
    copy.tick()
    assert run.view()["stats"] == copy.view()["stats"] | {"total": 0}
    assert copy.view()["stats"]["total"] == 2


def test_changing_a_view_does_not_reach_the_game():
    run = start("dungeon")
    run.view()["map"]["rows"].clear()
    assert run.view()["map"]["rows"]


def test_an_ended_run_shows_its_result_and_takes_nothing_more():
    run = start(Tally)
    run.act({"do": "win"})
    view = run.view()
    assert (view["status"], view["result"]) == ("won", {"score": 0, "summary": "Over."})
    assert (run.actions(), run.can_tick, run.tick(), run.view()) == ([], False, [], view)
    with pytest.raises(IllegalAction, match="has ended"):
        run.act({"do": "win"})


def test_each_seat_has_its_own_view_offers_and_result():
    run = start(Club, seed="a", seats=3)
    assert run.view(PUBLIC)["told"] == ["0 arrives", "1 arrives", "2 arrives"]
    assert run.view(2)["stats"] == {"secret": Club.secret("a", 2)}
    assert run.act(run.actions(1)[0]["action"], seat=1)[0]["to"] == [1]
    copy = run.copy()
    copy.act({"do": "win"}, seat=2)
    assert [copy.view(seat)["status"] for seat in range(3)] == ["lost", "lost", "won"]
    assert (run.view(PUBLIC)["status"], run.view(PUBLIC)["totals"]) == ("playing", [0, 2, 0])


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: start("chess"), RequestError, "only dungeon, loop, sweeper"),
        (lambda: start(Tally, mode="odd"), RequestError, "has no mode `odd`"),
        (lambda: start(Tally, seed=7), RequestError, "seed"),
        (lambda: start(Tally, options={"shoes": 2}), RequestError, "shoes"),
        (lambda: start(Tally, map_text="broken"), BadMap, "Line 1"),
        (lambda: start(Club), RequestError, "2 to 4 players"),
        (lambda: start(Tally).act({"do": "add"}), RequestError, "amount"),
        (lambda: start(Tally).act({"do": "add", "amount": 0}), IllegalAction, "Add something"),
        (lambda: start(Tally).view(1), ValueError, "no seat 1"),
        (lambda: start(Club, seats=2).actions(PUBLIC), ValueError, "no seat -1"),
    ],
)
def test_a_mistake_is_named(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_fault_that_a_server_would_find_is_found():
    run = start(ShowsNone)
    run.act({"do": "flip", "x": 0, "y": 0})
    with pytest.raises(Exception, match="stats > best: A view may not hold None"):
        run.view()


def test_the_docs_example_tries_each_action(capsys):
    exec(block("docs/in-process.md", "from tickhold_server.play").text, {})
    assert capsys.readouterr().out.count("\n") == len(
        start("dungeon", map="maze", seed="a").actions()
    )


def test_ctrl_c_in_a_game_is_no_fault_of_the_game():
    with pytest.raises(KeyboardInterrupt):
        start(IsInterrupted).act({"do": "flip", "x": 0, "y": 0})
