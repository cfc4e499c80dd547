"""Two servers on one store, each reached directly: it must not matter which a client is on."""

from contextlib import ExitStack

import pytest

from tests.support.cluster import servers_on
from tests.support.postgres import query
from tests.support.waiting import eventually
from tests.support.wire import Wire


@pytest.fixture
def on(servers):
    """Connects to server 0 or 1, as the same account as `like` if that is given."""
    with ExitStack() as stack:

        def connect(number, like=None):
            wire = stack.enter_context(Wire(servers[number]))
            return wire.login(like.token) if like else wire

        yield connect


def playing(wire, game="tally", **new):
    wire.register()
    wire.run = wire.ok("new", game=game, **{"paused": True} | new)["run"]
    return wire


def watching(wire, player):
    wire.ok("watch", run=player.run)
    return wire


def catch_up(spectator, player):
    while spectator.mirror.seq < player.mirror.seq:
        assert spectator.receive()["t"] != "detached"


def detached(wire):
    return wire.until("detached")["reason"]


def hears_of(wire, count):
    while wire.until("audience")["count"] != count:
        pass


def live_row(wire, run):
    return next((row for row in wire.ok("live")["runs"] if row["run"] == run), None)


def patches(wire):
    return [push for push in wire.pushes if push["t"] == "patch"]


def test_both_servers_greet_alike(on):
    assert on(0).hello == on(1).hello


@pytest.mark.parametrize("number", [0, 1])
def test_a_spectator_gets_the_players_patches_across_checkpoints(on, number):
    player = playing(on(0))
    spectator = watching(on(number), player)
    for amount in (1, 2):
        player.act("add", amount=amount)
        catch_up(spectator, player)
    player.ok("save")
    player.ok("step", ticks=600)
    player.act("win")
    catch_up(spectator, player)
    assert patches(spectator) == patches(player)
    assert spectator.view == player.view
    assert spectator.refused("act", action={"do": "win"}) == "read_only"
    player.ok("leave")
    assert detached(spectator) == "left"
    assert spectator.refused("watch", run=player.run) == "not_found"


def test_spectators_are_counted_wherever_they_are(on):
    player = playing(on(0))
    near, far = watching(on(0), player), watching(on(1), player)
    for wire in (player, near, far):
        hears_of(wire, 2)
    assert live_row(on(0), player.run) == live_row(on(1), player.run)
    assert live_row(on(1), player.run)["spectators"] == 2
    far.close()
    hears_of(player, 1)
    hears_of(near, 1)


def test_a_takeover_detaches_the_player_and_keeps_the_spectators(on):
    first = playing(on(0), paused=False)
    spectators = [watching(on(number), first) for number in (0, 1)]
    hears_of(first, 2)
    first.act("add", amount=3)
    second = on(1, like=first)
    second.ok("resume", run=first.run)
    assert detached(first) == "taken_over"
    assert (second.view["stats"]["total"], second.snapshot["spectators"]) == (3, 2)
    for spectator in spectators:
        while spectator.view != second.view:
            assert spectator.receive()["t"] != "detached"
    assert watching(on(0), first).view["clock"]["paused"]
    second.act("add", amount=4)
    for spectator in spectators:
        catch_up(spectator, second)
        assert spectator.view == second.view
    assert first.refused("resume", run=first.run, attachment="1") == "taken_over"


def test_a_takeover_is_noticed_without_a_notice(on, url):
    player = playing(on(0), "abacus")
    query(url, "UPDATE runs SET fence = fence + 1 WHERE id = %s", player.run)
    assert detached(player) == "taken_over"


def test_a_run_that_turns_private_sends_strangers_away(on):
    player = playing(on(0))
    stranger, owner = watching(on(0), player), watching(on(1, like=player), player)
    owner.ok("privacy", run=player.run, private=True)
    assert detached(stranger) == "private"
    hidden, missing = (stranger.ask("watch", run=run) for run in (player.run, "ab\0"))
    assert (hidden["code"], hidden["message"]) == ("not_found", missing["message"])
    assert live_row(stranger, player.run) is None
    player.act("add", amount=1)
    catch_up(owner, player)
    assert player.refused("watch", run=player.run) == "illegal_action"


