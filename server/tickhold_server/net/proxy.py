"""The PROXY protocol, versions 1 and 2, by which a load balancer says whose connection this is.

Twisted's own wrapper trusts every peer, drops a header that arrives in pieces, and starts the
inner protocol before the address is known.
"""

import ipaddress
import logging
import re
import struct
from typing import Any, NamedTuple

from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import Protocol, connectionDone
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure

from tickhold_server.monitoring.logs import event
from tickhold_server.net.addresses import Networks

log = logging.getLogger(__name__)

_V1_START, _V1_LONGEST = b"PROXY ", 107
_V1 = re.compile(rb"PROXY (?:UNKNOWN.*|TCP[46] (\S+) \S+ ([0-9]{1,5}) [0-9]{1,5})")
_V2_START = b"\r\n\r\n\0\r\nQUIT\n"
_V2_FIXED = struct.Struct("!12xBBH")
_V2_LOCAL, _V2_PROXY = 0x20, 0x21
# The source's address and port, for TCP over IPv4 and over IPv6.
_V2_SOURCES = {0x11: struct.Struct("!4s4xH2x"), 0x21: struct.Struct("!16s16xH2x")}


class Header(NamedTuple):
    length: int
    # None for the proxy's own connections, such as health checks.
    source: IPv4Address | IPv6Address | None


def read_header(data: bytes) -> Header | None:
    """The header that `data` begins with, None if it may yet become one, or `ValueError`."""
    if data.startswith(_V2_START):
        return _read_v2(data)
    if data.startswith(_V1_START):
        return _read_v1(data)
    if _V2_START.startswith(data) or _V1_START.startswith(data):
        return None
    raise ValueError("there is no header")


def _read_v1(data: bytes) -> Header | None:
    line, end, _ = data[:_V1_LONGEST].partition(b"\r\n")
    if not end and len(data) < _V1_LONGEST:
        return None
    match = _V1.fullmatch(line) if end else None
    if match is None:
        raise ValueError("the header is malformed")
    source = _address(match[1].decode("latin-1"), int(match[2])) if match[1] else None
    return Header(len(line + end), source)


def _read_v2(data: bytes) -> Header | None:
    if len(data) < _V2_FIXED.size:
        return None
    command, family, size = _V2_FIXED.unpack_from(data)
    layout = _V2_SOURCES.get(family) if command == _V2_PROXY else None
    if command not in (_V2_LOCAL, _V2_PROXY) or (layout and size < layout.size):
        raise ValueError("the header is malformed")
    if len(data) < (length := _V2_FIXED.size + size):
        return None
    return Header(length, _address(*layout.unpack_from(data, _V2_FIXED.size)) if layout else None)


def _address(host: str | bytes, port: int) -> IPv4Address | IPv6Address:
    address = ipaddress.ip_address(host)
    return (IPv4Address if address.version == 4 else IPv6Address)("TCP", str(address), port)


class ProxyFactory(WrappingFactory):  # Twisted 25.5 cannot subscript it.
    """A trusted proxy must send a header. From anybody else, one is just a bad request."""

    noisy = False

    def __init__(self, inner: Any, trusted: Networks, clock: IReactorTime, timeout: float) -> None:
        super().__init__(inner)  # type: ignore[no-untyped-call]
        self.clock = clock
        self.timeout = timeout
        self._trusted = trusted

    def buildProtocol(self, addr: Any) -> Any:
        inner = self.wrappedFactory.buildProtocol(addr)
        return _ProxyProtocol(self, inner) if addr.host in self._trusted else inner  # type: ignore[arg-type]


class _ProxyProtocol(ProtocolWrapper):
    """Starts the inner protocol once the header has been read."""

    transport: Any
    factory: Any
    wrappedProtocol: Any

    def makeConnection(self, transport: Any) -> None:
        Protocol.makeConnection(self, transport)
        self._received = b""
        self._header: Header | None = None
        clock, timeout = self.factory.clock, self.factory.timeout
        self._deadline = clock.callLater(timeout, transport.abortConnection)

    def dataReceived(self, data: bytes) -> None:
        if self._header is not None:
            self.wrappedProtocol.dataReceived(data)
            return
        self._received += data
        try:
            self._header = read_header(self._received)
        except ValueError as error:
            message = f"Refused a trusted proxy, which must speak the PROXY protocol: {error}"
            event(log, "bad_proxy", message, level=logging.WARNING, peer=self.getPeer().host)
            self.transport.abortConnection()
        if self._header is not None:
            self._deadline.cancel()
            rest, self._received = self._received[self._header.length :], b""
            ProtocolWrapper.makeConnection(self, self.transport)
            if rest:
                self.dataReceived(rest)

    def getPeer(self) -> Any:
        return (self._header and self._header.source) or self.transport.getPeer()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._header is not None:
            ProtocolWrapper.connectionLost(self, reason)
        elif self._deadline.active():
            self._deadline.cancel()
