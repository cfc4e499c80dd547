import pytest

from tests.support.rooms import COUNTDOWN, gather, member, room_of, room_when, start
from tests.support.toy_games import Tally, variant

ADD = {"do": "add", "amount": 1}


def over(client):
    return room_when(client, lambda room: room["status"] == "waiting")


def places(client):
    return {each["player"]: each.get("place") for each in room_of(client)["members"]}


def last_view(client):
    client.ok("replay", run=client.run, **{"from": client.ok("replay", run=client.run)["last"]})
    return client.view


def test_nobody_moves_in_the_countdown_and_its_end_is_pushed(rig, people):
    ada, bob = people(2)
    gather([ada, bob], "tally", "race", minutes=1)
    start([ada, bob])
    assert 2.9 < room_of(ada)["starts_in"] <= 3
    assert ada.refused("act", action=ADD) == ada.refused("clock", paused=False) == "illegal_action"
    rig.wait(COUNTDOWN)
    assert 59 < room_when(ada, lambda room: "starts_in" not in room)["ends_in"] <= 60
    ada.act(**ADD)
    assert ada.refused("step", ticks=1) == "illegal_action"


def test_all_have_the_same_seed_map_and_options_and_a_clock_of_their_own(rig, match):
    ada, bob = match("tally", "race", map_text="tally", map_name="Mine", options={"head_start": 7})
    assert ada.run != bob.run
    assert ada.view == bob.view
    assert ada.view["stats"]["total"] == 7
    assert (ada.snapshot["map_name"], ada.snapshot["ranked"]) == ("Mine", False)
    rolls = []
    for client in (ada, bob):
        assert client.view["tick"] == 0
        client.ok("clock", paused=False)
        rig.run(0.25)
        rolls.append(client.until("patch")["diff"]["stats"]["roll"])
    assert rolls[0] == rolls[1]


def test_winners_are_placed_in_order_and_then_the_rest_by_score(rig, people):
    ada, bob, cy, dee = racers = people(4)
    racers.append(eve := rig.player(name="eve"))
    gather(racers, "abacus", "race")
    start(racers)
    rig.wait(COUNTDOWN)
    for client, amount in [(ada, 5), (bob, 5), (cy, 9), (eve, 2)]:
        client.act("add", amount=amount)
    # Both wins share a commit, for which the later winner was due first.
    rig.disk.held = True
    cy.send("act", action=ADD)
    dee.send("act", action={"do": "win"})
    cy.send("act", action={"do": "win"})
    rig.disk.held = False
    ada.ok("abandon")
    room_when(ada, lambda _: member(ada)["status"] == "lost")
    assert places(ada) == {"ada": None, "bob": None, "cy": 2, "dee": 1, "eve": None}
    bob.ok("abandon")
    eve.ok("abandon")
    assert not any(each["ready"] for each in over(ada)["members"])
    assert places(ada) == {"ada": 3, "bob": 3, "cy": 2, "dee": 1, "eve": 5}
    dee.arrived()
    dee.ok("unregister")
    assert ada.until("room")
    assert places(ada) == {"ada": 3, "bob": 3, "cy": 2, "eve": 5}


def test_progress_is_pushed_at_most_four_times_a_second_and_ends_up_to_date(rig, match):
    ada, bob = match("abacus", "race")
    began = rig.clock.seconds()
    for _ in range(100):
        ada.act(**ADD)
        # Each of these has the room read again.
        bob.ok("join", room=room_of(bob)["room"])
        rig.run(1 / 64)
    rig.run(0.5)
    ada.arrived()
    pushes = [push for push in ada.pushes if push["t"] == "room" and "starts_in" not in push]
    summaries = [push["members"][0].get("summary") for push in pushes]
    assert 4 < len(set(summaries) - {None, "Total 0"}) <= 4 * (rig.clock.seconds() - began)
    assert summaries[-1] == "Total 100"


def test_the_seed_is_secret_until_the_race_is_over(rig, match):
    ada, bob, cy = match("abacus", "race", 3)
    for client in (ada, bob):
        client.act("win")
        assert "seed" not in client.view["result"]
    assert "seed" not in last_view(bob)["result"]
    assert bob.refused("new", again=bob.run, same_seed=True) == "not_found"
    cy.ok("abandon")
    rig.run(0.25)
    ada.arrived()
    cy.arrived()
    seed = ada.view["result"]["seed"]
    assert cy.view["result"]["seed"] == last_view(bob)["result"]["seed"] == seed
    bob.ok("new", again=bob.run, same_seed=True)


def test_a_run_is_seen_only_by_its_player_and_by_members_who_have_finished(rig, match):
    ada, bob, cy = match("abacus", "race", 3)
    stranger = rig.connect()
    stranger.ok("watch", player="cy")
    ada.act("win")

    def live(client):
        return {row["player"] for row in client.ok("live")["runs"]}

    assert (live(ada), live(bob), live(stranger)) == ({"bob", "cy"}, {"bob"}, set())
    for other in (rig.again(bob), stranger):
        assert other.refused("watch", run=cy.run) == "not_found"
        assert other.refused("replay", run=ada.run) == "not_found"
        assert other.refused("new", again=ada.run, practice=True) == "not_found"
    assert stranger.snapshot is None
    rig.again(bob).ok("watch", run=bob.run)
    ada.ok("watch", run=cy.run)
    bob.ok("abandon")
    bob.ok("replay", run=ada.run)
    cy.ok("abandon")
    over(cy)
    stranger.ok("replay", run=ada.run)


