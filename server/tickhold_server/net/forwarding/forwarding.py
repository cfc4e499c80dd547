"""One server's part in forwarding: the seats of its connections, and those that its runs serve."""

import msgspec
from twisted.internet.defer import gatherResults

from tickhold_protocol import Message
from tickhold_protocol.requests import Resume
from tickhold_server.net.forwarding.forwarded_seat import ForwardedSeat
from tickhold_server.net.forwarding.links import Links
from tickhold_server.net.forwarding.sender import Sender
from tickhold_server.net.forwarding.served_seat import ServedSeat
from tickhold_server.net.server import Server
from tickhold_server.net.session import Session
from tickhold_server.store import runs


class ClusterForwarding:
    def __init__(self, server: Server, sender: Sender) -> None:
        self.links = Links(server.host.id, sender.send, lambda link: ServedSeat(server, link))
        self._sender = sender
        self._store = server.services.store
        server.services.metrics.forwarded_seats.set_function(self._count_forwarded)

    def _count_forwarded(self) -> int:
        here = self.links.server
        return sum(is_opener and peer != here for peer, _, is_opener in self.links.open)

    async def resume(self, session: Session, request: Resume) -> Message | None:
        run = await self._store.read(runs.find, request.run)
        if not run.seats or session.logged_in().id not in run.accounts:
            return None
        return await ForwardedSeat(run, session, self.links).resume(msgspec.to_builtins(request))

    async def close_all(self) -> None:
        """Close the served seats, so that their servers take the runs over at once."""
        ends = [link.end for link in self.links.open.values()]
        await gatherResults([end.leave() for end in ends if isinstance(end, ServedSeat)])
        await self._sender.sent()
