"""Whatever a world or a connection took is given back."""

import socket
from concurrent.futures import ThreadPoolExecutor

from tests.faults.playing import GAMES
from tests.faults.transports import TRANSPORTS, Tcp, WebSocket
from tests.faults.watching import MIB, MemoryWatch, eventually, linux_only, metric
from tests.support.sweeps import sized
from tickhold_server.net.connection import Connection
from tickhold_server.net.http import HttpProtocol
from tickhold_server.net.request import PendingRequest
from tickhold_server.store.sqlite import CACHED_STATEMENTS
from tickhold_server.worlds.journal import Journal
from tickhold_server.worlds.recording import RecordingReader
from tickhold_server.worlds.replay import Replay
from tickhold_server.worlds.ticker import RepeatingCall
from tickhold_server.worlds.world import World

WORLDS = sized(500, 10_000)
WORLDS_A_VISIT = 5
TRANSPORT_OF_VISIT = list(TRANSPORTS.values())
# What must not be left at all. The census goes by the names of types.
TRANSIENT = [
    kind.__name__
    for kind in (
        *(World, Journal, Replay, RecordingReader, RepeatingCall),
        *(Connection, HttpProtocol, PendingRequest),
    )
]
# How much of each may be added by hundreds of worlds without being a leak.
MOST_GROWTH = {
    # One of the server's few regular timers may have been running at the first count.
    "timers": 1,
    "files": 0,
    "allocations": 1999,
    # sqlite3 keeps a weak reference to each cursor, and sweeps out the dead after 200 more.
    "dead weak references": 249,
    # It also caches a statement for each size of batch that there has been.
    "Statement": CACHED_STATEMENTS,
}
MOST_GROWTH_OF_OTHER_TYPES = 49


def visit(server, token, number):
    """Open five worlds, fail to open as many, and leave them in every way there is."""
    transport, game = TRANSPORT_OF_VISIT[number % 3], GAMES[number // 3 % 3]
    with transport(server) as player, transport(server) as other:
        player.login(token).ok("new", game="loop", practice=True)
        run = player.ok("new", game=game, seed="leak")["run"]
        other.ok("watch", run=run)
        assert player.refused("new", game="dungeon", map_text="{") == "bad_map"
        assert player.refused("new", game="dungeon", map="maze", options={"width": 999})
        assert player.refused("new", game="sweeper", daily=True) == "limit"
        assert player.refused("resume", run=f"{number:x}") == "not_found"
        player.ok("leave")
        assert player.refused("resume", run=run, attachment="0") == "taken_over"
        player.ok("resume", run=run)
        other.login(token).ok("resume", run=run)
        other.ok("abandon")
        player.ok("replay", run=run)
        player.ok("clock", paused=False)
        other.ok("delete", run=run)
        other.ok("delete", run=other.ok("new", game="loop")["run"])
        player.send("new", game="loop", practice=True)
        other.write(other.header(1000) + b"half")
        if number % 2:
            player.reset()


def census_at_rest(server):
    eventually(lambda: metric(server, "connections") == metric(server, "worlds") == 0)
    # A cancelled call stays on the ticker until its slot comes round.
    return eventually(lambda: _if_quiet(server.census()))


def _if_quiet(census):
    return None if any(census[name] for name in TRANSIENT) else census


def visit_often(server, token, visits):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda number: visit(server, token, number), range(visits)))


def leaks(server, token, visits):
    """What has grown too much after the visits, and by how much."""
    before, memory = census_at_rest(server), MemoryWatch(server)
    visit_often(server, token, visits)
    growth = census_at_rest(server) - before
    assert memory.growth < 32 * MIB
    assert "Traceback" not in server.log()
    return {
        name: count
        for name, count in growth.items()
        if count > MOST_GROWTH.get(name, MOST_GROWTH_OF_OTHER_TYPES)
    }


@linux_only
def test_memory_and_timers_are_back_where_they_began(rigged):
    server = rigged()
    with Tcp(server) as client:
        client.register().ok("new", game="sweeper", daily=True)
    # The first visits fill caches.
    visit_often(server, client.token, 27)
    assert leaks(server, client.token, WORLDS // WORLDS_A_VISIT) == {}

    # The check can fail: it finds one small object kept for each new run, even in few visits.
    server.plant_leak()
    assert leaks(server, client.token, 20)["set"] >= 20


@linux_only
def test_half_a_message_goes_with_its_connection(rigged):
    server = rigged()
    memory = MemoryWatch(server)
    for transport in (Tcp, WebSocket) * 50:
        with transport(server) as client:
            client.write(client.header(MIB) + bytes(MIB - 1))
            client.socket.shutdown(socket.SHUT_WR)
            assert client.read() is None
    assert memory.growth < 16 * MIB
