"""Real sockets in the real reactor. The server is the rig's, so its clock moves when told to."""

import time
from urllib.parse import urlsplit

import msgspec
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Factory, Protocol
from twisted.internet.task import deferLater

from tickhold_server.net.listeners import Listeners

# Only a guard against a hang, since the reactor would swallow pytest-timeout's exception.
HANG_SECONDS = 120


class Peer(Protocol):
    def __init__(self):
        self.received = bytearray()
        self.closed = False

    def dataReceived(self, data):
        self.received += data

    def connectionLost(self, reason):
        self.closed = True

    @property
    def status(self):
        return int(self.received.split()[1])

    @property
    def headers(self):
        lines = self.received.partition(b"\r\n\r\n")[0].decode().splitlines()[1:]
        return dict(line.split(": ", 1) for line in lines)

    @property
    def body(self):
        return self.received.partition(b"\r\n\r\n")[2]


class Loopback:
    def __init__(self, reactor, rig):
        self._reactor, self._rig = reactor, rig
        self._readers = set(reactor.getReaders())
        self._closers = []

    async def until(self, condition):
        """Let the reactor and the rig's workers run until `condition` holds."""
        give_up = time.monotonic() + HANG_SECONDS
        while not condition():
            assert time.monotonic() < give_up
            await deferLater(self._reactor, 0)
            self._rig.settle()

    def serve(self, **settings):
        """Open the server's ports, as `tcp_port` and `http_port`."""
        server, anywhere = self._rig.server, "127.0.0.1:0"
        server.settings = msgspec.structs.replace(
            server.settings, listen=anywhere, http=anywhere, **settings
        )
        listeners = Listeners(self._reactor, server)
        self._closers.append(listeners.close)
        self.host = "127.0.0.1"
        self.tcp_port, self.http_port = (urlsplit(url).port for url in listeners.urls.values())

    async def connect(self, port, protocol=None):
        endpoint = TCP4ClientEndpoint(self._reactor, "127.0.0.1", port)
        peer = await connectProtocol(endpoint, protocol or Peer())
        peer.transport.setTcpNoDelay(True)
        self._closers.append(peer.transport.abortConnection)
        return peer

    async def pair(self):
        """Both ends of a connection, with no server behind either."""
        near = Peer()
        port = self._reactor.listenTCP(0, Factory.forProtocol(lambda: near), interface="127.0.0.1")
        far = await self.connect(port.getHost().port)
        await self.until(lambda: near.transport)
        self._closers += [port.stopListening, near.transport.abortConnection]
        return near, far

    async def send(self, port, data):
        """Connect, send, and wait until the server has closed."""
        peer = await self.connect(port)
        peer.transport.write(data)
        await self.until(lambda: peer.closed)
        return peer

    async def close(self):
        for close in self._closers:
            close()
        await self.until(lambda: set(self._reactor.getReaders()) <= self._readers)
        await self.until(lambda: not self._reactor.getDelayedCalls())
