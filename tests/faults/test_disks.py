"""An overwritten page, a disk that is really full, and a file that shrinks."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults import maps
from tests.faults.playing import ENDLESS_DUNGEON, WAIT, begin
from tests.faults.transports import Tcp
from tests.faults.watching import MIB, eventually, fetch, query
from tests.support.server import ServerProcess
from tickhold_server.store.sqlite import FILE_NAME, PAGE_BYTES


def test_a_damaged_page_fails_only_its_runs_and_the_log_names_them(rigged, closing):
    server = rigged()
    players = [begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON) for _ in range(30)]
    for player in players:
        player.ok("leave")
    server.stop()
    leaves = "SELECT pageno, ncell FROM dbstat WHERE name = 'chunks' AND pagetype = 'leaf'"
    page, runs_on_it = query(server, f"{leaves} ORDER BY path")[3]
    with (server.data_dir / FILE_NAME).open("r+b") as file:
        file.seek((page - 1) * PAGE_BYTES)
        file.write(random.Random(1).randbytes(PAGE_BYTES))
    server.start()

    failed = {}
    again = {each.run: closing(Tcp(server)).login(each.token) for each in players}
    for request in ("resume", "act", "leave"):
        server.hold("write")
        for run, client in again.items():
            client.send(request, run=run, action=WAIT)
        server.release("write")
        for run, client in list(again.items()):
            if (reply := client.reply())["t"] == "error":
                failed[run] = reply["code"], reply.get("damaged")
                del again[run]

    assert list(failed.values()) == [("storage", True)] * runs_on_it
    events = map(json.loads, server.log().splitlines())
    assert {each["run"] for each in events if each.get("event") == "damaged"} == set(failed)

    for player in players:
        closing(Tcp(server)).login(player.token).ok("delete", run=player.run)

    def left():
        return {run for (run,) in query(server, "SELECT id FROM runs")}

    # Removing a row may touch the page beside it, so a few neighbours stay too.
    eventually(lambda: all(f"run {run} is damaged, so its" in server.log() for run in left()))
    assert set(failed) <= left()
    assert len(left()) < len(players) / 2


@pytest.fixture
def small_disk(tmp_path):
    """A server whose data is on a file system of 8 MiB, which only it has mounted."""
    mounting = f'mount -t tmpfs -o size=8m none "{tmp_path}" && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mounting, "sh"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("needs a mount namespace")
    serving = [*command, sys.executable, "-m", "tickhold_server"]
    with ServerProcess(tmp_path, command=serving) as server:
        server.disk = Path(f"/proc/{server.pid}/root{tmp_path}")
        yield server


def bulky_run(client, dice):
    """The reply to a `new` that stores about 100 kB."""
    text = maps.dungeon()[:-1] + f',"noise":"{dice.randbytes(100_000).hex()}"}}'
    return client.ask("new", game="dungeon", map_text=text)


def test_on_a_full_disk_health_fails_and_deleting_runs_frees_it(small_disk, closing):
    server, dice, runs = small_disk, random.Random(1), []
    mover = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    mover.act("wait")
    filler = closing(Tcp(server)).register()
    # A refusal empties the log, which may make room for a few more.
    before = None
    while len(runs) != before:
        before = len(runs)
        while (reply := bulky_run(filler, dice))["t"] == "ok":
            runs.append(reply["run"])
        assert reply["code"] == "storage"
    assert len(runs) > 30
    assert fetch(server, "/healthz")[0] == 503
    assert (server.disk / f"{FILE_NAME}-wal").stat().st_size < MIB

    for run in runs:
        filler.ok("delete", run=run)
    eventually(lambda: fetch(server, "/healthz")[0] == 200)
    mover.ok("act", action=WAIT, n=2)
    assert bulky_run(filler, dice)["t"] == "ok"
    assert "Traceback" not in server.log()


def test_runs_can_be_deleted_when_another_program_has_filled_the_disk(small_disk, closing):
    server, dice = small_disk, random.Random(1)
    player = closing(Tcp(server)).register()
    runs = [bulky_run(player, dice)["run"] for _ in range(30)]
    with pytest.raises(OSError, match="No space"):
        (server.disk / "other").write_bytes(bytes(8 * MIB))
    assert fetch(server, "/healthz")[0] == 503
    for run in runs:
        player.ok("delete", run=run)
    eventually(lambda: fetch(server, "/healthz")[0] == 200)
    assert bulky_run(player, dice)["t"] == "ok"


def test_the_file_shrinks_once_most_runs_are_deleted(rigged, closing):
    server, dice = rigged(), random.Random(1)
    with Tcp(server).register() as player:
        kept, *others = [bulky_run(player, dice)["run"] for _ in range(40)]
    server.stop()
    file = server.data_dir / FILE_NAME
    assert file.stat().st_size > 4_000_000
    player = closing(Tcp(server.start())).login(player.token)
    for run in others:
        player.ok("delete", run=run)
    eventually(lambda: file.stat().st_size < 500_000)
    player.ok("resume", run=kept)
