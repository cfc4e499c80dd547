"""HTTP requests from bytes, and responses as bytes."""

from collections.abc import Mapping
from email.utils import formatdate
from http import HTTPStatus
from typing import NamedTuple

import h11

# Browsers send every cookie that other programs on `localhost` have set.
MAX_HEAD_BYTES = 32 * 1024
MAX_HEAD_LINES = 500
_HEADERS = {
    "Content-Type": "text/plain; charset=utf-8",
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


class Response(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str] = {}

    def encode(self, *, with_body: bool) -> bytes:
        varying = {"Content-Length": str(len(self.body)), "Date": formatdate(usegmt=True)}
        headers = list({**_HEADERS, **varying, **self.headers}.items())
        reason = HTTPStatus(self.status).phrase
        head = h11.Response(status_code=self.status, reason=reason, headers=headers)
        return h11.Connection(h11.SERVER).send(head) + (self.body if with_body else b"")


class HttpError(Exception):
    def __init__(self, status: int, cause: str, headers: Mapping[str, str] = {}) -> None:
        self.response = Response(status, f"{cause}\n".encode(), headers)


def read_request(received: bytes) -> tuple[h11.Request, bytes] | None:
    """A request and the bytes after its head, or None until that is whole. Raises `HttpError`."""
    head, end, _ = received[:MAX_HEAD_BYTES].partition(b"\r\n\r\n")
    if not end and len(received) < MAX_HEAD_BYTES:
        return None
    if not end or head.count(b"\n") > MAX_HEAD_LINES:
        raise HttpError(431, "The request has too many headers, or too long a one.")
    # h11 takes quadratic time over blanks before an illegal byte: seconds, for a head of them.
    if b" " * 100 in head.replace(b"\t", b" "):
        raise HttpError(400, "The request has too many blanks in a row.")
    parser = h11.Connection(h11.SERVER)
    # No connection is kept alive, so 1.0 will do, and lets a health check leave out `Host`.
    parser.receive_data((head + end).replace(b" HTTP/1.1\r\n", b" HTTP/1.0\r\n", 1))
    try:
        request = parser.next_event()
    except h11.RemoteProtocolError as error:
        # To h11 a length of more than 20 digits is malformed, not large.
        status = 413 if b"\ncontent-length:" in head.lower() else error.error_status_hint
        raise HttpError(status, f"The request cannot be read: {error!s:.80}") from error
    assert isinstance(request, h11.Request)
    return request, received[len(head + end) :]
