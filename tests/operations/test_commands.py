"""`backup`, `restore`, `move` and `account`, beside real servers."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from tests.operations.commands import complaint, output, run
from tests.support.cluster import toy_games
from tests.support.server import ServerProcess
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    return toy_games(tmp_path_factory.mktemp("toys"))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def new_server(request, tmp_path_factory, toys):
    """Makes a server, not yet started, whose `store` is the flags that name its empty store."""

    def make():
        data, flags = tmp_path_factory.mktemp("data"), []
        if request.param == "postgresql":
            flags = ["--database", request.getfixturevalue("postgres").new_database()]
        server = ServerProcess(data, *flags, env=toys)
        server.store = ["--data", data, *flags]
        return server

    return make


@pytest.fixture(scope="module")
def server(new_server):
    with new_server() as server:
        yield server
    assert "Traceback" not in server.log()


def a_win_and_an_open_run(wire):
    wire.register(password="open sesame")
    won = wire.ok("new", game="abacus")["run"]
    wire.act("add", amount=4)
    wire.act("win")
    return won, wire.ok("new", game="abacus")["run"]


def assert_whole(server, player, won, unfinished):
    """Check what `a_win_and_an_open_run` left, and return the open run's total."""
    with Wire(server) as wire:
        assert wire.hello["instance"] == player.hello["instance"]
        wire.ok("login", name=player.name, password="open sesame")
        wire.login(player.token)
        assert won in [row["run"] for row in wire.ok("scores", game="abacus")["scores"]]
        wire.ok("replay", run=won)
        wire.ok("step", ticks=9)
        assert wire.view["result"]["score"] == 4
        assert wire.ok("resume", run=unfinished)["warnings"] == []
        assert wire.view["stats"]["total"] == wire.snapshot["acts"]
        return wire.snapshot["acts"]


def test_a_backup_made_during_play_restores(server, new_server, tmp_path):
    file, done = tmp_path / "backup.db", Event()
    with Wire(server) as player, ThreadPoolExecutor(1) as pool:
        runs = a_win_and_an_open_run(player)
        player.act("add", amount=1)

        def play():
            while not done.is_set():
                player.act("add", amount=1)

        playing = pool.submit(play)
        try:
            assert "Backed up" in output("backup", file, *server.store)
        finally:
            done.set()
        playing.result()
    assert [(each, each.stat().st_mode & 0o777) for each in tmp_path.iterdir()] == [(file, 0o600)]
    assert "already exists" in complaint("backup", file, *server.store)
    restored = new_server()
    output(*restored.store, "restore", file)
    assert "already has accounts" in complaint("restore", file, *restored.store)
    with restored:
        assert 1 <= assert_whole(restored, player, *runs) <= player.view["stats"]["total"]


def test_a_store_moves_to_postgresql_even_after_a_crash(postgres, tmp_path, toys):
    url = postgres.new_database()
    move = ["move", "--data", tmp_path, "--database", url]
    with ServerProcess(tmp_path, env=toys) as old, Wire(old) as player:
        runs = a_win_and_an_open_run(player)
        player.act("add", amount=1)
        assert "Another server is using" in complaint(*move)
        old.kill()
    assert "(accounts: 1, runs: 2)" in output(*move)
    with ServerProcess(tmp_path, "--database", url, env=toys) as new:
        assert assert_whole(new, player, *runs) == 1


def test_wrong_files_and_folders_are_named_and_nothing_is_made(tmp_path):
    missing, text, other = tmp_path / "missing", tmp_path / "notes.txt", tmp_path / "other.db"
    text.write_text("Not a backup.\n" * 100)
    with closing(sqlite3.connect(other)) as database:
        database.execute("CREATE TABLE recipes (name)")
    assert "There is no store" in complaint("backup", tmp_path / "b", "--data", missing)
    assert "There is no store" in complaint("account", "list", "--data", missing)
    assert "No such file" in complaint("backup", missing / "b", "--data", tmp_path)
    assert "No such file" in complaint("restore", missing, "--data", missing)
    assert "--database" in complaint("move", "--data", missing)
    assert set(tmp_path.iterdir()) == {text, other}
    assert "not a database" in complaint("restore", text, "--data", missing)
    assert "no Tickhold store" in complaint("restore", other, "--data", missing)


class TestAccount:
    @pytest.fixture
    def player(self, server):
        with Wire(server) as wire:
            wire.register(password="old")
            wire.run = wire.ok("new", game="abacus")["run"]
            yield wire

    @pytest.fixture
    def other(self, server):
        with Wire(server) as wire:
            yield wire

    def listed(self, server, player):
        rows = [line.split() for line in output("account", "list", *server.store).splitlines()]
        return [(row[2], row[4]) for row in rows if row[0] == player.name]

    def test_reset_password(self, server, player, other):
        password = output("account", "reset-password", player.name.upper(), *server.store).strip()
        assert player.until("bye")["code"] == "revoked"
        assert other.refused("login", name=player.name, password="old") == "unauthorized"
        other.ok("login", name=player.name, password=password)

    def test_revoke(self, server, player, other):
        output("account", "revoke", player.name, *server.store)
        assert player.until("bye")["code"] == "revoked"
        assert other.refused("login", token=player.token) == "unauthorized"
        other.ok("login", name=player.name, password="old")

    def test_ban_and_unban(self, server, player, other):
        output("account", "ban", player.name, *server.store)
        assert player.until("bye")["code"] == "revoked"
        assert other.ask("login", name=player.name, password="old")["banned"]
        assert self.listed(server, player) == [("1", "banned")]
        output("account", "unban", player.name, *server.store)
        other.login(player.token).ok("resume", run=player.run)

    def test_delete(self, server, player, other):
        assert run("account", "delete", player.name, *server.store, input="n\n").exit_code == 1
        assert self.listed(server, player) == [("1", "active")]
        output("account", "delete", player.name, "--yes", *server.store)
        assert player.until("bye")["code"] == "revoked"
        assert self.listed(server, player) == []
        assert other.register(player.name).ok("runs")["runs"] == []

    def test_an_unknown_name(self, server):
        assert "no account named \\x1b[2J" in complaint("account", "ban", "\x1b[2J", *server.store)


def test_a_new_token_opens_an_account_unless_it_is_banned(server):
    with Wire(server) as wire:
        name = wire.register().name
        listed = json.loads(output("account", "list", "--json", *server.store))
        assert listed["instance"] == wire.hello["instance"]
        assert {"name": name, "runs": 0, "bytes": 0, "banned": False} in listed["accounts"]
        token = output("account", "token", name, *server.store).strip()
        assert (token != wire.token, wire.login(token).name) == (True, name)
    output("account", "ban", name, *server.store)
    assert "banned" in complaint("account", "token", name, *server.store)
