"""The first level's server: one conversation, and the views that the client should get from it."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from tickhold_client.conform.difference import first_difference
from tickhold_client.conform.script import (
    FIRST_VIEW,
    HELLO,
    LIMITS,
    SNAPSHOT,
    UNSCRIPTED,
    Fault,
    Script,
    check_hello,
)
from tickhold_client.conform.transports import Peer, pieces
from tickhold_protocol import Message, View, apply

# Between pieces, so that each reaches a waiting client as a read of its own.
_PIECE_PAUSE = 0.001
_STALL_SECONDS = 1

Case = Callable[["ScriptedServer"], Awaitable[None]]


class ScriptedServer(Script):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self._played = False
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

    def opened(self, peer: Peer) -> None:
        super().opened(peer)
        if self.peer is not None:
            self.fail("it connected a second time")
        else:
            self.peer, self.waiting_for = peer, "`hello`"

    def answer(self, peer: Peer, request: Message) -> None:
        if request["t"] == "sync" and not self._missed:
            raise Fault("it sent `sync` though it had missed no patch")
        self._requests.put_nowait(request)

    def printed(self, view: View) -> None:
        if self._printed is not None and not first_difference(self._printed, view):
            return
        self._printed = view
        if not self._expected:
            cause = "a gap in `seq`" if self._missed else "no snapshot or patch"
            raise Fault(f"its view changed after {cause}")
        cause, expected = self._expected.popleft()
        self._progress.set()
        if difference := first_difference(expected, view):
            raise Fault(f"after {cause}, {difference}")

    def unfinished(self, ending: str, *, exited: bool, output: bytes) -> str | None:
        if self._expected and (self._played or exited):
            return f"{ending} without the view after {self._expected[0][0]}"
        if not self._played:
            return f"{ending} while the server waited for {self.waiting_for}"
        if not exited:
            return f"{ending} and it had not exited, though the connection was closed"
        if self.bye_message.encode() not in output:
            return "it did not print the message of `bye`"
        return None

    async def play(self) -> None:
        await self._case(self)
        if not self.bye_message:
            # Not kept as `bye_message`, so that a client that drops it fails only the case `bye`.
            self.send({"t": "bye", "code": "shutdown", "message": "This case is over."})
        self.flush()
        assert self.peer is not None
        self.peer.finish()
        self._played = True

    # What a case does. Messages are gathered until it flushes or waits.

    async def open(self, idle_seconds: float = 90) -> Message:
        """Answer `hello`, and return the request `new`."""
        hello = await self._requests.get()
        check_hello(hello)
        limits = LIMITS | self.extra | {"idle_seconds": idle_seconds}
        self.reply(hello, **HELLO | {"limits": limits})
        new = await self.request("new")
        if difference := first_difference("conform", new.get("game"), "game"):
            raise Fault(f"in its `new`, {difference}")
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
                self.send({"t": "error", "id": request["id"], **UNSCRIPTED})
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
        self.send({**SNAPSHOT, "run": "r1", "seq": seq, "acts": 0, "view": view})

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
