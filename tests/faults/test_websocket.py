"""What only WebSocket has: the handshake, origins, subprotocols, fragments and close frames."""

import json
import socket

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect as websocket

from tests.faults.playing import ENDLESS_DUNGEON, GAMES, WAIT, begin
from tests.faults.transports import (
    BINARY,
    CLOSE,
    CONTINUATION,
    PING,
    TEXT,
    JsonWebSocket,
    Tcp,
    WebSocket,
    upgrade_request,
)
from tests.faults.watching import MIB
from tests.support.server import ServerProcess
from tickhold_protocol import decode, encode


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = {
        "TICKHOLD_ALLOWED_ORIGINS": "https://Friend.example/",
        "TICKHOLD_PUBLIC_URL": "https://games.example/tickhold",
    }
    with ServerProcess(tmp_path_factory.mktemp("server"), env=env) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@pytest.fixture(params=[WebSocket, JsonWebSocket])
def transport(request):
    return request.param


def status_of(server, request):
    with socket.create_connection((server.host, server.http_port)) as peer:
        peer.sendall(request)
        with peer.makefile("rb") as response:
            return int(response.readline().split()[1])


@pytest.mark.parametrize(
    ("subprotocol", "dumps", "loads", "kind"),
    [
        ("tickhold.1.msgpack", encode, decode, bytes),
        ("tickhold.1.json", json.dumps, json.loads, str),
    ],
)
def test_a_library_can_speak_each_subprotocol(server, subprotocol, dumps, loads, kind):
    with websocket(server.ws_url, subprotocols=["chat", subprotocol], proxy=None) as peer:
        assert peer.subprotocol == subprotocol
        peer.send(dumps({"t": "hello", "id": 1, "protocol": 1}))
        assert type(reply := peer.recv()) is kind
        assert loads(reply)["t"] == "ok"
        peer.send(dumps({"t": "ping", "id": 2, "pad": "é" * 100_000}))
        assert loads(peer.recv()) == {"t": "ok", "id": 2}
        assert peer.ping().wait(120)
        peer.send(dumps({"t": "ping"}))
        assert loads(peer.recv())["code"] == "bad_frame"
        with pytest.raises(ConnectionClosedError, match="received 1007"):
            peer.recv()


@pytest.mark.parametrize("game", GAMES)
def test_a_run_looks_the_same_as_over_tcp(server, connect, closing, game):
    player = begin(connect().register(), game=game, seed="same", paused=True)
    spectator = closing(Tcp(server))
    spectator.ok("watch", run=player.run)
    if game == "loop":
        player.ok("step", ticks=50)
    else:
        player.ok("act", action=player.ok("actions")["actions"][0]["action"])
    spectator.ok("ping")
    assert player.mirror.seq > 0
    assert (player.view, player.mirror.legend) == (spectator.view, spectator.mirror.legend)


@pytest.mark.parametrize("offered", [None, "chat", "tickhold.2.json"])
def test_a_subprotocol_must_be_asked_for(server, offered):
    assert status_of(server, upgrade_request(server, Sec_WebSocket_Protocol=offered)) == 400


@pytest.mark.parametrize(
    ("origin", "host", "status"),
    [
        (None, "127.0.0.1:{port}", 101),
        ("http://127.0.0.1:{port}", "127.0.0.1:{port}", 101),
        ("http://localhost:{port}", "localhost:{port}", 101),
        ("https://friend.example", "127.0.0.1:{port}", 101),
        ("https://games.example", "games.example", 101),
        ("https://stranger.example", "127.0.0.1:{port}", 403),
        ("http://friend.example", "127.0.0.1:{port}", 403),
        ("https://friend.example.stranger.example", "127.0.0.1:{port}", 403),
        ("http://127.0.0.1:1", "127.0.0.1:{port}", 403),
        ("null", "127.0.0.1:{port}", 403),
        # A stranger's name that has been pointed at this machine.
        ("http://stranger.example:{port}", "stranger.example:{port}", 403),
    ],
)
def test_only_its_own_and_allowed_origins_are_let_in(server, origin, host, status):
    port = server.http_port
    request = upgrade_request(
        server, Origin=origin and origin.format(port=port), Host=host.format(port=port)
    )
    assert status_of(server, request) == status


def test_a_head_may_not_go_on_for_ever(server):
    assert status_of(server, b"GET /ws HTTP/1.1\r\nCookie: ".ljust(32 * 1024, b"x")) == 431


def test_a_message_may_come_in_fragments_with_pings_between(connect):
    client = connect()
    payload = client.dumps({"t": "ping", "id": 7})
    client.write(client.header(0, last=False))
    for byte in payload:
        client.write(client.header(1, CONTINUATION, False) + bytes([byte]) + client.header(0, PING))
    client.write(client.header(0, CONTINUATION))
    assert (client.reply()["id"], client.pongs) == (7, len(payload))


def test_fragments_count_together_and_are_refused_by_the_header_that_is_too_much(connect):
    client = connect()
    client.write(client.header(MIB, last=False) + bytes(MIB) + client.header(1, CONTINUATION))
    assert client.farewell() == "too_large"


@pytest.mark.parametrize(
    "frame",
    [
        pytest.param(lambda c: c.header(0, TEXT + BINARY - c.opcode), id="the other kind"),
        pytest.param(lambda c: c.packet(b'{"t":"\xff","id":1}'), id="not UTF-8"),
        pytest.param(lambda c: c.header(0, CONTINUATION), id="continues nothing"),
        pytest.param(lambda c: c.header(0, 3), id="unknown opcode"),
        pytest.param(lambda c: bytes([0x80 | c.opcode, 0]), id="unmasked"),
    ],
)
def test_a_wrong_frame_gets_a_bye(connect, frame):
    client = connect()
    client.write(frame(client))
    assert client.farewell() == "bad_frame"


def test_requests_before_a_close_frame_take_effect_and_the_run_is_left(connect):
    player = begin(connect().register(), **ENDLESS_DUNGEON)
    spectator = connect()
    spectator.ok("watch", run=player.run)
    player.write(player.request("act", action=WAIT) * 3 + player.header(0, CLOSE))
    assert spectator.until("detached")["reason"] == "left"
    assert spectator.view["tick"] == 3
