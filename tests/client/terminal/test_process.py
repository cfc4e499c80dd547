"""The `tickhold` command itself, in a real pseudo-terminal."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import socket
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pyte
import pytest
import trustme

from tests.support.server import ServerProcess
from tickhold_client import connect

COMMAND = str(Path(sys.executable).with_name("tickhold"))
PATIENCE = 90


class Terminal:
    def __init__(self, arguments, env):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        own = ("NO_COLOR", "COLUMNS", "LINES", "LC_ALL", "LC_CTYPE")
        inherited = {k: v for k, v in os.environ.items() if k not in own}
        self.process = subprocess.Popen(
            [COMMAND, *arguments],
            env=inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | env,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            start_new_session=True,
        )

    def _read(self, timeout):
        if not select.select([self.master], [], [], timeout)[0]:
            return False
        data = os.read(self.master, 65536)
        self.output += data
        self._stream.feed(data)
        return True

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            self._read(0.02)

    def send(self, keys, then_see):
        os.write(self.master, keys.encode())
        self.until(lambda: then_see in "\n".join(self.screen.display))

    def row_of(self, text):
        return next(y for y, row in enumerate(self.screen.display) if text in row)

    def read_all(self):
        while self._read(0):
            pass

    def exit_status(self):
        self.until(lambda: self.process.poll() is not None)
        self.read_all()
        return self.process.returncode

    def assert_restored(self):
        assert termios.tcgetattr(self.slave) == self.modes
        # The alternate screen and mouse reports are off, and the cursor is visible.
        for on, off in ((b"1049h", b"1049l"), (b"1000h", b"1000l"), (b"25l", b"25h")):
            assert self.output.rindex(b"\x1b[?" + off) > self.output.rindex(b"\x1b[?" + on)


@contextmanager
def tickhold(*arguments, **env):
    terminal = Terminal(arguments, env)
    try:
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        for descriptor in (terminal.master, terminal.slave):
            with suppress(OSError):
                os.close(descriptor)


@pytest.fixture
def home(tmp_path):
    yield tmp_path
    with suppress(OSError):
        os.kill(json.loads((tmp_path / "server.json").read_text())["pid"], signal.SIGKILL)


def test_a_new_user_plays_on_a_local_server_and_sigterm_loses_nothing(home):
    with tickhold(TICKHOLD_DATA=str(home)) as terminal:
        terminal.send("", then_see="New game")
        terminal.send("n", then_see="real time")
        below_first = terminal.row_of("real time") - terminal.row_of("> ")
        terminal.send("\x1b[B" * below_first, then_see="> Loop")
        terminal.send("\r\r", then_see="Press Space to start")
        terminal.send("+", then_see="speed 2x")
        assert re.search(rb"\x1b\[[0-9;]*38;5;", terminal.output)
        assert "█".encode() in terminal.output
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.exit_status() == 128 + signal.SIGTERM
        terminal.assert_restored()
    with tickhold(TICKHOLD_DATA=str(home), NO_COLOR="1") as terminal:
        terminal.send("", then_see="Continue  Loop")
        terminal.send("\r", then_see="Bare fists")
        terminal.send("x", then_see="[@]")
        # The hints are drawn last. Were the old ones still up, `q` would follow Esc as Alt+Q.
        terminal.until(lambda: "Esc menu" not in "".join(terminal.screen.display))
        terminal.send("\x1b", then_see="Esc menu")
        terminal.send("q", then_see="Exit to main menu")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {cell.fg for cell in cells} | {cell.bg for cell in cells} == {"default"}
        os.write(terminal.master, b"\x03")
        assert terminal.exit_status() == 0
        terminal.assert_restored()


def test_the_client_ends_when_its_terminal_is_closed(server):
    with tickhold("--server", server.address, "watch") as terminal:
        terminal.send("", then_see="Being played now")
        os.close(terminal.master)
        terminal.master = -1
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.process.wait(PATIENCE) is not None


def fails(*arguments, **env):
    result = subprocess.run(
        [COMMAND, *arguments], env=os.environ | env, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def test_over_tls_a_private_authority_is_trusted_only_when_named(tmp_path):
    authority, both = tmp_path / "ca.pem", tmp_path / "both.pem"
    (issuer := trustme.CA()).cert_pem.write_to_path(authority)
    issuer.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    with ServerProcess(tmp_path / "data", "--tls-cert", both, "--tls-key", both) as server:
        assert "not trusted" in fails("--server", server.url)
        with tickhold("--server", server.url, "--ca-file", authority) as terminal:
            terminal.send("", then_see="New game")
            terminal.send("n", then_see="real time")


def test_an_unreachable_server_is_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "connection refused" in fails("--server", f"127.0.0.1:{closed.getsockname()[1]}")


def test_an_unusable_data_directory_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot use the data directory" in fails(TICKHOLD_DATA=str(tmp_path / "file"))


def test_watching_nobody_says_so(server):
    with tickhold("--server", server.address, "watch", "nobody") as terminal:
        assert terminal.exit_status() == 1
        assert b"Error: There is no such player." in terminal.output


def test_a_dumb_terminal_is_told_so_before_a_server_starts(home):
    with tickhold(TICKHOLD_DATA=str(home), TERM="dumb") as terminal:
        assert (terminal.exit_status(), list(home.iterdir())) == (1, [])
        assert b"TERM=dumb" in terminal.output
        assert b"\x1b" not in terminal.output


@pytest.mark.parametrize("env", [{"LANG": "C"}, {"LC_ALL": "POSIX"}, {"TERM": "vt100"}])
def test_every_byte_is_ascii_where_the_terminal_shows_no_more(server, tmp_path, env):
    with connect(server.address) as player:
        player.register(f"Åsa勇{next(iter(env))}")
        player.new("sweeper")
        with tickhold("--server", server.address, TICKHOLD_DATA=str(tmp_path), **env) as terminal:
            terminal.send("", then_see="^v move")
            terminal.send("v", then_see="Asa??")
            terminal.send("\r", then_see="HP ####")
            terminal.send("?", then_see="+- Sweeper: help -")
            assert terminal.output.isascii()


def test_ctrl_z_pauses_and_suspends_and_the_screen_comes_back_whole(server, tmp_path):
    with (
        tickhold("--server", server.address, TICKHOLD_DATA=str(tmp_path)) as terminal,
        connect(server.address) as spectator,
    ):
        terminal.send("", then_see="New game")
        terminal.send("n", then_see="> Loop")
        terminal.send("\r\r", then_see="Press Space to start")
        terminal.send(" ", then_see="Space pause")
        os.write(terminal.master, b"\x1a")
        stopped = os.WSTOPPED | os.WNOHANG
        terminal.until(lambda: os.waitid(os.P_PID, terminal.process.pid, stopped))
        terminal.read_all()
        terminal.assert_restored()
        spectator.watch(spectator.live()["runs"][0]["run"])
        assert spectator.view["clock"]["paused"]
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        for text in ("PAUSED", "Goal", "Esc menu"):
            terminal.send("", then_see=text)
        terminal.send("+", then_see="speed 2x")
