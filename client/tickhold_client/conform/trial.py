"""One case against one run of the client's command."""

import asyncio
import contextlib
import json
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tickhold_client.conform.cases import Case
from tickhold_client.conform.stage import Stage
from tickhold_client.conform.transports import TcpPeer
from tickhold_protocol.text import printable

# Ten times the largest view that a case sends.
_LINE_BYTES = 1 << 24
_CHATTER_BYTES = 1 << 14


@dataclass(frozen=True)
class Failure:
    reason: str
    # The end of what the client printed apart from views, which often explains a crash.
    chatter: str


async def try_case(
    case: Case, command: Sequence[str], *, timeout: float, websocket: bool = False
) -> Failure | None:
    """Raises `OSError` if the command cannot be started."""
    stage = Stage()
    loop = asyncio.get_running_loop()
    if websocket:
        from tickhold_client.conform.websocket import websocket_peer

        server = await loop.create_server(lambda: websocket_peer(stage), "127.0.0.1", 0)
    else:
        server = await loop.create_server(lambda: TcpPeer(stage), "127.0.0.1", 0)
    with contextlib.closing(server):
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        process = await asyncio.create_subprocess_exec(
            *command,
            f"ws://{address}/ws" if websocket else address,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
            limit=_LINE_BYTES,
            start_new_session=True,
        )
        return await _Trial(stage, process).judge(case, timeout)


class _Trial:
    def __init__(self, stage: Stage, process: Process) -> None:
        self._stage = stage
        self._process = process
        self._chatter = b""

    async def judge(self, case: Case, timeout: float) -> Failure | None:
        stage = self._stage
        script = asyncio.create_task(self._play(case))
        exited = asyncio.create_task(self._follow())
        try:
            ends: list[asyncio.Future[Any]] = [exited, stage.failure]
            await asyncio.wait(ends, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            reason = self._verdict(script.done(), exited.done(), timeout)
        finally:
            script.cancel()
            self._kill()
            if stage.peer:
                stage.peer.abort()
            # Bounded, since a child that left the group could hold the pipes open.
            await asyncio.wait([exited], timeout=timeout)
        return Failure(reason, self._chatter.decode(errors="replace")) if reason else None

    def _kill(self) -> None:
        """End the whole group: the command may be a wrapper, such as `npm start`."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
            else:
                self._process.kill()

    def _verdict(self, played: bool, exited: bool, timeout: float) -> str | None:
        stage = self._stage
        if stage.failure.done():
            return stage.failure.result()
        status = self._process.returncode
        ending = f"it exited with status {status}" if exited else f"{timeout:g} s passed"
        if stage.unprinted and (played or exited):
            return f"{ending} without the view after {stage.unprinted}"
        if not played:
            return f"{ending} while the server waited for {stage.waiting_for}"
        if not exited:
            return f"{ending} and it had not exited, though the connection was closed"
        if stage.farewell.encode() not in self._chatter:
            return "it did not print the message of `bye`"
        return None

    async def _play(self, case: Case) -> None:
        stage = self._stage
        await case(stage)
        if not stage.farewell:
            # Not noted as the farewell: one bug should fail one case.
            stage.send({"t": "bye", "code": "shutdown", "message": "This case is over."})
        stage.flush()
        assert stage.peer is not None
        stage.peer.finish()

    async def _follow(self) -> None:
        await asyncio.gather(self._read_views(), self._read_errors(), self._process.wait())

    async def _read_views(self) -> None:
        assert self._process.stdout is not None
        while True:
            try:
                line = await self._process.stdout.readline()
            except ValueError:
                self._stage.fail(f"it printed a line of over {_LINE_BYTES:,} bytes")
                continue
            if not line:
                return
            # Some runtimes begin their output with a byte order mark.
            line = line.removeprefix(b"\xef\xbb\xbf")
            if line.startswith(b"{"):
                self._check(line)
            else:
                self._note(line)

    def _check(self, line: bytes) -> None:
        try:
            self._stage.printed(json.loads(line.decode()))
        except (ValueError, RecursionError):
            shown = printable(line.decode(errors="replace").rstrip(), 60)
            self._stage.fail(f"it printed a line that is not JSON in UTF-8: {shown}")

    async def _read_errors(self) -> None:
        assert self._process.stderr is not None
        while data := await self._process.stderr.read(_CHATTER_BYTES):
            self._note(data)

    def _note(self, data: bytes) -> None:
        self._chatter = (self._chatter + data)[-_CHATTER_BYTES:]
