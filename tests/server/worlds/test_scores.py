import pytest

from tests.support.rig import DAY
from tests.support.toy_games import Abacus, variant
from tickhold_server.games import Map


def finish(client, score, **new):
    run = client.ok("new", game="abacus", **new)["run"]
    client.act("add", amount=score)
    client.act("win")
    return run


def board(client, **which):
    rows = client.ok("scores", game="abacus", **which)["scores"]
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    return [(row["player"], row["score"]) for row in rows]


def test_a_board_has_each_players_best_and_the_earlier_wins_a_tie(rig):
    ada, bob, cat = (rig.player(name=name) for name in ("ada", "bob", "cat"))
    for client, score in [(bob, 5), (ada, 3), (ada, 5), (bob, 5), (cat, 9), (cat, 1)]:
        finish(client, score)
    finish(ada, 99, map="hill")
    finish(ada, 77, mode="hard")
    assert board(ada) == [("cat", 9), ("bob", 5), ("ada", 5)]
    assert board(ada, limit=1) == [("cat", 9)]
    assert (board(ada, map="hill"), board(ada, mode="hard")) == ([("ada", 99)], [("ada", 77)])


def test_deleting_a_best_run_brings_back_the_next_best(rig):
    ada = rig.player(name="ada")
    finish(ada, 3)
    ada.ok("delete", run=finish(ada, 8))
    assert board(ada) == [("ada", 3)]


@pytest.mark.parametrize(
    ("choice", "ranked"),
    [
        ({}, True),
        ({"private": True}, True),
        ({"options": {"hat": "tall"}}, True),
        ({"options": {"head_start": 0}}, True),
        ({"options": {"head_start": 1}}, False),
        ({"seed": ""}, False),
        ({"map_text": "field"}, False),
        ({"practice": True}, False),
    ],
)
def test_only_ordinary_runs_are_ranked(rig, choice, ranked):
    client = rig.player("tally", **choice)
    client.act("win")
    assert client.snapshot["ranked"] is ranked
    assert len(client.ok("scores", game="tally")["scores"]) == ranked


@pytest.mark.parametrize(
    "change", [{"rules_version": 2}, {"maps": [Map("field", "Field", "", "ploughed")]}]
)
def test_new_rules_or_a_changed_map_start_a_new_board(rig, change):
    ada = rig.player(name="ada")
    finish(ada, 9)
    rig.restart({"abacus": variant(Abacus, **change)})
    ada = rig.again(ada)
    finish(ada, 2)
    current, old = ada.ok("scores", game="abacus")["boards"]
    assert (current["current"], old["current"]) == (True, False)
    assert (board(ada), board(ada, board=old["board"])) == ([("ada", 2)], [("ada", 9)])


def test_a_run_that_spans_two_rules_is_on_neither_board(rig):
    client = rig.player("abacus")
    rig.restart({"abacus": variant(Abacus, rules_version=2)})
    back = rig.again(client)
    back.ok("resume", run=client.run)
    back.act("win")
    assert back.snapshot["ranked"] is False
    assert rig.database.rows("SELECT run FROM bests") == []


def test_the_daily_is_the_same_for_everybody_and_new_each_day(rig):
    def first_roll():
        client = rig.player("tally", daily=True, paused=True)
        client.ok("step", ticks=1)
        return client.view["stats"]["roll"]

    today = first_roll()
    rig.restart()
    assert first_roll() == today
    rig.date_offset += DAY
    assert first_roll() != today
    rig.date_offset -= DAY
    rig.path = rig.path.with_name("another.db")
    rig.restart()
    assert first_roll() != today


def test_deleting_or_abandoning_the_daily_gives_no_second_attempt(rig):
    client = rig.player("abacus", daily=True)
    client.ok("abandon")
    client.ok("delete", run=client.run)
    assert client.refused("new", game="abacus", daily=True) == "limit"
    assert [game["daily"]["attempted"] for game in client.ok("games")["games"]] == [False, True]
    client.ok("new", game="tally", daily=True)
    rig.date_offset += DAY
    client.ok("new", game="abacus", daily=True)


def test_the_daily_has_its_own_board_and_never_tells_its_seed(rig):
    ada = rig.player(name="ada")
    run = finish(ada, 4, daily=True)
    assert (board(ada), board(ada, daily="2030-01-01")) == ([], [("ada", 4)])
    rig.date_offset += DAY
    assert (board(ada, daily="2030-01-01"), board(ada, daily="2030-01-02")) == ([("ada", 4)], [])
    ada.ok("replay", run=run, **{"from": 2})
    ((seed,),) = rig.database.rows("SELECT seed FROM runs")
    assert seed not in str([ada.pushes, ada.ok("runs")])


def test_nobody_else_sees_a_daily_attempt_until_its_day_is_over(rig):
    player, stranger = rig.player("abacus", daily=True), rig.player()
    assert stranger.ok("live")["runs"] == []
    assert stranger.refused("watch", run=player.run) == "not_found"
    player.act("win")
    assert stranger.refused("replay", run=player.run) == "not_found"
    rig.date_offset += DAY
    stranger.ok("replay", run=player.run)


def test_a_daily_attempt_that_ends_after_its_day_is_unranked(rig):
    client = rig.player("abacus", daily=True)
    rig.date_offset += DAY
    client.act("win")
    assert board(client, daily="2030-01-01") == board(client, daily="2030-01-02") == []
    assert client.ok("runs")["runs"][0]["ranked"] is False


def test_the_sixtieth_gets_their_row_and_more_pages(rig):
    players = [rig.player(name=f"p{number}") for number in range(60)]
    for number, player in enumerate(players):
        finish(player, 100 - number // 7)
    first = players[-1].ok("scores", game="abacus")
    assert (len(first["scores"]), first["you"]["rank"], first["you"]["player"]) == (50, 60, "p59")
    second = players[-1].ok("scores", game="abacus", before=first["next"])
    rows = first["scores"] + second["scores"]
    assert [(row["rank"], row["player"]) for row in rows] == [(n + 1, f"p{n}") for n in range(60)]
    assert ("next" in second, second["you"]) == (False, first["you"])
    assert "you" not in rig.player().ok("scores", game="abacus")
    assert "you" not in rig.connect().ok("scores", game="abacus")
    assert rig.connect().refused("scores", game="abacus", before="50") == "bad_request"
