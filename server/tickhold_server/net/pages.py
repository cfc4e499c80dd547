"""The HTTP routes: the browser client, /healthz and /metrics."""

import importlib.util
from pathlib import Path
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Request, Site

from tickhold_server.net.addresses import Networks
from tickhold_server.net.server import Server
from tickhold_server.store import accounts

HEALTH_SECONDS = 2.0

_FORWARDED = (b"Forwarded", b"X-Forwarded-For", b"X-Real-IP")
_TEXT = "text/plain; charset=utf-8"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " object-src 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Connection": "close",
    "Server": "Tickhold",
}


class Pages(Resource):
    isLeaf = True

    def __init__(self, server: Server) -> None:
        Resource.__init__(self)
        self._server = server
        self._metrics_from = Networks(server.settings.metrics_from)
        self._files = _browser_client()
        self._health_checks: list[Request] = []

    def render_GET(self, request: Any) -> bytes | int:
        request.channel.persistent = False
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        request.setHeader("Content-Type", _TEXT)
        if request.path == b"/healthz":
            self._check_health(request)
            return NOT_DONE_YET
        if request.path == b"/metrics" and self._may_read_metrics(request):
            request.setHeader("Content-Type", CONTENT_TYPE_LATEST)
            return generate_latest(self._server.services.metrics.registry)
        if request.path in self._files:
            content_type, content = self._files[request.path]
            request.setHeader("Content-Type", content_type)
            return content
        request.setResponseCode(404)
        return b"Not found\n"

    def _may_read_metrics(self, request: Any) -> bool:
        # An HTTP proxy on this machine would make every visitor look local.
        if any(map(request.requestHeaders.hasHeader, _FORWARDED)):
            return False
        return request.getClientAddress().host in self._metrics_from

    def _check_health(self, request: Request) -> None:
        """Requests that come together share one question to the store."""
        self._health_checks.append(request)
        if len(self._health_checks) == 1:
            services = self._server.services
            asked: Deferred[int] = services.store.read(accounts.revocations)
            asked.addTimeout(HEALTH_SECONDS, services.clock).addBoth(self._report_health)

    def _report_health(self, answer: int | Failure) -> None:
        ready = not isinstance(answer, Failure) and not self._server.stopping
        requests, self._health_checks = self._health_checks, []
        for request in requests:
            if request.channel is not None:
                request.setResponseCode(200 if ready else 503)
                request.write(b"ok\n" if ready else b"not ready\n")
                request.finish()


def _browser_client() -> dict[bytes, tuple[str, bytes]]:
    """Each file by its path. They are found without importing the client, and read once."""
    client = importlib.util.find_spec("tickhold_client")
    if client is None or client.origin is None:
        return {}
    root = Path(client.origin).parent / "web"
    files = {
        f"/{path.relative_to(root).as_posix()}".encode(): (_TYPES[path.suffix], path.read_bytes())
        for path in root.rglob("*")
        if path.suffix in _TYPES
    }
    return files | ({b"/": files[b"/index.html"]} if b"/index.html" in files else {})


class _QuietSite(Site):
    noisy = False

    def log(self, request: object) -> None:
        """Keep no access log: health checks would fill it."""


def site(server: Server) -> Site:
    return _QuietSite(Pages(server), timeout=None, reactor=server.services.clock)  # type: ignore[no-untyped-call]
