"""The server's side of one conversation, and the views that the client should get from it."""

import asyncio
import contextlib
from collections import deque
from typing import Any

from tickhold_client.conform.difference import first_difference
from tickhold_client.conform.transports import REQUEST_BYTES, Peer, pieces
from tickhold_protocol import PROTOCOL, FrameError, Message, RequestError, View, apply
from tickhold_protocol.requests import read_request, request_id
from tickhold_protocol.text import printable
from tickhold_protocol.values import normalise

# Between pieces, so that each reaches a waiting client as a read of its own.
_PIECE_PAUSE = 0.001
_STALL_SECONDS = 1


def _look(name: str, glyph: str, layer: int) -> Message:
    return {"name": name, "about": name, "glyph": glyph, "colour": "white", "layer": layer}


LEGEND: Message = {
    "tiles": {".": _look("Floor", ".", 0)},
    "kinds": {"hero": _look("Hero", "@", 2), "rat": _look("Rat", "r", 1)},
    "stats": [{"key": "hp", "label": "Health"}],
    "slots": [],
}
FIRST_VIEW: View = {
    "tick": 0,
    "status": "playing",
    "map": {"left": -1, "top": -1, "width": 4, "height": 2, "rows": {"-1": "....", "0": "...."}},
    "entities": {
        "player": {"kind": "hero", "x": 0, "y": 0},
        "e1": {"kind": "rat", "x": 2, "y": -1, "hp": 3, "asleep": True},
    },
    "items": {},
    "stats": {"hp": 10},
    "goal": {},
}


class ScriptedServer:
    def __init__(self) -> None:
        self.failure: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.waiting_for = "a connection"
        self.peer: Peer | None = None
        # Added to every message.
        self.extra: Message = {}
        self.view: View = {}
        self.seq = 0
        self.bye_message = ""
        self._requests: asyncio.Queue[Message] = asyncio.Queue()
        self._output = bytearray()
        self._expected: deque[tuple[str, View]] = deque()
        self._last_expected: View | None = None
        self._printed: View | None = None
        self._progress = asyncio.Event()
        self._missed = False

    # What the transport and the client's output tell us.

    def fail(self, reason: str) -> None:
        if not self.failure.done():
            self.failure.set_result(reason)

    def opened(self, peer: Peer) -> None:
        if self.peer is not None:
            self.fail("it connected a second time")
            peer.abort()
        else:
            self.peer, self.waiting_for = peer, "`hello`"

    def received(self, request: Message) -> None:
        try:
            request = normalise(request)
            request_id(request)
            read_request(request)
        except (FrameError, RequestError) as error:
            self.fail(f"it sent a bad request. {error}")
            return
        if request["t"] == "sync" and not self._missed:
            self.fail("it sent `sync` though it had missed no patch")
        self._requests.put_nowait(request)

    def printed(self, view: View) -> None:
        if self._printed is not None and not first_difference(self._printed, view):
            return
        self._printed = view
        if not self._expected:
            cause = "a gap in `seq`" if self._missed else "no snapshot or patch"
            self.fail(f"its view changed after {cause}")
            return
        cause, expected = self._expected.popleft()
        self._progress.set()
        if difference := first_difference(expected, view):
            self.fail(f"after {cause}, {difference}")

    @property
    def unprinted(self) -> str | None:
        """The first message whose view the client still owes."""
        return self._expected[0][0] if self._expected else None

    # What a case does. Messages are gathered until it flushes or waits.

    async def open(self, idle_seconds: float = 90) -> Message:
        """Answer `hello`, and return the request `new`."""
        hello = await self._requests.get()
        if hello["t"] != "hello" or hello["protocol"] != PROTOCOL:
            self.fail(f"its first request must be `hello` with `protocol` {PROTOCOL}")
        limits = {"request_bytes": REQUEST_BYTES, "push_bytes": 1 << 24, **self.extra}
        self.reply(
            hello,
            protocol=PROTOCOL,
            server="tickhold conform",
            features=[],
            limits=limits | {"idle_seconds": idle_seconds},
            instance="conform",
            registration=False,
        )
        new = await self.request("new")
        if new["game"] != "conform":
            self.fail(f"it asked for the game `{printable(new['game'], 40)}`, not `conform`")
        return new

    async def start(self, view: View = FIRST_VIEW, idle_seconds: float = 90) -> None:
        new = await self.open(idle_seconds)
        self.snapshot(view, seq=0)
        self.reply(new, run="r1", warnings=[])

    async def request(self, kind: str | None = None) -> Message:
        """Wait for a request of this kind, or of any, and answer others meanwhile."""
        self.flush()
        self.waiting_for = f"`{kind}`" if kind else "a sign of life"
        while kind not in (None, (request := await self._requests.get())["t"]):
            if request["t"] in ("ping", "actions"):
                self.reply(request, **({"actions": []} if request["t"] == "actions" else {}))
            else:
                refusal = {"code": "bad_request", "message": "The conformance test lacks that."}
                self.send({"t": "error", "id": request["id"], **refusal})
            self.flush()
        return request

    def send(self, message: Message) -> None:
        assert self.peer is not None
        self._output += self.peer.pack(self.extra | message)

    def reply(self, request: Message, **fields: Any) -> None:
        self.send({"t": "ok", "id": request["id"], **fields})

    def snapshot(self, view: View, seq: int) -> None:
        self.view, self.seq = view, seq
        self._expect(f"the snapshot at seq {seq}")
        run = {"run": "r1", "game": "conform", "mode": "test", "map": "test", "map_name": "Test"}
        role = {"role": "player", "ranked": False, "private": True, "spectators": 0, "acts": 0}
        self.send({"t": "snapshot", **run, **role, "seq": seq, "view": view, "legend": LEGEND})

    def patch(self, diff: View, *, expected: bool = True, **fields: Any) -> None:
        self.view, self.seq = apply(self.view, diff), self.seq + 1
        if expected:
            self._expect(f"patch {self.seq}")
        self.send({"t": "patch", "seq": self.seq, "diff": diff, **fields})

    def lose_patch(self, diff: View) -> None:
        self.view, self.seq = apply(self.view, diff), self.seq + 1
        self._missed = True

    def bye(self, code: str, message: str) -> None:
        self.bye_message = message
        self.send({"t": "bye", "code": code, "message": message})

    def _expect(self, cause: str) -> None:
        if self._last_expected is None or first_difference(self._last_expected, self.view):
            self._last_expected = self.view
            self._expected.append((cause, self.view))

    def flush(self) -> None:
        if self.peer and self._output:
            self.peer.write(bytes(self._output))
        self._output.clear()

    async def stall(self, held: int) -> None:
        """Flush all but the last bytes of a patch, and let the client read that far."""
        assert self.peer is not None
        self.peer.write(bytes(self._output[:-held]))
        del self._output[:-held]
        # A client whose output is buffered prints nothing yet, and that is no fault.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_STALL_SECONDS):
                while len(self._expected) > 1:
                    self._progress.clear()
                    await self._progress.wait()

    async def trickle(self, *sizes: int) -> None:
        """Flush in pieces of these sizes, in turn."""
        assert self.peer is not None
        data, self._output = bytes(self._output), bytearray()
        for piece in pieces(data, sizes):
            self.peer.write(piece)
            await asyncio.sleep(_PIECE_PAUSE)
