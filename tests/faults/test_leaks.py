"""Whatever a world or a connection took is given back."""

import socket
from concurrent.futures import ThreadPoolExecutor

from tests.faults.playing import GAMES
from tests.faults.transports import TRANSPORTS, Tcp, WebSocket
from tests.faults.watching import MIB, MemoryWatch, eventually, linux_only, metric, sized

WORLDS = sized(500, 10_000)
WORLDS_A_VISIT = 5
TRANSPORT_OF_VISIT = list(TRANSPORTS.values())
# What must not be left at all, by the name of its type.
TRANSIENT = ["World", "Journal", "Replay", "Tape", "Beat", "Connection", "HttpProtocol", "Answer"]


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
    # A cancelled beat stays until its slot comes round.
    return eventually(lambda: _if_quiet(server.census()))


def _if_quiet(census):
    return None if any(census[name] for name in TRANSIENT) else census


@linux_only
def test_memory_and_timers_are_back_where_they_began(rigged):
    server = rigged()
    with Tcp(server) as client:
        client.register().ok("new", game="sweeper", daily=True)

    def visits(count):
        with ThreadPoolExecutor(12) as pool:
            list(pool.map(lambda number: visit(server, client.token, number), range(count)))

    # The first visits fill caches.
    visits(27)
    before, memory = census_at_rest(server), MemoryWatch(server)
    visits(WORLDS // WORLDS_A_VISIT)
    growth = census_at_rest(server) - before
    # One of the server's few regular timers may have been running at the first count.
    assert growth.pop("timers", 0) <= 1
    assert growth.pop("files", 0) == 0
    assert growth.pop("allocations", 0) < 2000
    assert max(growth.values(), default=0) < 50, growth
    assert memory.growth < 32 * MIB
    assert "Traceback" not in server.log()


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
