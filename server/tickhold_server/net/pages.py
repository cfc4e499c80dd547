"""The HTTP routes: the browser client, /healthz and /metrics."""

import importlib.util
from pathlib import Path

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from twisted.internet.defer import Deferred, succeed

from tickhold_server.net.addresses import Networks
from tickhold_server.net.http_messages import Response
from tickhold_server.net.server import Server
from tickhold_server.store import accounts

HEALTH_SECONDS = 2.0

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
        self._health_checks: list[Deferred[Response]] = []

    def get(self, path: bytes, headers: dict[bytes, bytes], peer: str) -> Deferred[Response]:
        if path == b"/healthz":
            return self._check_health()
        if path == b"/metrics" and peer in self._metrics_from and _FORWARDED.isdisjoint(headers):
            metrics = generate_latest(self._server.services.metrics.registry)
            return succeed(Response(200, metrics, {"Content-Type": CONTENT_TYPE_LATEST}))
        return succeed(self._files.get(path, Response(404, b"Not found\n")))

    def _check_health(self) -> Deferred[Response]:
        """Requests that come together share one question to the store."""
        self._health_checks.append(check := Deferred[Response]())
        if len(self._health_checks) == 1:
            asked: Deferred[int] = self._server.services.store.read(accounts.login_changes)
            asked.addTimeout(HEALTH_SECONDS, self._server.services.clock).addBoth(self._report)
        return check

    def _report(self, count_or_failure: object) -> None:
        ready = isinstance(count_or_failure, int) and not self._server.stopping
        checks, self._health_checks = self._health_checks, []
        for check in checks:
            check.callback(Response(200, b"ok\n") if ready else Response(503, b"not ready\n"))


def _browser_client() -> dict[bytes, Response]:
    """Each file by its path. They are found without importing the client, and read once."""
    client = importlib.util.find_spec("tickhold_client")
    if client is None or client.origin is None:
        return {}
    root = Path(client.origin).parent / "web"
    files = {}
    for file in root.rglob("*"):
        if content_type := _TYPES.get(file.suffix):
            path = f"/{file.relative_to(root).as_posix()}".encode()
            files[path] = Response(200, file.read_bytes(), {"Content-Type": content_type})
    return files | ({b"/": files[b"/index.html"]} if b"/index.html" in files else {})
