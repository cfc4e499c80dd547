"""Clients that say nothing, or too little, on every transport at once."""

import select
import socket
import threading
from contextlib import suppress

from tests.faults.playing import ENDLESS_DUNGEON, LONG_LOOP, begin
from tests.faults.transports import PING, TRANSPORTS, Tcp, WebSocket, upgrade_request
from tests.faults.watching import query


def trickle(sockets):
    """Send each socket's bytes one at a time, until the server has something to say to each."""
    left = {each: iter(data) for each, data in sockets.items()}
    while left:
        for each in select.select(list(left), [], [], 0.05)[0]:
            del left[each]
        for each, data in left.items():
            with suppress(ConnectionError):
                each.send(bytes([next(data)]))


def test_hello_must_come_in_time(rigged, closing):
    server = rigged(hello_seconds=1)
    mute = closing(Tcp(server, hello=False))
    slow = closing(Tcp(server, hello=False))
    slow_head = closing(socket.create_connection((server.host, server.http_port)))
    mute_websocket = closing(WebSocket(server, hello=False))
    head = upgrade_request(server, Cookie="x" * 4000)
    trickle({slow.socket: slow.padded("hello", 4000, protocol=1), slow_head: head})
    assert [each.farewell() for each in (mute, slow, mute_websocket)] == ["idle"] * 3
    with suppress(ConnectionResetError):
        assert slow_head.recv(1) == b""


def test_a_client_that_vanishes_or_trickles_is_noticed_and_its_run_saved(rigged, closing):
    server = rigged(idle_seconds=2)
    vanished = [begin(closing(t(server)).register(), **LONG_LOOP) for t in TRANSPORTS.values()]
    slow = [closing(transport(server)) for transport in TRANSPORTS.values()]
    trickle({each.socket: each.padded("ping", 4000) for each in slow})
    assert {each.farewell() for each in vanished + slow} == {"idle"}
    for each in vanished:
        stored = query(server, "SELECT owner, seq FROM runs WHERE id = ?", each.run)
        assert stored == [(None, each.mirror.seq)]


def test_websocket_pings_are_answered_but_are_no_sign_of_life(rigged, closing):
    client = closing(WebSocket(rigged(idle_seconds=1)))
    over = threading.Event()

    def ping():
        with suppress(OSError):
            while not over.wait(0.02):
                client.write(client.header(0, PING))

    threading.Thread(target=ping, daemon=True).start()
    try:
        assert client.farewell() == "idle"
    finally:
        over.set()
    assert client.pongs


def test_time_spent_not_being_read_is_not_silence(rigged, closing):
    server = rigged(idle_seconds=2)
    server.hold("build")
    waiting = []
    for transport in TRANSPORTS.values():
        waiting.append(client := closing(transport(server)))
        client.write(client.request("new", **ENDLESS_DUNGEON, practice=True))
        client.send("ping")
    # Whoever falls silent after them is the clock.
    assert closing(Tcp(server)).farewell() == "idle"
    server.release("build")
    for client in waiting:
        assert [client.reply()["t"], client.reply()["t"]] == ["ok", "ok"]
