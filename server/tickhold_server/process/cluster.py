"""Making a server one of several on PostgreSQL."""

from typing import Any

from tickhold_server.process.periodic import EXPIRY_SECONDS, repeat
from tickhold_server.store.listener import listen
from tickhold_server.store.opening import postgres_address
from tickhold_server.worlds.cluster.node import HEARTBEAT_SECONDS, REVIEW_SECONDS, Node
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.spectating import Spectating


def join_cluster(reactor: Any, url: str, host: Host) -> Spectating:
    """Join once the reactor runs. The result shows every server's runs."""
    node = Node(host)

    def start() -> None:
        repeat(reactor, HEARTBEAT_SECONDS, node.heartbeat)
        repeat(reactor, REVIEW_SECONDS, node.review)
        # Not at once: in a cluster that is starting after a long outage, all look dead.
        reactor.callLater(60, repeat, reactor, EXPIRY_SECONDS, node.forget_dead_servers)
        listen(
            postgres_address(url),
            on_notice=lambda run_id: reactor.callFromThread(node.noticed, run_id),
            on_gap=lambda: reactor.callFromThread(node.review),
        )

    reactor.callWhenRunning(start)
    return node.spectating
