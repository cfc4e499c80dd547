"""Another player is served beside every kind of bad client. How quickly is a benchmark's to say."""

import signal
from contextlib import contextmanager

import pytest

from tests.faults import maps
from tests.faults.bad_clients import BEHAVIOURS, VICTIM, floods_frames, misbehaving
from tests.faults.playing import ENDLESS_DUNGEON, LONG_LOOP, begin
from tests.faults.transports import Tcp, WebSocket
from tests.faults.watching import MIB, MemoryWatch, eventually, linux_only, metric, query
from tests.support.sweeps import sized
from tickhold_server.worlds.services import is_large

MOVES = sized(20, 500)


@linux_only
@pytest.mark.parametrize("transport", [Tcp, WebSocket])
def test_a_player_is_served_and_memory_is_bounded_among_all_bad_clients(rigged, transport):
    server = rigged()
    with Tcp(server) as victim:
        victim.register(VICTIM, password="secret")
    kinds = [each for each in BEHAVIOURS if (each, transport) != (floods_frames, Tcp)]
    memory = MemoryWatch(server)
    with transport(server) as player, misbehaving(kinds, lambda: transport(server)):
        begin(player.register(), **ENDLESS_DUNGEON)
        while player.view["tick"] < MOVES or metric(server, "sent_bytes_total") < 3 * MIB:
            player.act("wait")
    eventually(lambda: metric(server, "connections") == metric(server, "worlds") == 0)
    assert memory.growth < 200 * MIB
    assert "Traceback" not in server.log()


def test_a_flood_is_read_more_slowly_and_nothing_is_refused(connect):
    flooder, count = connect(), 2000
    flooder.write(b"".join(flooder.request("ping", id=number) for number in range(count)))
    assert [flooder.reply() for _ in range(count)] == [{"t": "ok", "id": n} for n in range(count)]


def test_pipelined_steps_let_other_work_in_between(server, connect):
    stepper = begin(connect().register(), **LONG_LOOP, paused=True)
    # With one payer they take turns, whatever each has cost so far.
    visitor = connect().login(stepper.token)
    # Both are waiting when the server next looks, so only turns can put one inside the other.
    with frozen(server):
        stepper.write(stepper.request("step", ticks=1000) * 2)
        visitor.write((visitor.request("watch", run=stepper.run) + visitor.request("leave")) * 500)
    visits_at = set()
    while (message := stepper.receive())["t"] != "ok":
        if message["t"] == "audience":
            visits_at.add(stepper.mirror.seq)
    assert any(0 < seq < message["ticks"] for seq in visits_at)


def test_a_small_map_does_not_wait_behind_those_who_keep_asking_for_large_ones(rigged, closing):
    server = rigged(connection_share=0.0001)
    # Any larger, and it would not be built on the same thread as the small one.
    large = {"game": "dungeon", "map_text": maps.dungeon(side=30, entities=900)}
    assert not is_large(large["map_text"])
    hogs = [begin(closing(Tcp(server)).register(), **large) for _ in range(4)]
    modest = closing(Tcp(server)).register()
    server.hold("build")
    for asked, client in enumerate([*hogs, modest], 1):
        client.send("new", **(ENDLESS_DUNGEON if client is modest else large))
        eventually(lambda asked=asked: server.census()["Plan"] == asked)
    server.release("build")
    runs = [client.reply()["run"] for client in [*hogs, modest]]
    in_order = [run for (run,) in query(server, "SELECT id FROM runs ORDER BY attached_at")]
    assert in_order.index(runs[-1]) < len(in_order) - 1


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)
