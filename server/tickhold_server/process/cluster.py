"""Making a server one of several on PostgreSQL."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgpack

from tickhold_server.config.settings import Settings
from tickhold_server.net.forwarding.forwarding import ClusterForwarding
from tickhold_server.net.forwarding.links import SILENT_SWEEPS
from tickhold_server.net.forwarding.sender import Sender
from tickhold_server.net.passwords import Passwords
from tickhold_server.net.server import Server
from tickhold_server.process.periodic import EXPIRY_SECONDS, repeat
from tickhold_server.scheduling.worker import ThreadWorker
from tickhold_server.store import batches, notices
from tickhold_server.store.listener import listen
from tickhold_server.store.opening import open_database, postgres_address
from tickhold_server.worlds.cluster.node import HEARTBEAT_SECONDS, REVIEW_SECONDS, Node
from tickhold_server.worlds.host import Host


def cluster_server(reactor: Any, settings: Settings, host: Host, passwords: Passwords) -> Server:
    """A server that joins the cluster once the reactor runs."""
    node = Node(host)
    server = Server(settings, host, passwords, node.spectating)
    lobby = server.lobby
    sender = Sender(reactor, ThreadWorker(reactor, "sender"), partial(open_database, settings))
    server.forwarding = forwarding = ClusterForwarding(server, sender)
    reader = batches.BatchReader()

    def read_notice(notice: str) -> None:
        if (batch := reader.read(notice)) is not None:
            forwarding.links.receive_all(msgpack.unpackb(batch))

    def review() -> None:
        node.review()
        lobby.review()

    handlers: dict[str, Callable[[str], None]] = {
        notices.RUNS_CHANNEL: node.noticed,
        notices.ROOMS_CHANNEL: lobby.noticed,
        notices.ORDERS_CHANNEL: lambda _: lobby.orders.look_soon(),
        batches.channel_of(server.host.id): read_notice,
    }

    def start() -> None:
        repeat(reactor, HEARTBEAT_SECONDS, node.heartbeat)
        repeat(reactor, REVIEW_SECONDS, review)
        sweep_seconds = settings.limits.silent_server_seconds / SILENT_SWEEPS
        repeat(reactor, sweep_seconds, forwarding.links.sweep)
        # Not at once: in a cluster that is starting after a long outage, all look dead.
        reactor.callLater(60, repeat, reactor, EXPIRY_SECONDS, node.forget_dead_servers)
        listen(
            postgres_address(settings.database or ""),
            list(handlers),
            on_notice=lambda channel, text: reactor.callFromThread(handlers[channel], text),
            on_gap=lambda: reactor.callFromThread(review),
        )

    reactor.callWhenRunning(start)
    return server
