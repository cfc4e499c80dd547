"""Conversations between two servers, in which nothing is missed or else both ends know it."""

import itertools
import logging
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

log = logging.getLogger(__name__)

# A link is lost after this many sweeps in a row with nothing heard. They are counted, and not
# timed, so that a server which was frozen itself does not blame the others.
SILENT_SWEEPS = 4


class Frame(NamedTuple):
    sender: str
    # With the id of the server that opened the link, this is unique.
    link: int
    from_opener: bool
    # Counted from 0 in each direction.
    number: int
    kind: str
    body: Any


class End(Protocol):
    def received(self, kind: str, body: Any) -> None: ...

    def lost(self, peer_is_gone: bool) -> None:
        """The link is over, and this end did not close it."""


class Link:
    def __init__(self, links: "Links", peer: str, number: int, is_opener: bool) -> None:
        self.peer = peer
        self.key = (peer, number, is_opener)
        self.end: End | None = None
        self._links = links
        self._sent = self._received = 0
        self._silent_sweeps = 0
        self._sent_by_last_sweep = 0

    def send(self, kind: str, body: Any = None) -> None:
        if self.end:
            self._send(kind, body)

    def _send(self, kind: str, body: Any) -> None:
        self._sent += 1
        _, number, is_opener = self.key
        frame = Frame(self._links.server, number, is_opener, self._sent - 1, kind, body)
        self._links.deliver(self.peer, frame)

    def close(self, *, going: bool = False) -> None:
        """`going` tells the peer that this server is stopping."""
        if self._forget():
            self._send("close", going)

    def _forget(self) -> End | None:
        end, self.end = self.end, None
        self._links.open.pop(self.key, None)
        return end

    def _lose(self, peer_is_gone: bool) -> None:
        if end := self.end:
            self.close()
            end.lost(peer_is_gone)

    def receive(self, frame: Frame) -> None:
        self._silent_sweeps = 0
        if frame.kind == "close":
            if end := self._forget():
                end.lost(frame.body)
        elif frame.number != self._received:
            self._lose(peer_is_gone=False)
        else:
            self._received += 1
            if frame.kind != "ping" and self.end:
                self.end.received(frame.kind, frame.body)

    def sweep(self) -> None:
        self._silent_sweeps += 1
        if self._silent_sweeps > SILENT_SWEEPS:
            self._lose(peer_is_gone=True)
        elif self._sent == self._sent_by_last_sweep:
            self.send("ping")
        self._sent_by_last_sweep = self._sent


class Links:
    """This server's ends. `accept` makes the end of a link that another has opened."""

    def __init__(
        self, server: str, send: Callable[[str, Frame], None], accept: Callable[[Link], End]
    ) -> None:
        self.server = server
        self.open: dict[tuple[str, int, bool], Link] = {}
        self._send = send
        self._accept = accept
        self._numbers = itertools.count()

    def connect(self, peer: str, end: End) -> Link:
        link = Link(self, peer, next(self._numbers), is_opener=True)
        self.open[link.key], link.end = link, end
        return link

    def deliver(self, peer: str, frame: Frame) -> None:
        if peer == self.server:
            self.receive(frame)
        else:
            self._send(peer, frame)

    def receive(self, frame: Frame) -> None:
        key = (frame.sender, frame.link, not frame.from_opener)
        if key not in self.open and frame.from_opener and frame.number == 0:
            link = self.open[key] = Link(self, *key)
            link.end = self._accept(link)
        if found := self.open.get(key):
            found.receive(frame)

    def receive_all(self, frames: list[Any]) -> None:
        for frame in frames:
            try:
                self.receive(Frame(*frame))
            except Exception:
                log.exception("A message from another server failed")

    def sweep(self) -> None:
        for link in list(self.open.values()):
            if link.peer != self.server:
                link.sweep()
