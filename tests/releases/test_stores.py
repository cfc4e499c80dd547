"""What any release stored opens whole in this one, on either database and from a backup."""

from importlib.metadata import version

import pytest

from tests.faults.playing import game_part, replayed
from tests.operations.commands import output
from tests.protocol.recording import Recorder
from tests.releases.kept import RELEASES, losses, unpacked
from tests.releases.steady_server import SteadyServer
from tests.support import rooms
from tickhold_client import credentials
from tickhold_server.games import Dice
from tickhold_server.store.sqlite import FILE_NAME
from tickhold_server.worlds.catalogue import installed_games

SOURCES = [
    pytest.param(release, source, id=f"{release.name}-{source}")
    for release in RELEASES
    for source in ("sqlite", "postgresql", "backup")
    if source != "backup" or (release / "backup.db.gz").exists()
]
every_release = pytest.mark.parametrize(("release", "source"), SOURCES)
after_the_first = pytest.mark.parametrize(
    ("release", "source"), [each for each in SOURCES if each.values[0] != RELEASES[0]]
)


@pytest.fixture
def facts(release):
    return unpacked(release, "store.json")


@pytest.fixture
def hours_later():
    return 1


@pytest.fixture
def client(request, release, source, facts, hours_later, tmp_path):
    flags = []
    if source == "backup":
        (tmp_path / "backup.db").write_bytes(unpacked(release, "backup.db"))
        output("restore", tmp_path / "backup.db", "--data", tmp_path)
    else:
        (tmp_path / FILE_NAME).write_bytes(unpacked(release, "store.db"))
    if source == "postgresql":
        flags = ["--database", request.getfixturevalue("new_database")()]
        output("move", "--data", tmp_path, *flags)
    server = SteadyServer(tmp_path, *flags, hours_later=hours_later)
    with server, Recorder(server) as client:
        yield client.login(facts["account"]["token"])
    assert "Traceback" not in server.log()


def with_new_rules(facts):
    """The games whose unfinished runs are no longer ranked. In release 0.1.0, all had version 1."""
    return [
        game
        for game, kind in installed_games().items()
        if kind.description.rules_version != facts.get("rules", {}).get(game, 1)
    ]


def test_this_release_is_recorded():
    assert version("tickhold") in [release.name for release in RELEASES]


@every_release
def test_the_account_has_its_password_runs_scores_and_unlocks(client, facts):
    account = facts["account"]
    client.ok("login", name=account["name"], password=account["password"])
    changed = with_new_rules(facts)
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


@every_release
def test_its_wins_count_for_their_maps(client, facts):
    maps = {(g["id"], each["id"]): each for g in client.ok("games")["games"] for each in g["maps"]}
    wins = [run for run in facts["listed"] if run["status"] == "won" and run["map"] != "custom"]
    assert wins
    for run in wins:
        assert maps[run["game"], run["map"]]["best"][run["mode"]] >= run["score"]


@every_release
def test_the_terminal_client_finds_its_token(release, client, tmp_path, monkeypatch):
    monkeypatch.setenv("TICKHOLD_DATA", str(tmp_path))
    (tmp_path / credentials.FILE_NAME).write_bytes(unpacked(release, "credentials"))
    assert credentials.load(credentials.server_key("127.0.0.1", client.hello)).token == client.token


@every_release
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


@after_the_first
def test_each_match_goes_on_in_its_room(client, facts):
    for match in facts["matches"].values():
        for member in match["members"]:
            old = member["snapshot"]
            chat = client.login(member["token"]).ok("join", room=match["room"])["chat"]
            assert [line["text"] for line in chat] == match["chat"]
            assert rooms.member(client)["run"] == old["run"]
            assert client.ok("resume", run=old["run"])["warnings"] == []
            for key in ("mode", "seat", "acts"):
                assert client.snapshot.get(key) == old.get(key)
            # The rest of a view shows who is present.
            for part in ("tick", "map", "items", "stats"):
                assert losses(old["view"][part], client.view[part]) == []
        for member in match["members"]:
            client.login(member["token"]).ok("join", room=match["room"])
            client.ok("resume", run=member["snapshot"]["run"])
            client.play(3, Dice.seeded("onward"))
        rooms.room_when(client, lambda room: room["status"] == "waiting")
        for member in match["members"]:
            assert replayed(client, member["snapshot"]["run"]) > member["snapshot"]["seq"]


@after_the_first
@pytest.mark.parametrize("hours_later", [24])
def test_a_race_whose_time_ran_out_meanwhile_has_its_places(client, facts):
    race = facts["matches"]["race"]
    client.login(race["members"][0]["token"]).ok("join", room=race["room"])
    room = rooms.room_when(client, lambda room: room["status"] == "waiting")
    assert [(each["status"], each["place"]) for each in room["members"]] == [("lost", 1)] * 2


@after_the_first
def test_daily_attempts_stay_spent_and_count_on_their_day(client, facts):
    daily = facts["daily"]
    for game in ("sweeper", "dungeon"):
        assert client.refused("new", game=game, daily=True) == "limit"
    scores = client.ok("scores", game="sweeper", daily=daily["date"])["scores"]
    assert daily["finished"]
    assert losses(daily["finished"], scores) == []
    client.ok("resume", run=daily["open"])
    assert client.snapshot["daily"] == daily["date"]
    client.ok("abandon")
    scores = client.ok("scores", game="dungeon", daily=daily["date"])["scores"]
    ranked = [] if "dungeon" in with_new_rules(facts) else [daily["open"]]
    assert [row["run"] for row in scores] == ranked


@after_the_first
def test_an_own_map_has_its_undo(client, facts):
    own_map = facts["own_map"]
    client.login(own_map["token"]).ok("resume", run=own_map["run"])
    for view in reversed(own_map["earlier_views"]):
        client.ok("undo")
        assert losses(view, client.view, only_the_type_of={"text"}) == []
    client.ok("new", again=own_map["run"])
    assert client.view["map"] == view["map"]
