import itertools
import logging
import random

import pytest
from twisted.internet.defer import Deferred

from tests.support.rooms import COUNTDOWN, gather, member, room_of, room_when, start
from tests.support.toy_games import variant
from tests.support.toy_shared_game import Club
from tickhold_server.games import Result, SharedGame
from tickhold_server.games.loop import Loop
from tickhold_server.net.forwarding.forwarding import ClusterForwarding
from tickhold_server.net.forwarding.sender import Sender
from tickhold_server.store import cluster

ADD = {"do": "add", "amount": 1}


@pytest.fixture(autouse=True, params=["direct", "forwarded"])
def seating(request, rig, monkeypatch):
    """A cluster forwards every seat, even to its own server, and that must change nothing."""
    if request.param == "forwarded":
        restart = type(rig).restart

        def restart_with_forwarding(self, *games, **limits):
            restart(self, *games, **limits)
            sender = Sender(self.clock, worker=None, connect=None)
            self.server.forwarding = ClusterForwarding(self.server, sender)

        monkeypatch.setattr(type(rig), "restart", restart_with_forwarding)
        monkeypatch.setattr(cluster, "living_owner", lambda tx, run: None)
        rig.restart()


def kinds_of_events(client):
    return [event["kind"] for event in client.until("patch")["events"]]


def present(client):
    client.arrived()
    pushes = [push for push in client.pushes if push["t"] in ("snapshot", "seats")]
    return [seat["present"] for seat in pushes[-1]["seats"]]


def view(client):
    client.arrived()
    assert client.mirror.in_sync
    return client.view


def test_each_seat_has_its_own_view_acts_and_offers(match):
    ada, bob = match("club", "shared")
    assert ada.run == bob.run
    assert [member(each)["seat"] for each in (ada, bob)] == [0, 1]
    assert (bob.snapshot["seat"], bob.snapshot["player"]) == (1, "bob")
    assert bob.snapshot["seats"] == [{"player": name, "present": True} for name in ("ada", "bob")]
    assert bob.view["entities"]["player"]["x"] == 1
    assert bob.ok("actions")["actions"][0]["action"]["amount"] == 2
    for n in (1, 2):
        ada.ok("act", action=ADD, n=n)
    assert bob.ask("act", action=ADD, n=3)["acts"] == 0
    bob.ok("act", action=ADD, n=1)
    assert view(ada)["totals"] == bob.view["totals"] == [2, 1]
    assert ada.mirror.seq == bob.mirror.seq


def test_events_go_to_whom_they_name(rig, match):
    ada, bob = match("club", "shared")
    spectator = rig.connect()
    spectator.ok("watch", run=ada.run)
    ada.send("act", action=ADD)
    assert kinds_of_events(ada) == ["secret", "added"]
    assert kinds_of_events(bob) == kinds_of_events(spectator) == ["hint", "added"]
    assert "to" not in bob.pushes[-1]["events"][0]
    assert "seat" not in spectator.snapshot


def bytes_sent_to_the_others(folder, rig_type, monkeypatch, secret):
    """To seat 1, a spectator and a replay, where `secret` is all that differs."""
    counter = itertools.count()
    monkeypatch.setattr("secrets.token_hex", lambda size: f"{next(counter):0{2 * size}x}")
    monkeypatch.setattr("secrets.token_urlsafe", lambda size: str(next(counter)))
    monkeypatch.setattr("secrets.choice", lambda letters: letters[0])
    deal = {"secret": staticmethod(lambda seed, seat: 7 if seat else secret)}
    rig = rig_type(folder / f"{secret}.db", {"club": variant(Club, deal)})
    ada, bob, spectator = rig.player(name="ada"), rig.player(name="bob"), rig.connect()
    gather([ada, bob], "club", "shared")
    start([ada, bob])
    rig.wait(COUNTDOWN)
    spectator.ok("watch", run=ada.run)
    bob.ok("clock", paused=False)
    for _ in range(5):
        ada.act(**ADD)
        rig.run(0.25)
        bob.ok("resume", run=bob.run, log=True)
    ada.act("win")
    spectator.ok("replay", run=ada.run)
    spectator.ok("step", ticks=1000)
    rig.run(1)
    assert view(ada)["stats"]["secret"] == secret + 5
    return bytes(bob.socket.delivered), bytes(spectator.socket.delivered)


