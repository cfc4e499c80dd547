"""Hosting, joining, listing and leaving rooms."""

import pytest

from tests.support.rooms import gather, member, room_of, room_when, start
from tests.support.toy_games import Abacus


def names(client):
    client.arrived()
    return [each["player"] for each in room_of(client)["members"]]


def test_the_whole_room_comes_before_the_reply(rig):
    ada = rig.player(name="ada")
    code = ada.ok("host", game="tally", kind="race", map="hill")["room"]
    assert ada.pushes == [
        {"t": "room", "room": code, "kind": "race", "game": "tally", "mode": "easy", "map": "hill"}
        | {"map_name": "Hill", "host": "ada", "size": 8, "public": False, "minutes": 30}
        | {"status": "waiting", "match": 0}
        | {"members": [{"player": "ada", "ready": False, "online": True}]}
    ]


def test_a_code_is_taken_in_any_case_and_everybody_hears_of_the_newcomer(people):
    ada, bob = people(2)
    code = gather([ada], "tally", "race")
    assert bob.ok("join", room=f" {code.lower()} ") | {"id": 0} == (
        {"t": "ok", "id": 0, "room": code, "chat": []}
    )
    assert names(ada) == names(bob) == ["ada", "bob"]


@pytest.mark.parametrize(
    ("choices", "code"),
    [
        ({"game": "chess"}, "not_found"),
        ({"map": "moon"}, "not_found"),
        ({"mode": "hard"}, "locked"),
        ({"map_text": "broken"}, "bad_map"),
        ({"options": {"shoes": 2}}, "bad_request"),
        ({"size": 1}, "bad_request"),
        ({"size": 9}, "bad_request"),
        ({"minutes": 241}, "bad_request"),
        ({"kind": "shared"}, "bad_request"),
        ({"game": "club"}, "bad_request"),
        ({"game": "club", "kind": "shared", "size": 5}, "bad_request"),
    ],
)
def test_what_cannot_be_played_is_refused_at_once(rig, choices, code):
    assert rig.player().refused("host", **{"game": "tally", "kind": "race"} | choices) == code
    assert rig.database.rows("SELECT * FROM rooms") == []


def test_modes_with_seats_are_only_for_clients_that_know_rooms(rig):
    client = rig.player()
    assert [game["id"] for game in client.ok("games")["games"]] == ["tally", "abacus"]
    client.ok("hello", protocol=1, features=["rooms"])
    assert client.ok("games")["games"][-1]["modes"][0]["seats"] == [2, 4]
    assert client.refused("new", game="club") == "bad_request"
    assert client.refused("new", game="club", daily=True) == "bad_request"


@pytest.mark.parametrize(
    "request_", [{"t": "ready", "ready": True}, {"t": "say", "text": "a"}, {"t": "part"}]
)
def test_a_login_ends_the_hearing(people, request_):
    ada, bob = people(2)
    gather([ada, bob], "tally", "race")
    assert bob.login(bob.token).refused(**request_) == "not_attached"
    assert ada.until("room")
    assert [each["online"] for each in ada.until("room")["members"]] == [True, False]


def test_a_connection_hears_only_its_last_room(rig, people):
    ada, bob = people(2)
    first = gather([ada, bob], "tally", "race")
    second = gather([bob], "abacus", "race")
    ada.ok("say", text="Hello?")
    rig.run(0.25)
    assert bob.arrived() == []
    assert [row["room"] for row in bob.ok("rooms", mine=True)["rooms"]] == [second, first]


def test_a_full_room_or_one_in_a_match_takes_only_its_members(rig, people):
    ada, bob, cy = people(3)
    code = gather([ada, bob], "tally", "race", size=2)
    assert cy.refused("join", room=code) == "full"
    start([ada, bob])
    bob.ok("part")
    assert cy.refused("join", room=code) == bob.refused("join", room=code) == "full"
    rig.again(ada).ok("join", room=code)


def test_guessing_codes_is_limited_and_keeps_no_member_out(rig, people):
    ada, bob = people(2)
    code = gather([ada], "tally", "race")
    for guess in ["", "\0", "ß" * 999, *"ABCDEFG"]:
        assert bob.refused("join", room=guess) == "not_found"
    assert bob.refused("join", room=code) == "rate_limited"
    rig.again(ada).ok("join", room=code)
    rig.wait(60)
    bob.ok("join", room=code)


def test_the_kicked_are_told_and_stay_out(people):
    ada, bob = people(2)
    code = gather([ada, bob], "tally", "race", public=True)
    assert (
        bob.refused("kick", player="ada") == ada.refused("kick", player="ada") == "illegal_action"
    )
    assert ada.refused("kick", player="nobody") == "not_found"
    ada.ok("kick", player="BOB")
    assert bob.until("parted") == {"t": "parted", "room": code, "reason": "kicked"}
    assert bob.refused("ready", ready=True) == "not_attached"
    assert bob.refused("join", room=code) == "not_found"
    assert bob.ok("join", game="tally", kind="race")["room"] != code


