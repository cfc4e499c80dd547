import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tickhold_client import ConnectionLost, NotFound
from tickhold_client.load.connection import BotConnection
from tickhold_client.load.metrics import Recorder
from tickhold_protocol import encode, frame


def load(server, *arguments):
    # In a process of its own, since a load changes the collector and the limit on open files.
    command = [Path(sys.executable).with_name("tickhold"), "--server", server.address, "load"]
    options = ["--bots", "3", "--seconds", "0.1", "--warm-up", "0", "--json"]
    return subprocess.run([*command, *options, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [["loop"], ["sweeper", "--practice"]])
def test_every_bot_gets_a_run(server, arguments):
    result = load(server, *arguments)
    report = json.loads(result.stdout)
    assert (result.returncode, report["bots"], report["playing"]) == (0, 3, 3)
    assert report["errors"].keys() <= {"illegal_action"}


def test_a_game_that_the_server_lacks_is_one_line(server):
    result = load(server, "chess")
    assert result.returncode == 1
    assert result.stderr.endswith("and not chess.\n")


class Transport:
    def __init__(self):
        self.written, self.aborted = b"", False

    def write(self, data):
        self.written += data

    def abort(self):
        self.aborted = True


def request_answered_by(data, recorder, transport, on_push=lambda push: None):
    """Make one request, which the server answers with `data` before it closes."""

    async def run():
        connection = BotConnection(recorder)
        connection.on_push = on_push
        connection.connection_made(transport)
        loop = asyncio.get_running_loop()
        loop.call_soon(connection.data_received, data)
        loop.call_soon(connection.connection_lost, None)
        return await connection.request("ping")

    return asyncio.run(run())


def test_bytes_and_patches_are_counted_as_they_are_on_the_wire():
    recorder, transport, pushes = Recorder(), Transport(), []
    patch, ok = {"t": "patch", "seq": 1, "diff": {"tick": 1}}, {"t": "ok", "id": 1}
    data = frame(encode(patch)) + frame(encode(ok))
    assert request_answered_by(data, recorder, transport, pushes.append) == ok
    assert (pushes, transport.written) == ([patch], frame(encode({"t": "ping", "id": 1})))
    metrics = recorder.metrics
    assert (metrics.patches, metrics.patch_bytes) == (1, len(frame(encode(patch))))
    assert (metrics.bytes_sent, metrics.bytes_received) == (len(transport.written), len(data))


@pytest.mark.parametrize(
    ("data", "error", "code"),
    [
        (frame(encode({"t": "error", "id": 1, "code": "not_found"})), NotFound, "not_found"),
        (frame(encode({"t": "bye", "code": "idle", "message": "Bye."})), ConnectionLost, "idle"),
        (b"", ConnectionLost, "connection_lost"),
        (b"HTTP/1.1 400", ConnectionLost, "too_large"),
    ],
)
def test_a_failed_request_raises_its_cause_and_is_counted_once(data, error, code):
    recorder, transport = Recorder(), Transport()
    with pytest.raises(error) as raised:
        request_answered_by(data, recorder, transport)
    assert (raised.value.code, recorder.metrics.errors[code], transport.aborted) == (code, 1, True)
