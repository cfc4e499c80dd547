"""What any release stored opens whole in this one, on either database."""

from importlib.metadata import version

import pytest

from tests.faults.playing import game_part, replayed
from tests.operations.commands import output
from tests.protocol.recording import Recorder
from tests.releases.kept import RELEASES, losses, unpacked
from tests.support.server import ServerProcess
from tickhold_client import credentials
from tickhold_server.games import Dice
from tickhold_server.store.sqlite import FILE_NAME
from tickhold_server.worlds.catalogue import installed_games


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def facts(release):
    return unpacked(release, "store.json")


@pytest.fixture(params=["sqlite", "postgresql"])
def client(request, release, facts, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(unpacked(release, "store.db"))
    flags = []
    if request.param == "postgresql":
        flags = ["--database", request.getfixturevalue("postgres").new_database()]
        output("move", "--data", tmp_path, *flags)
    with ServerProcess(tmp_path, *flags) as server, Recorder(server) as client:
        yield client.login(facts["account"]["token"])
    assert "Traceback" not in server.log()


def test_this_release_is_recorded():
    assert version("tickhold") in [release.name for release in RELEASES]


def test_the_account_has_its_password_runs_scores_and_unlocks(client, facts):
    account = facts["account"]
    client.ok("login", name=account["name"], password=account["password"])
    # A change of rules unranks unfinished runs. In release 0.1.0, all had version 1.
    changed = [
        game
        for game, kind in installed_games().items()
        if kind.description.rules_version != facts.get("rules", {}).get(game, 1)
    ]
    listed = [
        run | {"ranked": False} if run["game"] in changed and run["status"] == "playing" else run
        for run in facts["listed"]
    ]
    assert losses(listed, client.ok("runs")["runs"]) == []
    for game, scores in facts["scores"].items():
        # A change of rules starts a new board, and the oldest is then the last.
        board = client.ok("scores", game=game)["boards"][-1]["board"]
        assert scores
        assert losses(scores, client.ok("scores", game=game, board=board)["scores"]) == []
    client.ok("new", game="sweeper", mode="doom")


def test_its_wins_count_for_their_maps(client, facts):
    maps = {(g["id"], each["id"]): each for g in client.ok("games")["games"] for each in g["maps"]}
    wins = [run for run in facts["listed"] if run["status"] == "won" and run["map"] != "custom"]
    assert wins
    for run in wins:
        assert maps[run["game"], run["map"]]["best"][run["mode"]] >= run["score"]


def test_the_terminal_client_finds_its_token(release, client, tmp_path, monkeypatch):
    monkeypatch.setenv("TICKHOLD_DATA", str(tmp_path))
    (tmp_path / credentials.FILE_NAME).write_bytes(unpacked(release, "credentials"))
    assert credentials.load(credentials.server_key("127.0.0.1", client.hello)).token == client.token


def test_every_recording_plays_and_every_open_run_goes_on(client, facts):
    for run in facts["runs"]:
        assert replayed(client, run["run"]) == run["seq"]
        assert losses(game_part(run["view"]), client.view) == []
        if run["state"] != "finished":
            assert client.ok("resume", run=run["run"])["warnings"] == []
            assert losses(game_part(run["view"]), client.view, only_the_type_of={"text"}) == []
            client.play(10, Dice.seeded("onward"))
            ending = client.view["result"]
            assert replayed(client, run["run"]) > run["seq"]
            assert client.view["result"] == ending


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda release: release.name)
def test_a_match_goes_on_in_its_room_and_an_own_map_has_its_undo(client, facts):
    match, own_map = facts["match"], facts["own_map"]
    for number, seat in enumerate(match["seats"]):
        chat = client.login(seat["token"]).ok("join", room=match["room"])["chat"]
        assert [line["text"] for line in chat] == match["chat"]
        assert client.ok("resume", run=match["run"])["warnings"] == []
        assert (client.snapshot["seat"], client.snapshot["acts"]) == (number, seat["acts"])
        for part in ("map", "stats"):
            assert losses(seat["view"][part], client.view[part]) == []
        client.act("flag", x=1, y=number)
    assert replayed(client, match["run"])

    client.login(own_map["token"]).ok("resume", run=own_map["run"])
    for view in reversed(own_map["earlier_views"]):
        client.ok("undo")
        assert losses(view, client.view, only_the_type_of={"text"}) == []
    client.ok("new", again=own_map["run"])
    assert client.view["map"] == view["map"]