def test_a_secret_is_in_no_byte_sent_to_another(rig, tmp_path, monkeypatch):
    one, other = (bytes_sent_to_the_others(tmp_path, type(rig), monkeypatch, n) for n in (1, 9999))
    assert one == other


def test_a_game_that_forgets_its_public_view_shows_nothing(rig, match):
    rig.restart({"club": variant(Club, {"public_view": SharedGame.public_view})})
    ada, _ = match("club", "shared")
    spectator = rig.connect()
    spectator.ok("watch", run=ada.run)
    ada.act(**ADD)
    assert spectator.until("patch") == {"t": "patch", "seq": ada.mirror.seq, "diff": {}}
    assert spectator.view["entities"] == spectator.view["stats"] == spectator.view["map"]["rows"]


def test_the_world_runs_on_while_any_seat_is_present(rig, match):
    ada, bob = match("club", "shared")
    ada.ok("clock", paused=False)
    assert bob.refused("step", ticks=1) == "illegal_action"
    ada.close()
    rig.run(1)
    assert present(bob) == [False, True]
    assert view(bob)["tick"] >= 4
    back = rig.again(ada)
    back.ok("resume", run=ada.run, attachment=ada.snapshot["attachment"])
    assert present(bob) == [True, True]
    assert back.view["told"] == ["0 arrives", "1 arrives", "0 leaves", "0 arrives"]
    assert not back.view["clock"]["paused"]
    back.ok("leave")
    bob.ok("leave")
    assert rig.host.worlds == {}
    bob.ok("resume", run=bob.run)
    assert bob.view["clock"]["paused"]
    assert bob.ok("step", ticks=2)["ticks"] == 2


def test_resuming_takes_over_only_ones_own_seat(rig, match):
    ada, bob = match("club", "shared")
    assert rig.player().refused("resume", run=ada.run) == "not_found"
    rig.again(ada).ok("resume", run=ada.run)
    assert ada.until("detached")["reason"] == "taken_over"
    assert ada.refused("resume", run=ada.run, attachment=ada.snapshot["attachment"]) == "taken_over"
    assert bob.arrived() == []


def test_an_attachment_stays_good_while_only_others_play(rig, match):
    ada, bob = match("club", "shared")
    old = ada.snapshot["attachment"]
    rig.again(ada).ok("resume", run=ada.run, attachment=old)
    bob.act(**ADD)
    last = rig.again(ada)
    last.ok("resume", run=ada.run, attachment=old)
    last.act(**ADD)
    assert ada.refused("resume", run=ada.run, attachment=old) == "taken_over"


def test_a_crash_keeps_each_seats_actions_and_tells_the_game_who_is_gone(rig, match):
    ada, bob, cy = match("club", "shared", 3)
    for client, amount in [(ada, 1), (bob, 10), (ada, 2)]:
        client.act("add", amount=amount)
    cy.ok("abandon")
    rig.restart()
    back = rig.again(bob)
    assert back.ok("resume", run=bob.run)["warnings"] == []
    assert (back.snapshot["acts"], back.view["totals"]) == (1, [3, 10, 0])
    assert back.view["stats"] == view(bob)["stats"]
    assert back.view["told"][-4:] == ["2 resigns", "0 leaves", "1 leaves", "1 arrives"]


def test_a_failed_write_takes_every_seat_back_to_the_store(rig, match, caplog):
    ada, bob = match("club", "shared")
    bob.act(**ADD)
    rig.database.change("ALTER TABLE tails RENAME TO gone")
    assert ada.refused("act", action=ADD) == "storage"
    rig.database.change("ALTER TABLE gone RENAME TO tails")
    rig.run(1)
    for client, acts in [(ada, 0), (bob, 1)]:
        assert client.until("snapshot")["acts"] == acts
        assert view(client)["totals"] == [0, 1]
    caplog.clear()


def test_a_seat_that_ends_early_keeps_the_summary_of_that_moment(rig, match):
    ada, _, cy = match("club", "shared", 3)
    for _ in range(3):
        ada.act(**ADD)
    cy.ok("abandon")
    rig.run(1)
    ada.act(**ADD)
    rig.run(2)
    ada.arrived()
    assert (member(ada, cy.name)["summary"], member(ada)["summary"]) == ("Total 3", "Total 4")


