"""Opening the ports."""

import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from twisted.internet.error import CannotListenError
from twisted.internet.protocol import Factory, Protocol

from tickhold_server.config.errors import OperatorError
from tickhold_server.config.settings import (
    DEFAULT_HTTP_PORT,
    DEFAULT_TCP_PORT,
    Settings,
    expanded,
    split_address,
)
from tickhold_server.net.addresses import Networks
from tickhold_server.net.http import HttpProtocol
from tickhold_server.net.pages import Pages
from tickhold_server.net.proxy import ProxyFactory
from tickhold_server.net.server import Server
from tickhold_server.net.tcp import TcpTransport

# Twisted's 50 would turn people away when a restarted server's players all come back at once.
BACKLOG = 2048


class Listeners:
    def __init__(self, reactor: Any, server: Server) -> None:
        settings = server.settings
        self._reactor = reactor
        self._server = server
        self._tls = _tls_options(settings)
        self._ports: list[Any] = []
        tcp = self._listen(settings.tcp_address, DEFAULT_TCP_PORT, partial(TcpTransport, server))
        self.urls = {"tcp": f"{'tls' if self._tls else 'tcp'}://{tcp}"}
        if settings.http_address:
            protocol = partial(HttpProtocol, server, Pages(server))
            http = self._listen(settings.http_address, DEFAULT_HTTP_PORT, protocol)
            self.urls["http"] = f"{'https' if self._tls else 'http'}://{http}"

    def _listen(self, address: str, default_port: int, protocol: Callable[[], Protocol]) -> str:
        host, port = split_address(address, default_port)
        factory: Any = Factory.forProtocol(protocol)
        factory.noisy = False
        if self._tls:
            from twisted.protocols.tls import TLSMemoryBIOFactory

            factory = TLSMemoryBIOFactory(self._tls, False, factory)
        if proxies := self._server.settings.trusted_proxies:
            clock, limits = self._server.services.clock, self._server.settings.limits
            factory = ProxyFactory(factory, Networks(proxies), clock, limits.hello_seconds)
        try:
            # IPv4 first, since that is where `localhost` is looked for.
            found = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
            listening = self._reactor.listenTCP(port, factory, BACKLOG, found[4][0])
        except (OSError, UnicodeError, CannotListenError) as error:
            cause = getattr(error, "socketError", error)
            raise OperatorError(
                f"Cannot listen on {address}: {getattr(cause, 'strerror', cause)}."
            ) from error
        self._ports.append(listening)
        bound = listening.getHost()
        return f"[{bound.host}]:{bound.port}" if ":" in bound.host else f"{bound.host}:{bound.port}"

    def close(self) -> None:
        for port in self._ports:
            port.stopListening()


def _tls_options(settings: Settings) -> Any:
    if not settings.tls_cert or not settings.tls_key:
        return None
    from cryptography import x509
    from OpenSSL import SSL, crypto
    from twisted.internet import ssl

    try:
        chain = x509.load_pem_x509_certificates(expanded(settings.tls_cert).read_bytes())
        own, *issuers = map(crypto.X509.from_cryptography, chain)
        pem = expanded(settings.tls_key).read_bytes()
        key = crypto.load_privatekey(crypto.FILETYPE_PEM, pem, b"")
        options = ssl.CertificateOptions(
            privateKey=key,
            certificate=own,
            extraCertChain=issuers,
            # With nothing to choose from, Twisted fails every handshake that offers ALPN.
            acceptableProtocols=[b"http/1.1"],
        )
        options.getContext()
    except OSError as error:
        raise OperatorError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except (ValueError, crypto.Error, SSL.Error) as error:
        raise OperatorError(
            f"{settings.tls_cert} and {settings.tls_key} must be a PEM certificate and its "
            "unencrypted key."
        ) from error
    return options
