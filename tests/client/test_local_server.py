import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from filelock import FileLock

from tickhold_client import State, connect, local_server
from tickhold_client.local_server import LocalServerError


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKHOLD_DATA", str(tmp_path))
    return tmp_path


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """The servers that `ensure` has started."""
    processes, spawn = [], subprocess.Popen

    def recording(*arguments, **options):
        processes.append(spawn(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", recording)
    monkeypatch.setattr(local_server, "IDLE_SECONDS", 60)
    yield processes
    for process in processes:
        with suppress(ProcessLookupError):
            process.kill()


def test_clients_that_start_together_share_one_server_despite_a_stale_note(data, started):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        note = {"pid": os.getpid(), "tcp": f"tcp://127.0.0.1:{closed.getsockname()[1]}"}
        (data / "server.json").write_text(json.dumps(note))
        with ThreadPoolExecutor() as pool:
            addresses = list(pool.map(lambda _: local_server.ensure(), range(3)))
    assert len(set(addresses)) == len(started) == 1
    with connect(addresses[0]) as client:
        assert client.hello["web"].startswith("http://127.0.0.1:")


def test_a_server_that_dies_in_a_game_is_replaced_and_the_game_goes_on(started):
    with connect(local_server.ensure, reconnect=True) as client:
        client.register("ann")
        client.new("dungeon")
        client.act("wait")
        started[0].send_signal(signal.SIGKILL)
        client.wait_until(lambda: len(started) == 2 and client.state is State.CONNECTED, 120)
        client.act("wait")
        assert client.view["tick"] == 2


def test_a_server_that_is_just_exiting_is_waited_for(data, started, monkeypatch):
    exiting, checks = FileLock(data / "server.lock"), []
    exiting.acquire()
    running = local_server.running_address

    def exit_at_the_third_check(data):
        checks.append(len(started))
        if len(checks) == 3:
            exiting.release()
        return running(data)

    monkeypatch.setattr(local_server, "HANDOVER_SECONDS", 120)
    monkeypatch.setattr(local_server, "running_address", exit_at_the_third_check)
    connect(local_server.ensure()).close()
    assert (checks[:3], len(started)) == ([0, 0, 0], 1)


def test_losing_the_directory_to_a_server_that_never_answers_is_one_line(data, monkeypatch):
    rival, spawn = FileLock(data / "server.lock"), subprocess.Popen

    def too_late(*arguments, **options):
        rival.acquire()
        return spawn(*arguments, **options)

    monkeypatch.setattr(local_server, "HANDOVER_SECONDS", 0)
    monkeypatch.setattr(subprocess, "Popen", too_late)
    with pytest.raises(LocalServerError, match=r"^A server is using .*does not answer"):
        local_server.ensure()


def test_the_server_goes_away_after_its_last_client(data, started, monkeypatch):
    monkeypatch.setattr(local_server, "IDLE_SECONDS", 0.2)
    local_server.ensure()
    assert started[0].wait(120) == 0
    assert not (data / "server.json").exists()


@pytest.mark.parametrize("note", ["", "[]", '{"pid": "x", "tcp": 3}', '{"tcp": "tcp://a:b"}'])
def test_a_broken_note_means_no_server(data, note):
    (data / "server.json").write_text(note)
    assert local_server.running_address(data) is None


def test_an_unusable_data_directory_is_one_line(data, monkeypatch):
    (data / "file").touch()
    monkeypatch.setenv("TICKHOLD_DATA", str(data / "file" / "saves"))
    with pytest.raises(LocalServerError, match=r"^Cannot use the data directory .*: Not a dir"):
        local_server.ensure()


def test_a_server_that_cannot_start_gives_its_reason(data, started, monkeypatch):
    monkeypatch.setenv("TICKHOLD_CONFIG", str(data / "another.toml"))
    with pytest.raises(LocalServerError, match=r"^The local server did not start: .*another\.toml"):
        local_server.ensure()
    assert len(started) == 1