def test_a_seat_that_resigns_ends_alone_and_gets_the_seed_at_the_end(match):
    ada, bob, cy = match("club", "shared", 3)
    cy.ok("abandon")
    assert cy.view["result"] == {"score": 0, "summary": "Seat 2 lost."}
    assert cy.refused("act", action=ADD) == cy.refused("clock", speed=2) == "illegal_action"
    assert cy.ok("actions")["actions"] == []
    assert [(row["status"], row["seat"]) for row in cy.ok("runs")["runs"]] == [("lost", 2)]
    assert view(ada)["status"] == "playing"
    bob.act("add", amount=5)
    bob.act("win")
    assert [view(each)["status"] for each in (ada, bob, cy)] == ["lost", "won", "lost"]
    assert cy.view["result"]["seed"] == bob.view["result"]["seed"]
    members = room_when(ada, lambda room: room["status"] == "waiting")["members"]
    assert [(each["status"], each["score"]) for each in members] == [
        *[("lost", 0), ("won", 5), ("lost", 0)]
    ]


def test_a_draw_is_lost_for_all(rig, match):
    def result(self, seat):
        return Result(False, 0, "Even.", draw=True) if sum(self.state["totals"]) else None

    rig.restart({"club": variant(Club, {"result": result})})
    ada, bob = match("club", "shared")
    ada.act(**ADD)
    assert (view(bob)["status"], bob.view["result"]["draw"]) == ("lost", True)


def test_a_seat_that_is_waited_for_too_long_is_timed_out(rig, match):
    ada, bob, cy = match("club", "shared", 3, turn_seconds=5)
    for client in (ada, bob):
        client.act("rest")
    assert view(cy)["waiting_for"] == [0, 1]
    rig.run(4)
    bob.act(**ADD)
    # An action that moves nothing on wins no time.
    ada.act("rest")
    rig.run(1)
    assert [view(each)["status"] for each in (ada, bob)] == ["lost", "playing"]
    assert view(cy)["waiting_for"] == []
    rig.restart()
    assert rig.again(ada).ok("runs")["runs"][0]["status"] == "lost"


def test_a_deleted_run_stays_for_the_others_and_goes_with_the_last(rig, match):
    ada, bob = match("club", "shared")
    ada.ok("delete", run=ada.run)
    assert ada.pushes[-1] == {"t": "detached", "run": ada.run, "reason": "deleted"}
    assert ada.ok("runs")["runs"] == []
    assert ada.refused("resume", run=ada.run) == "not_found"
    assert view(bob)["told"][-1] == "0 resigns"
    bob.ok("delete", run=bob.run)
    assert room_when(ada, lambda room: room["status"] == "waiting")
    rig.free_space()
    assert rig.database.rows("SELECT * FROM runs") == []


def test_the_match_outlives_its_hosts_account(rig, match):
    ada, bob = match("club", "shared")
    ada.act(**ADD)
    ada.ok("unregister")
    rig.run(0.25)
    assert view(bob)["told"][-1] == "0 resigns"
    assert room_of(bob)["host"] == "bob"
    bob.act("win")
    stranger = rig.connect()
    last = stranger.ok("replay", run=bob.run)["last"]
    assert [seat["player"] for seat in stranger.snapshot["seats"]] == ["(deleted)", "bob"]
    stranger.ok("step", ticks=last)
    assert (stranger.view["status"], stranger.view["totals"]) == ("won", [1, 0])


def test_parting_resigns_a_run_that_nobody_has_open(rig, match):
    ada, bob = match("club", "shared")
    ada.ok("leave")
    bob.ok("leave")
    ada.ok("part")
    assert ada.ok("runs")["runs"][0]["status"] == "lost"
    assert rig.host.worlds == {}


def test_a_deserted_match_loses_its_room_and_keeps_its_run(rig, match):
    ada, bob = match("club", "shared")
    ada.close()
    bob.close()
    rig.wait(7 * 86_400 - 10)
    assert len(rig.again(ada).ok("rooms", mine=True)["rooms"]) == 1
    rig.wait(10)
    back = rig.again(ada)
    assert back.ok("rooms", mine=True)["rooms"] == []
    back.ok("resume", run=ada.run)
    back.act(**ADD)


def test_any_member_may_hide_it_and_members_still_see_it(rig, match):
    ada, bob = match("club", "shared")
    stranger = rig.connect()
    assert stranger.ok("live")["runs"][0]["players"] == ["ada", "bob"]
    bob.ok("privacy", run=bob.run, private=True)
    assert stranger.refused("watch", run=bob.run) == "not_found"
    rig.again(ada).ok("watch", run=bob.run)