def test_the_oldest_becomes_host_and_an_empty_room_goes(rig, people):
    ada, bob, cy = people(3)
    code = gather([ada, bob, cy], "tally", "race")
    phone = rig.again(ada)
    phone.ok("join", room=code)
    ada.ok("part")
    assert phone.until("parted")["reason"] == "absent"
    assert "parted" not in [push["t"] for push in ada.pushes]
    assert names(cy) == ["bob", "cy"]
    assert room_of(cy)["host"] == "bob"
    bob.ok("part")
    cy.ok("part")
    assert ada.refused("join", room=code) == "not_found"


def test_two_minutes_offline_cost_the_place_and_the_rest_may_then_start(rig, people):
    ada, bob, cy = people(3)
    gather([ada, bob, cy], "tally", "race")
    bob.ok("ready", ready=True)
    cy.ok("ready", ready=True)
    ada.close()
    rig.wait(118)
    assert names(bob) == ["ada", "bob", "cy"]
    assert not member(bob, "ada")["online"]
    rig.wait(2)
    assert names(bob) == ["bob", "cy"]
    assert room_of(bob)["status"] == "playing"


def test_a_room_outlives_a_crash_however_long_the_server_is_down(rig, people):
    ada, bob = people(2)
    code = gather([ada, bob], "tally", "race")
    ada.ok("ready", ready=True)
    ada.ok("say", text="Still there?")
    rig.date_offset += 3600
    rig.restart()
    rig.wait(100)
    bob = rig.again(bob)
    assert [line["text"] for line in bob.ok("join", room=code)["chat"]] == ["Still there?"]
    assert member(bob, "ada") == {"player": "ada", "ready": True, "online": False}


def test_a_quick_match_takes_the_fullest_public_room_or_opens_one(rig, people):
    ada, bob, cy, dee = people(4)
    gather([rig.player(), rig.player(), rig.player()], "club", "shared")
    small = ada.ok("join", game="club", kind="shared")["room"]
    assert (room_of(ada)["public"], room_of(ada)["turn_seconds"]) == (True, 60)
    large = gather([bob, cy], "club", "shared", public=True, size=3)
    assert dee.ok("join", game="club", kind="shared")["room"] == large
    assert dee.ok("join", game="club", kind="shared")["room"] == large
    assert rig.player().ok("join", game="club", kind="shared")["room"] == small


def test_the_list_has_the_public_rooms_that_wait_and_needs_no_account(rig, people):
    ada, bob = people(2)
    gather([ada], "tally", "race")
    listed = [gather([ada], game, "race", public=True) for game in ("tally", "abacus", "tally")]
    gather([ada, bob], "tally", "race", public=True)
    start([ada, bob])
    stranger = rig.connect()
    page = stranger.ok("rooms", limit=2)
    rows = page["rooms"] + stranger.ok("rooms", before=page["next"])["rooms"]
    assert [row["room"] for row in rows] == listed[::-1]
    assert [row["room"] for row in stranger.ok("rooms", game="abacus")["rooms"]] == [listed[1]]
    assert stranger.refused("rooms", mine=True) == "unauthorized"
    assert stranger.refused("rooms", before="soon") == "bad_request"


def test_the_limits_on_rooms_and_runs(rig, people):
    rig.restart(rooms=2, rooms_per_account=1, unfinished_runs=1)
    ada, bob, cy = people(3)
    gather([ada], "tally", "race")
    code = gather([bob], "tally", "race")
    assert ada.refused("join", room=code) == "limit"
    assert cy.refused("host", game="tally", kind="race") == "full"
    ada.ok("new", game="tally")
    assert ada.refused("ready", ready=True) == "limit"


def test_a_new_name_shows(people):
    ada, bob = people(2)
    gather([ada, bob], "tally", "race")
    bob.arrived()
    ada.ok("rename", name="Ada_L")
    assert bob.until("room")["host"] == "Ada_L"


def test_a_room_whose_game_has_gone_is_closed(rig, people):
    ada, bob = people(2)
    code = gather([ada, bob], "tally", "race")
    ada.ok("ready", ready=True)
    rig.restart({"abacus": Abacus})
    ada, bob = rig.again(ada), rig.again(bob)
    for client in (ada, bob):
        client.ok("join", room=code)
    bob.ok("ready", ready=True)
    assert bob.pushes[-1] == {"t": "parted", "room": code, "reason": "closed"}


def test_a_member_who_reads_nothing_is_owed_only_the_latest_room(rig, people):
    rig.restart(unread_bytes=1000)
    ada, bob = people(2)
    gather([ada, bob], "tally", "race")
    bob.socket.stalled = True
    for number in range(101):
        ada.ok("ready", ready=number % 2 == 0)
    bob.socket.drain()
    assert len(bob.arrived()) < 10
    assert member(bob, "ada")["ready"]


def test_a_match_waits_for_a_second_member_who_is_online(rig, people):
    ada, bob = people(2)
    code = gather([ada, bob], "tally", "race")
    ada.ok("ready", ready=True)
    ada.close()
    bob.ok("ready", ready=True)
    assert room_of(bob)["status"] == "waiting"
    rig.again(ada).ok("join", room=code)
    assert room_when(bob, lambda room: room["status"] == "playing")


def test_a_burst_of_guesses_does_not_outrun_the_limit(rig):
    code = gather([rig.player()], "tally", "race")
    *guessers, lucky = [rig.player() for _ in range(11)]
    for client in guessers:
        client.send("join", room="AAAAAA")
    assert lucky.refused("join", room=code) == "rate_limited"
