"""The extension `again`, and what else is kept of how a run began."""

import json
import secrets

import pytest

from tests.support.rig import DAY

TITLED = json.dumps({"name": "Tally ho", "about": "Add them up."})


def setup_of(client):
    snapshot = client.snapshot
    return snapshot["game"], snapshot["mode"], snapshot["map"], snapshot["view"]["stats"]["total"]


def first_roll(client):
    client.ok("step", ticks=1)
    return client.view["stats"]["roll"]


def forget_the_setups(rig):
    """As in a store from before the extension."""
    rig.database.change("UPDATE runs SET options = NULL")
    rig.database.change("DELETE FROM map_files")


def test_it_has_the_same_mode_map_and_options_after_a_restart(rig):
    client = rig.player("abacus")
    client.act("win")
    run = client.ok("new", game="abacus", mode="hard", map="hill", options={"head_start": 7})["run"]
    rig.restart()
    client = rig.again(client)
    assert client.ok("new", again=run)["warnings"] == []
    assert setup_of(client) == ("abacus", "hard", "hill", 7)


def test_a_new_seed_is_ranked_and_the_same_seed_is_not(rig):
    client = rig.player("tally", paused=True)
    roll = first_roll(client)
    client.ok("abandon")
    client.ok("new", again=client.run, paused=True)
    assert (client.snapshot["ranked"], first_roll(client) == roll) == (True, False)
    client.ok("new", again=client.run, same_seed=True, paused=True)
    assert (client.snapshot["ranked"], first_roll(client)) == (False, roll)


def test_a_secret_seed_stays_secret(rig):
    client = rig.player("abacus")
    assert client.refused("new", again=client.run, same_seed=True) == "not_found"
    daily = client.ok("new", game="abacus", daily=True)["run"]
    client.act("win")
    rig.date_offset += 2 * DAY
    assert client.refused("new", again=daily, same_seed=True) == "not_found"
    client.ok("new", again=daily)
    assert "daily" not in client.snapshot


@pytest.mark.parametrize("practice", [False, True])
def test_a_map_file_is_played_again(rig, practice):
    client = rig.player("tally", map_text="odd tally", map_name="mine", practice=practice)
    client.ok("abandon")
    seed = client.view["result"]["seed"]
    reply = client.ok("new", again=client.run, same_seed=True, practice=practice)
    assert (reply["warnings"], client.snapshot["map_name"]) == (["It is odd."], "mine")
    client.ok("abandon")
    assert client.view["result"]["seed"] == seed


def test_a_map_files_own_title_comes_before_its_files_name(rig):
    client = rig.player("tally", map_text=TITLED, map_name="mine")
    client.ok("leave")
    client.ok("resume", run=client.run)
    assert (client.snapshot["map_name"], client.snapshot["map_about"]) == (
        "Tally ho",
        "Add them up.",
    )
    client.ok("new", game="tally", map_text="tally", map_name="\x1b[2J" + "x" * 99)
    assert client.snapshot["map_name"] == "\\x1b[2J" + "x" * 33 + "..."
    assert "map_about" not in client.snapshot


def test_map_files_count_toward_the_quota(rig):
    rig.restart(account_bytes=5000)
    client = rig.player("tally", map_text=secrets.token_hex(6000))
    assert client.refused("new", again=client.run) == "limit"
    client.ok("delete", run=client.run)
    client.ok("new", game="tally")


def test_others_may_repeat_only_what_they_may_watch_or_replay(rig):
    player, stranger = rig.player("abacus"), rig.player()
    stranger.ok("new", again=player.run)
    player.ok("leave")
    assert stranger.refused("new", again=player.run) == "not_found"
    player.ok("resume", run=player.run)
    player.act("win")
    stranger.ok("new", again=player.run, same_seed=True)
    player.ok("privacy", run=player.run, private=True)
    daily = player.ok("new", game="abacus", daily=True)["run"]
    practice = player.ok("new", game="abacus", practice=True)["run"]
    for run in (player.run, daily, practice, "nothing"):
        assert stranger.refused("new", again=run) == "not_found"


def test_it_does_not_open_a_locked_mode(rig):
    player = rig.player("abacus")
    player.act("win")
    hard = player.ok("new", game="abacus", mode="hard")["run"]
    assert rig.player().refused("new", again=hard) == "locked"


def test_an_older_run_gives_what_is_known_of_it(rig):
    client = rig.player("abacus", map="hill", options={"head_start": 7})
    from_file = client.ok("new", game="tally", map_text="tally")["run"]
    daily = client.ok("new", game="abacus", daily=True)["run"]
    forget_the_setups(rig)
    [warning] = client.ok("new", again=client.run)["warnings"]
    assert "default options" in warning
    assert setup_of(client) == ("abacus", "easy", "hill", 0)
    assert client.ok("new", again=daily)["warnings"] == []
    assert "Open its file again" in client.ask("new", again=from_file)["message"]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"game": "abacus", "same_seed": True},
        *({"again": "a", **more} for more in ({"game": "abacus"}, {"mode": "easy"})),
        *({"again": "a", **more} for more in ({"daily": True}, {"options": {}})),
        {"again": "a", "same_seed": True, "seed": "b"},
    ],
    ids=str,
)
def test_fields_that_contradict_each_other_are_refused(rig, fields):
    assert rig.player().refused("new", **fields) == "bad_request"
