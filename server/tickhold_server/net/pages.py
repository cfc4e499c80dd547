"""The HTTP routes: the browser client, /healthz, /vacancy and /metrics."""

import importlib.util
from pathlib import Path

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from twisted.internet.defer import Deferred, succeed

from tickhold_server.net.addresses import Networks
from tickhold_server.net.http_messages import Response
from tickhold_server.net.server import Server

HEALTH_SECONDS = 2.0
# Served beyond the limits on connections. A balancer cuts off the players of a server that fails.
MONITORING = (b"/healthz", b"/vacancy", b"/metrics")

_OK = Response(200, b"ok\n")
_NOT_READY = Response(503, b"not ready\n")
# To HAProxy's `disable-on-404`, this status means "send nobody new, and leave the others".
_FULL = Response(404, b"full\n")

# An HTTP proxy on this machine would make every visitor look local.
_FORWARDED = {b"forwarded", b"x-forwarded-for", b"x-real-ip"}
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}


class Pages:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._metrics_from = Networks(server.settings.metrics_from)
        self._files = _browser_client()
        self._health_checks: list[Deferred[bool]] = []

    def get(
        self, path: bytes, headers: dict[bytes, bytes], peer: str, *, has_room: bool
    ) -> Deferred[Response]:
        if path in (b"/healthz", b"/vacancy"):
            if_ready = _OK if has_room or path == b"/healthz" else _FULL
            return self._is_ready().addCallback(lambda ready: if_ready if ready else _NOT_READY)
        if path == b"/metrics" and peer in self._metrics_from and _FORWARDED.isdisjoint(headers):
            metrics = generate_latest(self._server.services.metrics.registry)
            return succeed(Response(200, metrics, {"Content-Type": CONTENT_TYPE_LATEST}))
        return succeed(self._files.get(path, Response(404, b"Not found\n")))

    def _is_ready(self) -> Deferred[bool]:
        """Requests that come together share one question to the store."""
        self._health_checks.append(check := Deferred[bool]())
        if len(self._health_checks) == 1:
            asked = self._server.services.store.read(lambda tx: tx.check_writable())
            asked.addTimeout(HEALTH_SECONDS, self._server.services.clock).addBoth(self._report)
        return check

    def _report(self, failure: object) -> None:
        ready = failure is None and not self._server.stopping
        checks, self._health_checks = self._health_checks, []
        for check in checks:
            check.callback(ready)


def _browser_client() -> dict[bytes, Response]:
    """Each file by its path. They are found without importing the client, and read once."""
    client = importlib.util.find_spec("tickhold_client")
    if client is None or client.origin is None:
        return {}
    root = Path(client.origin).parent / "web"
    files = {}
    for file in root.rglob("*"):
        name = file.relative_to(root)
        # One folder is an npm package, where npm may have installed other people's code.
        if (content_type := _TYPES.get(file.suffix)) and "node_modules" not in name.parts:
            path = f"/{name.as_posix()}".encode()
            files[path] = Response(200, file.read_bytes(), {"Content-Type": content_type})
    return files | ({b"/": files[b"/index.html"]} if b"/index.html" in files else {})
