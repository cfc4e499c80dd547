"""Opening the ports."""

import socket
from pathlib import Path
from typing import Any

from twisted.internet.error import CannotListenError
from twisted.internet.protocol import Factory

from tickhold_server.errors import OperatorError
from tickhold_server.net.http import HttpFactory
from tickhold_server.net.hub import Hub
from tickhold_server.net.tcp import TcpLink
from tickhold_server.settings import DEFAULT_HTTP_PORT, DEFAULT_TCP_PORT, Settings

# Twisted's 50 would turn people away when a restarted server's players all come back at once.
BACKLOG = 2048


class Listeners:
    def __init__(self, reactor: Any, hub: Hub) -> None:
        settings = hub.settings
        self._reactor = reactor
        self._tls = _tls_options(settings)
        self._ports: list[Any] = []
        games = Factory.forProtocol(lambda: TcpLink(hub))
        games.noisy = False
        tcp = self._listen(settings.tcp_address, DEFAULT_TCP_PORT, games)
        self.urls = {"tcp": f"{'tls' if self._tls else 'tcp'}://{tcp}"}
        if settings.http_address:
            http = self._listen(settings.http_address, DEFAULT_HTTP_PORT, HttpFactory(hub))
            self.urls["http"] = f"{'https' if self._tls else 'http'}://{http}"

    def _listen(self, address: str, default_port: int, factory: Factory) -> str:
        host, port = _split(address, default_port)
        if self._tls:
            from twisted.protocols.tls import TLSMemoryBIOFactory

            factory = TLSMemoryBIOFactory(self._tls, False, factory)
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


def _split(address: str, default_port: int) -> tuple[str, int]:
    """`HOST:PORT`, `[IPV6]:PORT`, `HOST`, or a port alone, which is on loopback."""
    if address.isdecimal():
        host, port = "", address
    elif address.endswith("]") or (address.count(":") != 1 and "]:" not in address):
        host, port = address, str(default_port)
    else:
        host, _, port = address.rpartition(":")
    if not (port.isascii() and port.isdecimal() and len(port) <= 5 and int(port) <= 65535):
        raise OperatorError(f"Cannot listen on {address}: the port must be 0 to 65535.")
    return host.strip("[]") or "127.0.0.1", int(port)


def _tls_options(settings: Settings) -> Any:
    if not settings.tls_cert and not settings.tls_key:
        return None
    if not settings.tls_cert or not settings.tls_key:
        raise OperatorError("TLS needs both a certificate and a key: tls_cert and tls_key.")
    from cryptography import x509
    from OpenSSL import SSL, crypto
    from twisted.internet import ssl

    try:
        chain = x509.load_pem_x509_certificates(Path(settings.tls_cert).read_bytes())
        own, *issuers = map(crypto.X509.from_cryptography, chain)
        key = crypto.load_privatekey(crypto.FILETYPE_PEM, Path(settings.tls_key).read_bytes(), b"")
        options = ssl.CertificateOptions(privateKey=key, certificate=own, extraCertChain=issuers)
        options.getContext()
    except OSError as error:
        raise OperatorError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except (ValueError, crypto.Error, SSL.Error) as error:
        raise OperatorError(
            f"{settings.tls_cert} and {settings.tls_key} must be a PEM certificate and its "
            "unencrypted key."
        ) from error
    return options
