"""SIGTERM saves every world, tells every client, and always ends."""

import resource
import signal

import pytest

from tests.faults.playing import ENDLESS_DUNGEON, LONG_LOOP, WAIT, begin, game_part
from tests.faults.transports import TRANSPORTS, Tcp, WebSocket
from tests.faults.watching import eventually, metric, query
from tests.support.sweeps import sized

WORLDS = sized(150, 2000)


@pytest.fixture
def _many_files():
    before = _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2 * WORLDS + 1024), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


@pytest.mark.usefixtures("_many_files")
def test_every_live_world_is_saved_and_its_player_told(rigged, closing):
    server = rigged(tick_load=1000, idle_seconds=3600, unread_seconds=3600)
    transports = list(TRANSPORTS.values())
    players = [closing(transports[number % 3](server)) for number in range(WORLDS)]
    for number, player in enumerate(players):
        player.send("register", name=f"player-{number}")
        player.send("new", game="loop", paused=True)
    for player in players:
        player.token, player.run = player.reply()["token"], player.reply()["run"]
    for player in players:
        player.send("clock", paused=False)
    eventually(lambda: metric(server, "ticks_total") > 2 * WORLDS)

    assert server.stop() == 0

    assert {player.farewell() for player in players} == {"shutdown"}
    assert query(server, "SELECT COUNT(*) FROM tails") == [(0,)]
    with Tcp(server.start()) as client:
        for player in players:
            client.login(player.token).ok("resume", run=player.run)
            assert client.mirror.seq == player.mirror.seq
            assert game_part(client.view) == game_part(player.view)


def test_a_stuck_store_does_not_hang_the_exit(rigged, closing):
    server = rigged(shutdown_seconds=1)
    player = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    player.act("wait")
    server.hold("write")
    player.send("act", action=WAIT)
    eventually(lambda: server.is_held("write"))

    assert server.stop() == 1

    assert [message["t"] for message in iter(player.read, None)] == ["patch", "bye"]
    server.release("write")
    with Tcp(server.start()) as client:
        client.login(player.token).ok("resume", run=player.run)
        assert client.snapshot["acts"] == 1


def test_a_slow_store_is_waited_for_and_its_replies_come_before_the_bye(rigged, closing):
    server = rigged(shutdown_seconds=120)
    player = begin(closing(Tcp(server)).register(), **ENDLESS_DUNGEON)
    onlooker = closing(Tcp(server))
    server.hold("write")
    player.send("act", action=WAIT)
    eventually(lambda: server.is_held("write"))
    server.process.terminate()
    assert onlooker.farewell() == "shutdown"
    server.release("write")
    assert player.reply()["t"] == "ok"
    assert player.farewell() == "shutdown"
    assert server.process.wait() == 0


def test_clients_that_neither_read_nor_close_do_not_hang_the_exit(rigged, closing):
    server = rigged(shutdown_seconds=3600, hello_seconds=3600)
    for transport in (Tcp, WebSocket):
        deaf = begin(closing(transport(server, window=4096)).register(), **LONG_LOOP)
        deaf.write(deaf.request("sync") * 200)
        closing(transport(server, hello=False))
    assert server.stop(signal.SIGINT) == 0
    assert query(server, "SELECT owner FROM runs") == [(None,), (None,)]
