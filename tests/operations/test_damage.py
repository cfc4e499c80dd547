"""`verify` and `salvage`, on stores whose pages have been overwritten."""

import random
import re
import shutil
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.operations.commands import complaint, output, refusal, run
from tests.support.rig import Rig
from tests.support.rooms import gather, start
from tests.support.server import ServerProcess
from tests.support.sweeps import sized
from tests.support.wire import Wire
from tickhold_server.store.sqlite import FILE_NAME, PAGE_BYTES

PLAYERS = 12


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A store as a crash leaves it, and each run's token and view."""
    file = tmp_path_factory.mktemp("played") / FILE_NAME
    rig, runs, dice = Rig(file), {}, random.Random(1)
    for _ in range(PLAYERS):
        player = rig.player("tally", paused=True)
        player.act("win")
        runs[player.run] = player.token, player.view
        player.run = player.ok(
            "new", game="tally", paused=True, map_text=dice.randbytes(200).hex()
        )["run"]
        player.ok("step", ticks=40)
        player.ok("save")
        for amount in range(1, 4):
            player.act("add", amount=amount)
        runs[player.run] = player.token, player.view
    members = [rig.player(), rig.player()]
    gather(members, "club", "shared")
    start(members, before_resuming=lambda: rig.wait(5))
    rig.database.close()
    return file, runs


