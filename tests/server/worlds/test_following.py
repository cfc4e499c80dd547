"""The extension `follow`."""

import pytest
from twisted.internet.defer import Deferred


def following(rig, name="ada"):
    spectator = rig.connect()
    assert spectator.ok("watch", player=name.upper())["player"] == name
    return spectator


def story(spectator):
    """The runs that came and went since it was last asked."""
    spectator.ok("ping")
    pushes, spectator.pushes = spectator.pushes, []
    return [(each["t"], each["run"]) for each in pushes if "run" in each]


def review(rig):
    Deferred.fromCoroutine(rig.server.following.review())


def test_a_follower_sees_each_run_from_its_start(rig):
    player = rig.player(name="ada")
    spectator = following(rig)
    assert story(spectator) == []
    first = player.ok("new", game="abacus")["run"]
    player.act("win")
    assert story(spectator) == [("snapshot", first)]
    assert (spectator.snapshot["seq"], spectator.view) == (0, player.view)
    second = player.ok("new", game="abacus")["run"]
    assert story(spectator) == [("detached", first), ("snapshot", second)]
    assert rig.connect().ok("live")["runs"][0]["spectators"] == 1


def test_a_follower_stays_through_a_reload_and_a_rename(rig):
    player = rig.player("abacus", "ada")
    spectator = following(rig)
    player.ok("rename", name="grace")
    player.close()
    rig.again(player).ok("resume", run=player.run)
    names = [each.get("player") for each in spectator.arrived() if "run" in each]
    assert names == ["grace", None, "grace"]


def test_of_two_open_runs_it_is_the_last_attached(rig):
    player = rig.player("abacus", "ada")
    spectator, other_tab = following(rig), rig.again(player)
    first, second = player.run, other_tab.ok("new", game="abacus")["run"]
    assert story(spectator)[1:] == [("detached", first), ("snapshot", second)]
    player.ok("resume", run=first)
    review(rig)
    assert story(spectator) == [("detached", second), ("snapshot", first)]
    player.ok("leave")
    review(rig)
    assert story(spectator) == [("detached", first), ("snapshot", second)]


@pytest.mark.parametrize("hidden", ["private", "daily", "practice"])
def test_a_follower_learns_nothing_of_a_hidden_run(rig, hidden):
    player = rig.player(name="ada")
    spectator = following(rig)
    player.ok("new", game="abacus", **{hidden: True})
    player.act("win")
    review(rig)
    spectator.ok("sync")
    assert spectator.pushes == []


def test_a_run_comes_and_goes_with_its_privacy(rig):
    player = rig.player("abacus", "ada")
    spectator = following(rig)
    for private in (True, False):
        player.ok("privacy", run=player.run, private=private)
        review(rig)
    assert story(spectator) == [(t, player.run) for t in ("snapshot", "detached", "snapshot")]


@pytest.mark.parametrize("in_a_run", [False, True])
@pytest.mark.parametrize("how", ["leave", "new", "register", "watch", "close"])
def test_following_ends(rig, how, in_a_run):
    player, other = rig.player("abacus" if in_a_run else None, "ada"), rig.player("abacus")
    spectator = following(rig)
    fields = {"game": "abacus", "practice": True, "name": "bob", "run": other.run}
    spectator.close() if how == "close" else spectator.ok(how, **fields)
    spectator.pushes.clear()
    run = player.ok("new", game="abacus")["run"]
    review(rig)
    assert rig.host.worlds[run].audience.count == 0
    assert run not in [each.get("run") for each in spectator.arrived()]


def test_a_follower_cannot_play(rig):
    player = rig.player("abacus", "ada")
    player.ok("watch", player="ada")
    assert player.refused("act", action={"do": "win"}) == "read_only"
    player.ok("resume", run=player.run)
    player.act("win")


def test_bad_requests_change_nothing(rig):
    player = rig.player("abacus", "ada")
    assert player.refused("watch", player="nobody") == "not_found"
    assert player.refused("watch") == "bad_request"
    assert player.refused("watch", player="ada", run=player.run) == "bad_request"
    player.act("win")
