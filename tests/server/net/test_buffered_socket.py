"""Write back-pressure, on a real socket."""

import random
from contextlib import suppress

import pytest_twisted

from tickhold_server.monitoring.metrics import Metrics
from tickhold_server.net.buffered_socket import BufferedSocket

CHUNK = 50_000


async def connected(loopback):
    near, far = await loopback.pair()
    return BufferedSocket(near.transport, Metrics()), near, far


def write_until_backlog(socket):
    """The reactor does not run meanwhile, so the peer takes nothing."""
    dice, written = random.Random(1), bytearray()
    while not socket.backlog:
        socket.write(chunk := dice.randbytes(CHUNK))
        written += chunk
    return written


@pytest_twisted.ensureDeferred
async def test_a_write_goes_to_the_kernel_without_waiting_for_the_reactor(loopback):
    socket, _, far = await connected(loopback)
    socket.write(b"now")
    assert socket.backlog == 0
    await loopback.until(lambda: far.received == b"now")


@pytest_twisted.ensureDeferred
async def test_what_the_peer_does_not_take_is_counted_and_arrives_in_order(loopback):
    socket, _, far = await connected(loopback)
    changes = []
    socket.on_change = lambda: changes.append(socket.backlog)
    written = write_until_backlog(socket)
    assert len(written) < 1024**2
    # The kernel has room again, but the next write must not overtake the backlog.
    with suppress(BlockingIOError):
        while True:
            far.received += far.transport.getHandle().recv(CHUNK)
    socket.write(b"last")
    await loopback.until(lambda: len(far.received) == len(written) + 4)
    assert far.received == written + b"last"
    assert 0 < changes[0] <= CHUNK
    assert changes[1:] == [changes[0] + 4, 0]


@pytest_twisted.ensureDeferred
async def test_corked_writes_wait_for_uncork_unless_they_are_many(loopback):
    socket, near, far = await connected(loopback)
    socket.cork()
    socket.write(b"second")
    near.transport.getHandle().send(b"first")
    socket.write(bytes(64 * 1024))
    socket.write(b"fourth")
    await loopback.until(lambda: len(far.received) > 64 * 1024 + 10)
    near.transport.getHandle().send(b"third")
    socket.uncork()
    await loopback.until(lambda: far.received.endswith(b"fourth"))
    assert far.received == b"firstsecond" + bytes(64 * 1024) + b"thirdfourth"


@pytest_twisted.ensureDeferred
async def test_a_paused_socket_is_not_read(loopback):
    socket, near, far = await connected(loopback)
    socket.set_reading(False)
    far.transport.getHandle().send(b"waits")
    socket.write(b"overtakes")
    await loopback.until(lambda: far.received)
    assert near.received == b""
    socket.set_reading(True)
    await loopback.until(lambda: near.received == b"waits")


@pytest_twisted.ensureDeferred
async def test_finishing_delivers_the_backlog_though_input_was_unread(loopback):
    socket, _, far = await connected(loopback)
    socket.set_reading(False)
    far.transport.write(bytes(500_000))
    written = write_until_backlog(socket)
    socket.finish()
    await loopback.until(lambda: far.closed)
    assert far.received == written


@pytest_twisted.ensureDeferred
async def test_aborting_does_not_wait_for_a_peer_that_does_not_read(loopback):
    socket, near, far = await connected(loopback)
    far.transport.pauseProducing()
    write_until_backlog(socket)
    socket.abort()
    await loopback.until(lambda: near.closed)
    assert far.received == b""
