"""A full disk, a slow store, a locked database and a damaged save."""

import resource
from contextlib import contextmanager

import pytest

from tests.faults.playing import (
    ENDLESS_DUNGEON,
    GAMES,
    LONG_LOOP,
    WAIT,
    begin,
    game_part,
    replayed,
    see_ticks,
)
from tests.faults.transports import Tcp
from tests.faults.watching import (
    MIB,
    MemoryWatch,
    eventually,
    fetch,
    linux_only,
    open_store,
    query,
)
from tests.support.server import ServerProcess
from tickhold_server.net.outbox import MAX_WAITING_REPLIES

TICKS_A_SECOND = 4


@contextmanager
def full_disk(server):
    """For this process alone no file can grow, so the next commit is cut off in mid-write."""
    size = (server.data_dir / "tickhold.db-wal").stat().st_size + 1000
    before = _, hard = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (size, hard))
    yield
    if server.process.poll() is None:
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def locked_database(server):
    with open_store(server) as store:
        store.execute("BEGIN IMMEDIATE")
        yield


@linux_only
@pytest.mark.parametrize("fault", [full_disk, locked_database])
def test_worlds_go_back_to_what_stands_and_on_when_the_store_returns(rigged, closing, fault):
    server = rigged()
    mover = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    mover.act("wait")
    stands = mover.view
    walker = begin(closing(Tcp(server)).register(), **LONG_LOOP)
    practiser = begin(closing(Tcp(server)), **LONG_LOOP, practice=True)

    with fault(server):
        mover.write(mover.request("act", action=WAIT) * 3)
        assert [mover.reply()["code"] for _ in range(3)] == ["storage"] * 3
        mover.until("snapshot")
        assert (mover.view, mover.snapshot["acts"]) == (stands, 1)
        walker.until("snapshot")
        assert walker.view["clock"]["paused"]
        practiser.ok("ping")
        see_ticks(practiser, 2)

    mover.ok("act", action=WAIT, n=2)
    walker.ok("clock", paused=False)
    see_ticks(walker, 2)
    walker.ok("clock", paused=True)
    for player in (mover, walker):
        view = player.view
        replayed(player, player.run)
        assert game_part(player.view) == game_part(view)
    assert "Traceback" not in server.log()


@linux_only
def test_the_last_good_save_survives_a_full_disk_and_a_crash(rigged, closing):
    server = rigged()
    player = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    player.act("wait")
    stands, memory = player.view, MemoryWatch(server)
    with full_disk(server):
        player.write(player.request("act", action=WAIT) * 2000)
        assert {player.reply()["code"] for _ in range(2000)} == {"storage"}
        for request in ("new", "register", "leave", "resume"):
            assert player.refused(request, game="loop", name="new", run=player.run) == "storage"
        assert memory.growth < 16 * MIB
        server.kill()
    with Tcp(server.start()) as client:
        client.login(player.token).ok("resume", run=player.run)
        assert client.view == stands
        assert len(client.ok("runs")["runs"]) == 1
    assert query(server, "PRAGMA integrity_check") == [("ok",)]


@linux_only
def test_a_slow_store_holds_replies_and_worlds_but_nobody_else(rigged, closing):
    server = rigged()
    mover = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    walker = begin(closing(Tcp(server)).register(), **LONG_LOOP, paused=True)
    stepper = begin(closing(Tcp(server)).register(), **LONG_LOOP, paused=True)
    practiser = begin(closing(Tcp(server)), **LONG_LOOP, practice=True)
    memory, moves = MemoryWatch(server), 4 * MAX_WAITING_REPLIES

    server.hold("write")
    walker.send("clock", paused=False)
    mover.write(mover.request("act", action=WAIT) * moves)
    stepper.send("step", ticks=10)
    # The practice world is the clock here: it shows that well over two seconds pass.
    practiser.ok("ping")
    see_ticks(practiser, 4 * TICKS_A_SECOND)
    assert fetch(server, "/healthz")[0] == 503
    with Tcp(server) as spectator:
        spectator.ok("watch", run=walker.run)
        assert spectator.view["tick"] <= 2 * TICKS_A_SECOND + 1
        spectator.ok("watch", run=mover.run)
        assert spectator.snapshot["acts"] == MAX_WAITING_REPLIES
    assert memory.growth < 16 * MIB
    server.release("write")

    assert {mover.reply()["t"] for _ in range(moves)} == {"ok"}
    assert stepper.reply()["ticks"] == 10
    see_ticks(walker, 3 * TICKS_A_SECOND)
    assert fetch(server, "/healthz")[0] == 200


TAILS = "tails (run, last_seq, journal, recording)"
DAMAGE = {
    "garbled": "UPDATE saves SET data = x'00112233' WHERE run = ?",
    "cut short": "UPDATE saves SET data = substr(data, 1, 40) WHERE run = ?",
    "missing": "DELETE FROM saves WHERE run = ?",
    "from the future": "UPDATE saves SET version = 999 WHERE run = ?",
    "of another game": "UPDATE runs SET game = 'loop' WHERE id = ?",
    "garbled journal": f"INSERT INTO {TAILS} VALUES (?, 1, x'c1c1', x'')",
    "endless journal": f"INSERT INTO {TAILS} VALUES (?, 1, x'ceffffffff', x'')",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Damage is logged with its traceback."""
    with ServerProcess(tmp_path_factory.mktemp("server")) as process:
        yield process


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_save_is_reported_and_leaves_the_others_usable(server, closing, damage):
    client = closing(Tcp(server)).register()
    damaged = client.ok("new", game="sweeper")["run"]
    others = [client.ok("new", game=game)["run"] for game in GAMES]
    query(server, DAMAGE[damage], damaged)

    refusal = client.ask("resume", run=damaged)

    assert (refusal["code"], refusal["damaged"]) == ("storage", True)
    assert damaged in server.log()
    client.ok("save")
    assert len(client.ok("runs")["runs"]) == 1 + len(others)
    for run in others:
        client.ok("resume", run=run)
    client.ok("delete", run=damaged)


def test_a_damaged_recording_is_reported_and_the_run_goes_on(server, closing):
    client = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    client.act("wait")
    client.ok("leave")
    query(server, "UPDATE chunks SET data = x'00' WHERE run = ?", client.run)
    refusal = client.ask("replay", run=client.run)
    assert (refusal["code"], refusal["damaged"]) == ("storage", True)
    client.ok("resume", run=client.run)
    client.act("wait")


def test_a_player_who_hangs_up_on_a_slow_store_finds_the_moves_afterwards(rigged, closing):
    server = rigged()
    player = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    again = closing(Tcp(server)).login(player.token)
    server.hold("write")
    for _ in range(2):
        player.send("act", action=WAIT)
        player.until("patch")
        eventually(lambda: server.is_held("write"))
    player.reset()
    again.send("resume", run=player.run)
    server.release("write")
    assert again.reply()["t"] == "ok"
    assert again.view == player.view