@pytest.mark.parametrize("crash", [False, True])
def test_time_runs_out_with_nobody_connected(rig, match, crash):
    ada, bob = match("tally", "race", minutes=2)
    bob.act("add", amount=4)
    if crash:
        rig.restart()
    else:
        ada.close()
        bob.close()
    rig.wait(118)
    assert rig.database.rows("SELECT status FROM rooms") == [("playing",)]
    rig.wait(2)
    rig.run(0.25)
    [room] = rig.again(ada).ok("rooms", mine=True)["rooms"]
    assert room["status"] == "waiting"
    assert [(each["status"], each["score"], each["place"]) for each in room["members"]] == [
        ("lost", 0, 2),
        ("lost", 4, 1),
    ]
    assert rig.host.worlds == {}


def test_time_ends_a_run_that_is_being_played(rig, match):
    ada, _ = match("tally", "race", minutes=0.5)
    rig.wait(30)
    assert over(ada)
    assert ada.view["status"] == "lost"


def test_a_run_that_cannot_be_opened_does_not_hold_the_race_up(rig, match):
    ada, bob = match("abacus", "race", minutes=1)
    rig.restart({"tally": Tally})
    rig.wait(60)
    rig.wait(1)
    assert rig.again(ada).ok("rooms", mine=True)["rooms"][0]["status"] == "waiting"
    rig.restart()
    rig.again(bob).ok("resume", run=bob.run)


@pytest.mark.parametrize("way", ["part", "delete", "unregister"])
def test_every_way_out_resigns(rig, match, way):
    ada, bob = match("abacus", "race")
    bob.ok(way, **({"run": bob.run} if way == "delete" else {}))
    if way == "part":
        assert bob.view["status"] == "lost"
    ada.act("win")
    assert over(ada)["members"][0]["place"] == 1


def test_a_rematch_has_new_runs_and_a_new_seed(rig, match):
    racers, seeds = match("abacus", "race"), []
    assert racers[0].refused("ready", ready=False) == "illegal_action"
    for _ in range(2):
        for client in racers:
            client.act("win")
        rig.run(0.25)
        racers[0].arrived()
        seeds.append(racers[0].view["result"]["seed"])
        start(racers)
        rig.wait(COUNTDOWN)
    assert seeds[0] != seeds[1]
    assert room_of(racers[0])["match"] == 3
    assert racers[0].ok("scores", game="abacus")["scores"] == []


def test_a_crash_between_the_last_ready_and_the_start_is_made_up_for(rig, people):
    ada, bob = people(2)
    code = gather([ada, bob], "abacus", "race")
    ada.ok("ready", ready=True)
    bob.send("ready", ready=True)
    rig.disk.work()
    rig.restart()
    for client in map(rig.again, (ada, bob)):
        client.ok("join", room=code)
    assert client.until("room")["match"] == 1


def test_nobody_wins_between_the_time_limit_and_the_end_of_the_race(rig, match):
    ada, _ = match("tally", "race", minutes=1)
    ada.ok("clock", paused=False)
    rig.date_offset += 60
    rig.run(1)
    assert ada.refused("act", action={"do": "win"}) == "illegal_action"
    assert (ada.view["status"], ada.view["tick"]) == ("playing", 0)


@pytest.mark.parametrize("way", ["delete", "unregister"])
def test_a_win_stands_however_soon_its_run_is_deleted(rig, match, way):
    ada, bob = match("abacus", "race")
    ada.send("act", action={"do": "win"})
    ada.send(way, run=ada.run)
    bob.act("add", amount=5)
    bob.ok("abandon")
    over(bob)
    assert member(bob)["place"] == 2


def count(have, need):
    return {"text": "Count", "met": have >= need, "have": have, "need": need}


@pytest.mark.parametrize(
    ("goal", "summary"),
    [
        ({"0": {"text": "Win", "met": False}}, "Total 0"),
        ({"0": count(1, 3)}, "Goal 33%. Total 0"),
        ({"0": count(1, 3) | {"have": "one"}}, "Goal 0%. Total 0"),
        (
            {"0": {"text": "All", "met": False, "op": "and"}, "0.0": count(5, 2)}
            | {"0.1": {"text": "Any", "met": False, "op": "or"}}
            | {"0.1.0": count(1, 2), "0.1.1": count(1, 4)},
            "Goal 75%. Total 0",
        ),
    ],
)
def test_rivals_see_how_much_of_the_goal_is_met(rig, match, goal, summary):
    view = {"view": lambda game: Tally.view(game) | {"goal": goal}}
    rig.restart({"tally": variant(Tally, view)})
    ada, _ = match("tally", "race")
    assert member(ada, "bob")["summary"] == summary
