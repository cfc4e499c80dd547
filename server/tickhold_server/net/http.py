"""The HTTP port. It reads one request's head, and hands the socket to WebSocket or the pages."""

import re
from functools import cached_property
from typing import Any

from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.python.failure import Failure

from tickhold_server.net.pages import site
from tickhold_server.net.server import Server

# Browsers send every cookie that other programs on `localhost` have set.
MAX_HEAD_BYTES = 32 * 1024
# For a page to be fetched, once it has been asked for.
RESPONSE_SECONDS = 60
# For a connection that is one too many to say what it wants, and so in which words to refuse it.
REFUSAL_SECONDS = 2

_WEBSOCKET = re.compile(rb"GET /ws[ ?]")
_HAS_BODY = re.compile(rb"\n[ \t]*(transfer-encoding|content-length(?!: 0\r\n[^ \t]))", re.I)


class HttpFactory(Factory):
    noisy = False

    def __init__(self, server: Server) -> None:
        self.server = server
        self.site = site(server)

    def buildProtocol(self, addr: object) -> Protocol:
        return HttpProtocol(self)

    def websocket(self, refusal: str | None) -> Protocol:
        from tickhold_server.net.websocket import WebSocketTransport

        return WebSocketTransport(self.server, self._websocket_factory, refusal)

    @cached_property
    def _websocket_factory(self) -> Any:
        # Importing Autobahn would double a local server's start-up time, so it waits for a use.
        from tickhold_server.net.websocket import websocket_factory

        return websocket_factory(self.server)


class HttpProtocol(Protocol):
    """No route takes a body, and Twisted Web would store one of any size, so none is passed on."""

    transport: Any

    def __init__(self, factory: HttpFactory) -> None:
        self._factory = factory
        self._server = factory.server
        self._head = b""
        self._inner: Any = None
        self._answered = False

    def connectionMade(self) -> None:
        server = self._server
        self._peer = self.transport.getPeer().host
        self._refusal = server.admit(self._peer)
        seconds = REFUSAL_SECONDS if self._refusal else server.settings.limits.hello_seconds
        self._deadline = server.services.clock.callLater(seconds, self.transport.abortConnection)

    def dataReceived(self, data: bytes) -> None:
        if self._answered:
            return
        if self._inner:
            self._inner.dataReceived(data)
            return
        self._head += data
        head, end, _ = self._head[:MAX_HEAD_BYTES].partition(b"\r\n\r\n")
        if end:
            self._route(head + end)
        elif len(self._head) >= MAX_HEAD_BYTES:
            self._refuse("431 Request Header Fields Too Large")

    def _route(self, head: bytes) -> None:
        received, self._head = self._head, b""
        if _WEBSOCKET.match(head):
            self._hand_to(self._factory.websocket(self._refusal), received)
            if self._inner.state == self._inner.STATE_OPEN and self._deadline.active():
                self._deadline.cancel()
        elif self._refusal:
            self._refuse("503 Service Unavailable")
        elif not head.startswith((b"GET ", b"HEAD ")):
            self._refuse("405 Method Not Allowed\r\nAllow: GET, HEAD")
        elif _HAS_BODY.search(head):
            self._refuse("413 Content Too Large")
        else:
            self._answered = True
            if self._deadline.active():
                self._deadline.reset(RESPONSE_SECONDS)
            self._hand_to(self._factory.site.buildProtocol(self.transport.getPeer()), head)

    def _hand_to(self, inner: Any, data: bytes) -> None:
        self._inner = inner
        inner.makeConnection(self.transport)
        inner.dataReceived(data)

    def _refuse(self, status: str) -> None:
        self._answered = True
        head = f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        self.transport.write(head.encode())
        self.transport.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._deadline.active():
            self._deadline.cancel()
        self._server.release(self._peer)
        if self._inner:
            self._inner.connectionLost(reason)