@pytest.fixture
def data(played, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(played[0], tmp_path / "data")
    return tmp_path / "data"


def overwrite(file, page, noise, page_bytes=PAGE_BYTES):
    with file.open("r+b") as opened:
        opened.seek(page * page_bytes)
        opened.write(noise(page_bytes))


def salvaged(store, folder):
    """What `salvage` said, and a server on the result, which `verify` must find whole."""
    folder.mkdir()
    said = output("salvage", folder / "salvaged", *store)
    output("restore", folder / "salvaged", "--data", folder)
    assert "no damage" in output("verify", "--data", folder)
    return said, Rig(folder / FILE_NAME)


def lost_runs(rig, runs):
    """Those that do not come back exactly as they were, with all of their recording."""
    lost = set()
    for run_id, (token, view) in runs.items():
        client = rig.connect()
        asks = [("login", {"token": token}), ("replay", {"run": run_id}), ("step", {"ticks": 99})]
        replies = [client.ask(t, **fields) for t, fields in [*asks, ("resume", {"run": run_id})]]
        assert "internal" not in [reply.get("code") for reply in replies]
        if replies[0]["t"] == "ok" and (replies[1]["t"], replies[3]["t"], client.view) != (
            "ok",
            "ok",
            view,
        ):
            lost.add(run_id)
    rig.database.close()
    return lost


def test_a_whole_store_verifies_and_is_salvaged_whole(played, data, tmp_path):
    assert f"accounts: {PLAYERS + 2}, runs: {2 * PLAYERS + 1}" in output("verify", "--data", data)
    said, rig = salvaged(["--data", data], tmp_path / "new")
    assert "Nothing was left out" in said
    assert lost_runs(rig, played[1]) == set()


def test_a_run_that_is_deleted_and_not_yet_removed_is_no_damage(played, data):
    rig, (run_id, (token, _)) = Rig(data / FILE_NAME), next(iter(played[1].items()))
    rig.connect().login(token).ok("delete", run=run_id)
    rig.database.close()
    assert "no damage" in output("verify", "--data", data)


@pytest.mark.parametrize("noise", ["zeros", "random"])
def test_whichever_page_is_overwritten_what_is_lost_is_said_and_the_rest_is_saved(
    played, data, tmp_path, noise
):
    whole, file, dice = played[0].read_bytes(), data / FILE_NAME, random.Random(2)
    pages = range(len(whole) // PAGE_BYTES)
    losses = 0
    for page in dice.sample(pages, sized(12, len(pages))):
        file.write_bytes(whole)
        overwrite(file, page, dice.randbytes if noise == "random" else bytes)
        damaged, verdict = file.read_bytes(), run("verify", "--data", data)
        if "None of it can be read" in verdict.output:
            assert "None of it" in complaint("salvage", tmp_path / "none", "--data", data)
            assert page in schema_pages(played[0])
            continue
        said, rig = salvaged(["--data", data], tmp_path / str(page))
        lost = lost_runs(rig, played[1])
        assert lost <= set(re.findall(r"Run (\w+):", said)), (page, said)
        assert verdict.exit_code == 1 or "Nothing was left out" in said
        assert file.read_bytes() == damaged
        losses += bool(lost)
    assert losses


def schema_pages(file):
    with closing(sqlite3.connect(file)) as store:
        query = "SELECT pageno - 1 FROM dbstat WHERE name = 'sqlite_schema'"
        return [page for (page,) in store.execute(query)]


def test_a_file_that_is_cut_short_gives_what_it_still_has(played, data, tmp_path):
    with (data / FILE_NAME).open("r+b") as file:
        file.truncate(file.seek(0, 2) - 3 * PAGE_BYTES)
    assert run("verify", "--data", data).exit_code == 1
    _, rig = salvaged(["--data", data], tmp_path / "new")
    assert len(lost_runs(rig, played[1])) < PLAYERS


def test_a_changed_byte_is_found_though_the_database_sees_nothing_wrong(played, data):
    run_id = list(played[1])[1]
    with closing(sqlite3.connect(data / FILE_NAME)) as store, store:
        [(save,)] = store.execute("SELECT data FROM saves WHERE run = ?", [run_id])
        changed = save[:-9] + bytes([save[-9] ^ 1]) + save[-8:]
        store.execute("UPDATE saves SET data = ? WHERE run = ?", [changed, run_id])
    verdict = run("verify", "--data", data)
    assert verdict.exit_code == 1
    assert re.findall(r"Run (\w+): its save is lost", verdict.stdout) == [run_id]


def overwrite_some_tails(file):
    with closing(sqlite3.connect(file)) as store:
        leaves = "SELECT pageno - 1 FROM dbstat WHERE name = 'tails' AND pagetype = 'leaf'"
        page = store.execute(f"{leaves} ORDER BY path").fetchone()[0]
    overwrite(file, page, bytes)


def test_just_the_runs_that_lost_their_last_steps_are_named(played, data, tmp_path):
    overwrite_some_tails(data / FILE_NAME)
    said, rig = salvaged(["--data", data], tmp_path / "new")
    assert set() < lost_runs(rig, played[1]) == set(re.findall(r"Run (\w+):", said))


def test_a_run_whose_tails_are_damaged_is_listed_and_can_be_deleted(played, data):
    overwrite_some_tails(data / FILE_NAME)
    (finished, _), (damaged, (token, _)), *_ = played[1].items()
    rig = Rig(data / FILE_NAME)
    client = rig.connect().login(token)
    assert client.ask("resume", run=damaged)["damaged"]
    assert [each["run"] for each in client.ok("runs")["runs"]] == [damaged, finished]
    client.ok("delete", run=damaged)
    assert [each["run"] for each in client.ok("runs")["runs"]] == [finished]
    rig.database.close()


def test_a_page_of_postgresql_is_gone_round(played, postgres, tmp_path):
    url = postgres.new_database()
    output("restore", played[0], "--database", url)
    assert "no damage" in output("verify", "--database", url)
    with psycopg.connect(url, autocommit=True) as store:
        [(path,)] = store.execute(
            "SELECT current_setting('data_directory') || '/' || pg_relation_filepath('tails')"
        )
        # A copy of the database reads the file anew, where this one would use its buffers.
        store.execute("CHECKPOINT")
    overwrite(type(tmp_path)(path), 0, random.Random(3).randbytes, page_bytes=8192)
    name, copy = url.rpartition("/")[2], f"{url}_copy"
    with psycopg.connect(postgres.new_database(), autocommit=True) as other:
        other.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name} STRATEGY FILE_COPY")
    assert run("verify", "--database", copy).exit_code == 1
    said, rig = salvaged(["--database", copy], tmp_path / "new")
    assert set() < lost_runs(rig, played[1]) <= set(re.findall(r"Run (\w+):", said))


@pytest.mark.parametrize("size", [0, 100])
def test_an_emptied_store_stops_the_start_and_is_left_alone(data, size):
    with (data / FILE_NAME).open("r+b") as file:
        file.truncate(size)
    said = refusal("--data", data)
    assert str(data / FILE_NAME) in said
    assert "restore" in said
    assert "None of it can be read" in complaint("verify", "--data", data)
    assert (data / FILE_NAME).stat().st_size == size


def test_both_work_beside_a_server_and_salvage_overwrites_nothing(tmp_path):
    with ServerProcess(tmp_path) as server, Wire(server) as wire:
        wire.register().ok("new", game="sweeper")
        assert "runs: 1" in output("verify", "--data", tmp_path)
        assert "runs: 1" in output("salvage", tmp_path / "copy", "--data", tmp_path)
        assert "exists" in complaint("salvage", tmp_path / FILE_NAME, "--data", tmp_path)