def test_a_follower_stays_with_its_player_when_the_others_play_on(rig, match):
    _, bob = match("club", "shared")
    follower = rig.connect()
    follower.ok("watch", player="bob")
    assert (follower.snapshot["run"], follower.snapshot["player"]) == (bob.run, "bob")
    own = bob.ok("new", game="tally")["run"]
    assert follower.until("snapshot")["run"] == own


def test_a_seat_that_stops_reading_stalls_nobody_and_catches_up(rig, match):
    rig.restart(unread_bytes=1000)
    ada, bob = match("club", "shared")
    bob.socket.stalled = True
    ada.ok("clock", paused=False)
    for _ in range(100):
        ada.act(**ADD)
    rig.run(2)
    assert view(ada)["tick"] >= 8
    assert len(bob.socket.value()) < 2000
    bob.socket.drain()
    assert view(bob)["totals"] == [100, 0]
    assert bob.mirror.seq == ada.mirror.seq


def view_that_goes_bad(game, seat):
    return Club.view(game, seat) | {"luck": None if seat and game.state["totals"][0] else 1}


@pytest.mark.parametrize(
    ("methods", "request_", "rule"),
    [
        ({}, {"t": "act", "action": {"do": "crash"}}, "a bug in an action"),
        ({"resign": lambda self, seat: []}, {"t": "abandon"}, "must give the seat a result"),
        (
            {"act": lambda *_: [{"kind": "a", "text": "b", "to": "all"}]},
            {"t": "act", "action": ADD},
            "events > 0 > to",
        ),
        (
            {"view": view_that_goes_bad},
            {"t": "act", "action": ADD},
            "may not hold None",
        ),
    ],
)
def test_a_faulty_game_stops_at_its_last_good_step(rig, match, caplog, methods, request_, rule):
    rig.restart({"club": variant(Club, methods)})
    ada, bob = match("club", "shared")
    with caplog.at_level(logging.ERROR):
        assert ada.refused(**request_) == "internal"
    assert rule in caplog.text
    caplog.clear()
    assert bob.until("patch", "detached")["reason"] == "failed"
    assert ada.ok("runs")["runs"][0]["status"] == "playing"
    bob.ok("resume", run=bob.run)
    assert bob.view["totals"] == [0, 0]


@pytest.mark.parametrize("still_playing", [False, True])
def test_a_vanished_seat_does_not_keep_those_who_have_finished_from_a_rematch(
    rig, match, still_playing
):
    ada, bob = match("club", "shared")
    bob.close()
    if still_playing:
        rig.again(bob).ok("resume", run=bob.run)
    rig.wait(600)
    assert view(ada)["told"][-1] != "1 resigns"
    ada.ok("abandon")
    rig.wait(1)
    rig.run(0.25)
    ada.arrived()
    assert room_of(ada)["status"] == ("playing" if still_playing else "waiting")


@pytest.mark.parametrize("stop", ["cleanly", "by a crash"])
@pytest.mark.parametrize("chosen", [0, 1])
def test_a_restart_does_not_choose_for_the_seat_that_is_waited_for(rig, match, stop, chosen):
    rig.restart({"loop": Loop})
    players = match("loop", "shared")
    players[0].ok("clock", paused=False, speed=8)
    while view(players[0])["stats"]["phase"] != "castle":
        rig.run(0.25)
    players[chosen].act("depart")
    if stop == "cleanly":
        Deferred.fromCoroutine(rig.server.close_all())
        rig.run(0.25)
    rig.restart({"loop": Loop})
    back = rig.again(players[chosen])
    back.ok("resume", run=players[0].run)
    assert (back.view["stats"]["phase"], back.view["waiting_for"]) == ("castle", [chosen])


def test_a_resigned_seat_that_looks_on_is_no_other_player(match):
    ada, bob = match("club", "shared")
    bob.ok("abandon")
    ada.ok("clock", paused=False)
    ada.ok("leave")
    ada.ok("resume", run=ada.run)
    assert ada.ok("step", ticks=1)["ticks"] == 1


def test_a_map_file_counts_for_each_member(rig, match):
    rig.restart({"club": variant(Club, map_words=["club"])}, account_bytes=5000)
    ada, bob = match("club", "shared", map_text=random.Random(1).randbytes(6000).hex())
    assert bob.refused("act", action={"do": "win"}) == "limit"
    ada.ok("abandon")
    bob.ok("abandon")
    assert bob.refused("ready", ready=True) == "limit"
