"""Questions that several parts of the host answer, and must answer alike."""

import logging

import pytest

from tests.server.worlds.test_replays import views_seen
from tests.support.toy_games import Abacus, Tally, variant
from tickhold_server.games import Legend, look
from tickhold_server.store import StorageError, ownership, progress


def ranked_answers(client, run):
    listed = client.ok("runs")["runs"][0]["ranked"]
    client.ok("replay", run=run)
    replayed = client.snapshot["ranked"]
    client.ok("resume", run=run)
    return {listed, replayed, client.snapshot["ranked"]}


def test_a_run_that_outlives_its_rules_is_unranked_everywhere_and_for_good(rig):
    client = rig.player("abacus")
    assert ranked_answers(client, client.run) == {True}
    for rules_version in (2, 1):
        rig.restart({"abacus": variant(Abacus, rules_version=rules_version)})
        assert ranked_answers(rig.again(client), client.run) == {False}


def test_a_finished_run_stays_ranked_under_later_rules(rig):
    client = rig.player("abacus")
    client.act("win")
    rig.restart({"abacus": variant(Abacus, rules_version=2)})
    assert ranked_answers(rig.again(client), client.run) == {True}


def doubled(self):
    return Tally.view(self) | {"stats": {"total": 2 * self.state["total"]}}


@pytest.mark.parametrize("later_game", [Tally, variant(Tally, {"view": doubled})])
@pytest.mark.parametrize("way_out", ["leave", "hang up", "crash", "win"])
def test_a_seq_names_one_view_to_the_player_and_in_the_recording(rig, way_out, later_game):
    first = rig.player("tally")
    rig.run(1)
    first.act("add", amount=1)
    if way_out == "leave":
        first.ok("leave")
    elif way_out == "hang up":
        first.close()
    elif way_out == "win":
        first.act("win")
    seen = views_seen(first)
    rig.restart({"tally": later_game})
    back = rig.again(first)
    back.ok("resume", run=first.run)
    seq, view = back.snapshot["seq"], back.snapshot["view"]
    assert view["clock"]["paused"] == (way_out != "win")
    assert seen.setdefault(seq, view) == view
    for seq, view in seen.items():
        back.ok("replay", run=first.run, **{"from": seq})
        assert back.view == view


def test_a_run_goes_on_without_its_recording(rig):
    client = rig.player("tally")
    client.act("add", amount=3)
    client.ok("leave")
    rig.database.change("UPDATE chunks SET data = ?", b"damaged")
    client.ok("resume", run=client.run)
    assert (client.view["stats"]["total"], client.view["clock"]["paused"]) == (3, True)


def fail_one_write(rig, client, monkeypatch):
    """Leaves the client's world waiting to be reloaded, with the store's queue held."""

    def broken(*_):
        rig.disk.held = True
        raise StorageError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(progress, "write", broken)
        assert client.refused("act", action={"do": "add", "amount": 1}) == "storage"


def test_a_lone_server_that_resumes_a_run_while_reloading_it_blames_no_other(
    rig, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    first = rig.player("abacus")
    second = rig.again(first)
    rig.disk.held = True
    second.send("resume", run=first.run)
    first.send("act", action={"do": "add", "amount": 1})
    with monkeypatch.context() as patch:
        patch.setattr(progress, "write", lambda *_: 1 / 0)
        rig.run(0.125)
        rig.disk.held = False
        rig.disk.work()
    assert (first.reply()["code"], second.reply()["t"]) == ("storage", "ok")
    second.act("add", amount=2)
    assert second.view["stats"]["total"] == 2
    assert "Another server" not in caplog.text
    caplog.clear()


def test_a_claim_that_only_seemed_to_fail_blames_no_other_server(rig, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    client = rig.player("abacus")
    fail_one_write(rig, client, monkeypatch)
    with rig.database.transaction(write=True) as tx:
        ((account,),) = tx.rows("SELECT id FROM accounts")
        ownership.claim(tx, client.run, account, "1", ownership.Claim(server=rig.host.id), now=0)
    rig.disk.held = False
    assert client.until("snapshot", "detached")["t"] == "snapshot"
    client.act("add", amount=2)
    assert "Another server" not in caplog.text
    caplog.clear()


def test_a_run_that_another_server_took_is_given_up(rig, caplog):
    caplog.set_level(logging.INFO)
    client = rig.player("abacus")
    rig.database.change("UPDATE runs SET fence = fence + 1, owner = 'other'")
    assert client.refused("act", action={"do": "win"}) == "storage"
    assert client.until("detached")["reason"] == "taken_over"
    assert "Another server took a run" in caplog.text


def test_a_recording_plays_with_its_legend_when_its_game_is_gone(rig):
    player = rig.player("abacus")
    player.act("win")
    rig.restart({"tally": Tally})
    viewer = rig.again(player)
    viewer.ok("replay", run=player.run)
    viewer.ok("step", ticks=9)
    assert (viewer.view, viewer.snapshot["legend"]) == (player.view, player.snapshot["legend"])
    assert viewer.refused("resume", run=player.run) == "not_found"


def test_a_recording_keeps_the_looks_that_its_game_has_dropped(rig):
    player = rig.player("abacus")
    tiles = {",": look("Sand", "Sand.", ",", "yellow")}
    kinds = {"you": look("Hero", "You.", "@", "red")}
    rig.restart({"abacus": variant(Abacus, legend=Legend(tiles=tiles, kinds=kinds))})
    viewer = rig.again(player)
    viewer.ok("replay", run=player.run)
    legend = viewer.snapshot["legend"]
    assert (legend["tiles"], legend["kinds"]) == (tiles | player.snapshot["legend"]["tiles"], kinds)