def test_deleting_a_run_detaches_everybody(on):
    player = playing(on(0))
    spectator = watching(on(0), player)
    on(1, like=player).ok("delete", run=player.run)
    assert (detached(player), detached(spectator)) == ("deleted", "deleted")


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"t": "privacy", "private": True}, "private"), ({"t": "delete"}, "deleted")],
)
def test_a_replay_elsewhere_ends_when_its_run_is_withdrawn(on, change, reason):
    player, viewer = playing(on(0)), on(1)
    player.act("add", amount=9)
    player.act("win")
    viewer.ok("replay", run=player.run)
    viewer.ok("step", ticks=10)
    assert viewer.view == player.view
    player.ok(run=player.run, **change)
    assert detached(viewer) == reason


def test_the_daily_is_one_challenge_with_one_attempt_and_one_board(on):
    players = [playing(on(number), daily=True) for number in (0, 1)]
    for score, player in enumerate(players, 1):
        player.ok("step", ticks=1)
        player.act("add", amount=score)
        player.act("win")
    assert players[0].view["stats"]["roll"] == players[1].view["stats"]["roll"]
    assert on(1, like=players[0]).refused("new", game="tally", daily=True) == "limit"
    assert on(1).refused("watch", run=players[0].run) == "not_found"
    day = players[0].snapshot["daily"]
    boards = [on(number).ok("scores", game="tally", daily=day)["scores"] for number in (0, 1)]
    assert boards[0] == boards[1]
    assert [row["player"] for row in boards[0]] == [players[1].name, players[0].name]


def test_a_run_that_is_left_while_writes_fail_stops_being_live(on, url):
    player = playing(on(0))
    player.act("add", amount=1)
    query(url, "ALTER TABLE saves ADD CONSTRAINT broken CHECK (FALSE) NOT VALID")
    try:
        assert player.refused("leave") == "storage"
    finally:
        query(url, "ALTER TABLE saves DROP CONSTRAINT broken")
    eventually(lambda: live_row(player, player.run) is None)


def test_spectators_are_let_go_when_the_players_server_stays_dead(on, url, tmp_path):
    with servers_on(url, tmp_path, 1) as [doomed], Wire(doomed) as player:
        spectator = watching(on(0), playing(player))
        doomed.kill()
        # Its lease is ended here, to spare the test the wait.
        owner = "(SELECT owner FROM runs WHERE id = %s)"
        query(
            url,
            f"UPDATE servers SET alive_until = alive_until - 1e8 WHERE id = {owner}",
            player.run,
        )
    assert detached(spectator) == "left"
    assert live_row(spectator, player.run) is None


def test_a_follower_sees_each_run_to_its_end_on_another_server(on):
    player = playing(on(0), "abacus")
    spectator = on(1)
    spectator.ok("watch", player=player.name)
    assert spectator.snapshot["run"] == player.run
    player.act("win")
    second = player.ok("new", game="abacus")["run"]
    assert (detached(spectator), spectator.view["status"]) == ("left", "won")
    assert spectator.until("snapshot")["run"] == second


def test_a_rename_a_logout_and_a_deletion_reach_the_other_server(on):
    player = playing(on(0), "abacus")
    other, spectator = on(1, player), watching(on(1), player)
    name = other.ok("rename", name=f"{player.name}-2")["name"]
    assert {each.until("snapshot")["player"] for each in (player, spectator)} == {name}
    other.ok("password", password="engine")
    elsewhere = on(0)
    elsewhere.ok("login", name=name, password="engine")
    other.ok("logout")
    assert player.until("bye")["code"] == "revoked"
    other.ok("login", name=name, password="engine")
    other.ok("unregister", password="engine")
    assert elsewhere.until("bye")["code"] == "revoked"


def test_a_map_file_is_played_again_on_another_server(on):
    player = playing(on(0), map_text="odd tally")
    assert on(1, player).ok("new", again=player.run)["warnings"] == ["It is odd."]
