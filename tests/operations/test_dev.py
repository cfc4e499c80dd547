"""`--dev` restarts the real server when a game or a map changes, and shows a game's faults."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from tests.faults.maps import loop
from tests.support.example_game import EXAMPLES, register
from tests.support.server import ServerProcess
from tests.support.waiting import eventually
from tests.support.wire import Wire
from tickhold_client import connect
from tickhold_server.config.errors import OperatorError
from tickhold_server.process.data_directory import claimed

LIGHTS = (EXAMPLES / "lights" / "tickhold_lights.py").read_text()
PRESS = "            self._flip(self.x, self.y)\n"
FAULT = """\
            try:
                {}["fuse"]
            except KeyError as error:
                raise ValueError("blown") from error
"""
FAULTY = LIGHTS.replace(PRESS, FAULT)
WAITING = "Not serving until a file changes"


class Dev(ServerProcess):
    """A watcher and its server, with Lights as `lamps.py`. Its log has its standard output too."""

    def __init__(self, folder):
        super().__init__(folder / "data")
        self.site, self.maps = folder / "site", folder / "not" / "yet"
        register(self.site, "lights", "lamps:Lights")
        self.game = self.site / "lamps.py"
        self.save(LIGHTS)

    def launch(self, *flags):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("TICKHOLD_", "PYTHON"))}
        places = ["--data", self.data_dir, "--maps", self.maps, "--listen", "0", "--http", "0"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", self.module, "--dev", *places, *flags],
            env=env | {"PYTHONPATH": str(self.site)} | self.env,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )

    def start(self):
        self.launch()
        self.url = eventually(lambda: re.search(r"tcp://\S+(?=\n)", self.log()))[0]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def log(self):
        return os.pread(self._log.fileno(), 2**20, 0).decode()

    def save(self, text):
        """By renaming, and always in the same second."""
        (draft := self.site / "draft").write_text(text)
        os.utime(draft, (1e9, 1e9))
        draft.replace(self.game)

    def after(self, change, line="listening on http"):
        """Make a change, and return what is logged from then until that line."""
        before = len(self.log())
        change()
        return eventually(lambda: line in (new := self.log()[before:]) and new)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def dev(tmp_path):
    with closing(Dev(tmp_path)) as dev:
        yield dev


def test_a_client_comes_back_to_its_run_after_an_edit_and_after_a_syntax_error(dev):
    with connect(dev.start().url, reconnect=True) as client:
        client.register("ada")
        run = client.new("lights", seed="a")["run"]
        client.act({"do": "move", "dir": "right"})

        # The size and the time stay the same, so Python would take this for the new source.
        assert list(dev.site.glob("__pycache__/lamps.*.pyc"))
        log = dev.after(lambda: dev.save(LIGHTS.replace('name="Lights"', 'name="Sights"')))
        assert "Stopped status=0" in log
        client.act({"do": "move", "dir": "left"})
        assert "Sights" in [game["name"] for game in client.request("games")["games"]]

        log = dev.after(lambda: dev.save(LIGHTS + "def (:\n"), WAITING)
        assert re.search(r'lamps.py", line \d+\n +def \(:\n +\^\n +SyntaxError', log)
        assert not dev.is_listening()
        # Or the terminal client would start a server of its own there.
        with pytest.raises(OperatorError, match="Another server"), claimed(dev.data_dir):
            pass

        dev.after(lambda: dev.save(LIGHTS))
        client.act({"do": "press"})
        assert (client.snapshot["run"], client.view["tick"]) == (run, 3)
    assert dev.log().count("Restarting") == 3
    assert len(set(re.findall("listening on (.*)", dev.log()))) == 2
    # As a terminal sends Ctrl-C.
    log = dev.after(lambda: os.killpg(dev.pid, signal.SIGINT), "Stopped status=0")
    assert (dev.process.wait(60), dev.is_listening()) == (0, False)
    assert "Traceback" not in log


def test_faults_are_shown_in_full_and_the_run_outlasts_them(dev):
    dev.save(FAULTY)
    with Wire(dev.start()) as client:
        run = client.register().ok("new", game="lights", seed="a")["run"]
        client.act("move", dir="down")
        token, view = client.token, client.view
        message = client.ask("act", action={"do": "press"})["message"]
    assert message.endswith("saved and stopped. act(): It raised ValueError: blown.")
    assert re.search(r'(?s)\n +\{\}\["fuse"\]\n.*direct cause.*\n +ValueError: blown', dev.log())

    dev.after(lambda: dev.save(LIGHTS.replace("cls(**snapshot)", 'snapshot["fuse"]')))
    with Wire(dev) as client:
        message = client.login(token).ask("resume", run=run)["message"]
    assert message.endswith("kept as it was. restore(): It raised KeyError: 'fuse'.")
    assert 'return snapshot["fuse"]\n' in dev.log()
    assert "in load_save" not in dev.log()

    log = dev.after(lambda: dev.save(LIGHTS.replace('"Put out every lamp."', "7")), WAITING)
    assert "description: It must be a string, not int." in log

    dev.after(lambda: dev.save(LIGHTS))
    with Wire(dev) as client:
        assert client.login(token).ok("resume", run=run)["warnings"] == []
        assert client.view == view
        client.act("press")
        assert dev.stop() == 0
        assert client.until("bye")["code"] == "shutdown"
    assert not dev.is_listening()


def test_faults_in_a_journal_and_on_a_map_are_shown_only_under_dev(dev):
    takes_maps = "actions=[Move, Press], map_words=['lamps'],"
    dev.maps.mkdir(parents=True)
    (dev.maps / "hall.json").write_text('{"lamps": 1}')
    plain = ServerProcess(dev.data_dir, "--maps", dev.maps, env={"PYTHONPATH": str(dev.site)})
    text = FAULTY.replace("actions=[Move, Press],", takes_maps)
    dev.save(text.replace("tiles = TILES.copy()", "tiles = 1 / 0 if setup.map.text else TILES[:]"))
    with plain, Wire(plain) as client:
        run = client.register().ok("new", game="lights", seed="a")["run"]
        assert "Traceback" not in plain.log()
        client.act("move", dir="down")
        message = client.ask("act", action={"do": "press"})["message"]
        assert message == "The game failed. The run was saved and stopped."
    assert "ZeroDivisionError" in plain.events("map_skipped")[0]["message"]

    assert "1 / 0 if setup.map.text" in dev.start().log()
    dev.after(lambda: dev.save(LIGHTS.replace("self.turns += 1", "self.turns += None")))
    with Wire(dev) as author:
        assert author.login(client.token).ok("resume", run=run)["warnings"]
    assert "self.turns += None\n" in dev.log()


def test_a_folder_of_maps_may_come_later_and_no_server_outlives_a_killed_watcher(dev):
    def add_map():
        (draft := dev.site / "maps" / "yet").mkdir(parents=True)
        (draft / "ring.json").write_text(loop())
        draft.parent.rename(dev.maps.parent)

    dev.start().after(add_map)
    with Wire(dev) as client:
        client.register().ok("new", game="loop", map="ring")
        dev.after(dev.kill, "Stopped status=0")
        assert client.until("bye")["code"] == "shutdown"


def test_a_method_that_never_returns_is_shown_and_does_not_hold_up_a_restart(dev):
    stuck = "            print('stuck', flush=True), __import__('threading').Event().wait()\n"
    dev.save(LIGHTS.replace(PRESS, stuck))
    dev.env = {"TICKHOLD_LIMITS_SHUTDOWN_SECONDS": "0.1"}
    with Wire(dev.start()) as client:
        client.ok("new", game="lights", practice=True)
        dev.after(lambda: client.send("act", action={"do": "press"}), "stuck")
        assert re.search(r'lamps.py", line \d+ in act', dev.after(lambda: dev.save(LIGHTS)))


def test_a_port_in_use_ends_the_command(dev):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        dev.launch("--http", port := str(taken.getsockname()[1]))
        assert dev.process.wait(60) == 1
    assert dev.log().endswith(f"Error: Cannot listen on {port}: Address already in use.\n")
