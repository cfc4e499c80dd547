"""Clients that do not read what they are sent."""

import threading

from tests.faults import maps
from tests.faults.playing import WAIT, begin
from tests.faults.transports import PING, TRANSPORTS, Tcp, WebSocket
from tests.faults.watching import MIB, MemoryWatch, byes, eventually, linux_only, metric

# Its snapshot takes about 100 KB.
STREWN = {"game": "dungeon", "map_text": maps.dungeon(side=60, entities=3600)}
WINDOW = 4096


def fall_behind(server, client, requests):
    """Ask, read nothing, and say how much the server sent before it stopped."""
    start = metric(server, "sent_bytes_total")
    threading.Thread(target=client.write, args=[requests], daemon=True).start()
    sent = [start]

    def has_stopped():
        sent.append(metric(server, "sent_bytes_total"))
        return sent[-1] - start > 256 * 1024 and sent[-5:] == sent[-1:] * 5

    eventually(has_stopped)
    return sent[-1] - start


@linux_only
def test_its_requests_are_not_read_and_none_is_refused(server, connect):
    client = begin(connect(window=WINDOW).register(), **STREWN)
    memory = MemoryWatch(server)
    assert fall_behind(server, client, client.request("sync") * 60) < MIB + MIB // 2
    client.send("act", action=WAIT)
    with Tcp(server) as spectator:
        spectator.ok("watch", run=client.run)
        assert spectator.snapshot["acts"] == 0
    assert memory.growth < 8 * MIB
    assert {client.reply()["t"] for _ in range(61)} == {"ok"}
    assert client.view["tick"] == 1


def test_its_patches_stop_and_a_snapshot_comes_first_when_it_reads_again(server, connect, closing):
    player = begin(closing(Tcp(server)).register(), **STREWN)
    spectator = connect(window=WINDOW)
    spectator.ok("watch", run=player.run)
    fall_behind(server, spectator, spectator.request("sync") * 20)
    for _ in range(5):
        player.act("wait")
    while spectator.until("snapshot")["seq"] == 0:
        pass
    assert spectator.view == player.view
    assert "patch" not in {push["t"] for push in spectator.pushes}
    spectator.send("ping")
    while spectator.reply()["id"] == 0:
        pass
    player.act("wait")
    spectator.until("patch")
    assert spectator.view == player.view


def test_it_is_sent_away_in_the_end_with_its_run_saved(rigged, closing):
    server = rigged(unread_seconds=0.5)
    clients = [
        begin(closing(transport(server, window=WINDOW)).register(), **STREWN)
        for transport in TRANSPORTS.values()
    ]
    for client in clients:
        client.act("wait")
        client.write(client.request("sync") * 300)
    eventually(lambda: metric(server, "connections") == metric(server, "worlds") == 0)
    assert byes(server, "too_slow") == len(clients)
    with Tcp(server) as again:
        for client in clients:
            again.login(client.token).ok("resume", run=client.run)
            assert again.snapshot["acts"] == 1


def test_its_websocket_pings_are_not_read_either(server, closing):
    client = closing(WebSocket(server, window=WINDOW))
    pings = (client.header(125, PING) + bytes(125)) * 12_000
    assert fall_behind(server, client, pings + client.request("ping")) < MIB
    assert client.reply()["t"] == "ok"
    assert client.pongs == 12_000
