"""Runs the client's command against one case, and says why it failed."""

import asyncio
import contextlib
import json
import shutil
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tickhold_client import system
from tickhold_client.conform.script import Fault, Script
from tickhold_client.conform.transports import TcpPeer
from tickhold_client.conform.websocket import WebSocketPeer
from tickhold_protocol.text import printable

# Ten times the largest view that a case sends.
_LINE_BYTES = 1 << 24
_OUTPUT_BYTES = 1 << 14


@dataclass(frozen=True)
class Failure:
    reason: str
    # The end of what the client printed apart from JSON, which often explains a crash.
    output: str


async def run_case(
    make_script: Callable[[], Script],
    command: Sequence[str],
    *,
    timeout: float,
    websocket: bool = False,
) -> Failure | None:
    """Raises `OSError` if the command cannot be started."""
    script = make_script()
    loop = asyncio.get_running_loop()
    peer = WebSocketPeer if websocket else TcpPeer
    listening = await loop.create_server(lambda: peer(script), "127.0.0.1", 0)
    with contextlib.closing(listening):
        address = f"127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        process = await asyncio.create_subprocess_exec(
            # Windows itself would not find `npm`, whose file is npm.cmd.
            shutil.which(command[0]) or command[0],
            *command[1:],
            f"ws://{address}/ws" if websocket else address,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
            limit=_LINE_BYTES,
            **system.DETACHED,
        )
        return await _CaseRun(script, process).run(timeout)


class _CaseRun:
    def __init__(self, script: Script, process: Process) -> None:
        self._script = script
        self._process = process
        self._output = b""

    async def run(self, timeout: float) -> Failure | None:
        script = self._script
        playing = asyncio.create_task(self._play())
        exited = asyncio.create_task(self._read_until_exit())
        try:
            ends: list[asyncio.Future[Any]] = [exited, script.failure]
            await asyncio.wait(ends, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            reason = self._failure_reason(exited.done(), timeout)
        finally:
            playing.cancel()
            # The command may be a wrapper, such as `npm start`.
            system.kill_tree(self._process)
            for peer in script.peers:
                peer.abort()
            # Bounded, since a child that left the group could hold the pipes open.
            await asyncio.wait([exited], timeout=timeout)
        return Failure(reason, self._output.decode(errors="replace")) if reason else None

    def _failure_reason(self, exited: bool, timeout: float) -> str | None:
        if self._script.failure.done():
            return self._script.failure.result()
        status = self._process.returncode
        ending = f"it exited with status {status}" if exited else f"{timeout:g} s passed"
        return self._script.unfinished(ending, exited=exited, output=self._output)

    async def _play(self) -> None:
        try:
            await self._script.play()
        except Fault as fault:
            self._script.fail(str(fault))

    async def _read_until_exit(self) -> None:
        await asyncio.gather(self._read_views(), self._read_errors(), self._process.wait())

    async def _read_views(self) -> None:
        assert self._process.stdout is not None
        while True:
            try:
                line = await self._process.stdout.readline()
            except ValueError:
                self._script.fail(f"it printed a line of over {_LINE_BYTES:,} bytes")
                continue
            if not line:
                return
            # Some runtimes begin their output with a byte order mark.
            line = line.removeprefix(b"\xef\xbb\xbf")
            if line.startswith(b"{"):
                self._check(line)
            else:
                self._keep_output(line)

    def _check(self, line: bytes) -> None:
        try:
            self._script.printed(json.loads(line.decode()))
        except Fault as fault:
            self._script.fail(str(fault))
        except (ValueError, RecursionError):
            shown = printable(line.decode(errors="replace").rstrip(), 60)
            self._script.fail(f"it printed a line that is not JSON in UTF-8: {shown}")

    async def _read_errors(self) -> None:
        assert self._process.stderr is not None
        while data := await self._process.stderr.read(_OUTPUT_BYTES):
            self._keep_output(data)

    def _keep_output(self, data: bytes) -> None:
        self._output = (self._output + data)[-_OUTPUT_BYTES:]
