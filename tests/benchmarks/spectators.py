"""One Loop with a crowd watching, and a bare Twisted server that writes as much to as many."""

import asyncio
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.benchmarks.server import cpu_seconds
from tests.support.wire import Wire

SPECTATORS, SPEED, SECONDS = 1000, 2, 10
TICKS_PER_SECOND, PATCH_BYTES = 4 * SPEED, 200


@contextmanager
def discarding_input(sockets):
    loop = asyncio.get_running_loop()
    for each in sockets:
        loop.add_reader(each, each.recv, 2**16)
    try:
        yield
    finally:
        for each in sockets:
            loop.remove_reader(each)


async def cost_of_each_write(pid, sockets, count_ticks):
    """In microseconds of the server's CPU."""
    with discarding_input(sockets):
        await asyncio.sleep(1)
        ticks, cpu = count_ticks(), cpu_seconds(pid)
        await asyncio.sleep(SECONDS)
        cpu = cpu_seconds(pid) - cpu
        return cpu * 1e6 / (count_ticks() - ticks) / len(sockets)


async def watch_the_live_run(server):
    with ExitStack() as stack:

        def gather():
            crowd = [stack.enter_context(Wire(server)) for _ in range(SPECTATORS)]
            [live] = crowd[0].ok("live")["runs"]
            for spectator in crowd:
                spectator.ok("watch", run=live["run"])
            return crowd

        def count_ticks():
            counter.ok("ping")
            return counter.view["tick"]

        counter, *crowd = await asyncio.to_thread(gather)
        sockets = [each.socket for each in crowd]
        return await cost_of_each_write(server.pid, sockets, count_ticks)


async def bare_write():
    command = [sys.executable, "-m", __name__]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(server.kill)
        address = ("127.0.0.1", int(server.stdout.readline()))
        counter, *crowd = (
            stack.enter_context(socket.create_connection(address)) for _ in range(SPECTATORS)
        )
        received = []

        def count_writes():
            received.append(len(counter.recv(2**20)))
            return sum(received) / PATCH_BYTES

        return await cost_of_each_write(server.pid, crowd, count_writes)


def serve_bare_writes():
    from twisted.internet import protocol, reactor, task

    transports, patch = [], bytes(PATCH_BYTES)

    class Spectator(protocol.Protocol):
        def connectionMade(self):
            self.transport.setTcpNoDelay(True)
            transports.append(self.transport)

    def tick():
        for transport in transports:
            transport.write(patch)

    port = reactor.listenTCP(0, protocol.Factory.forProtocol(Spectator), SPECTATORS, "127.0.0.1")
    print(port.getHost().port, flush=True)
    task.LoopingCall(tick).start(1 / TICKS_PER_SECOND)
    reactor.run()


if __name__ == "__main__":
    serve_bare_writes()
