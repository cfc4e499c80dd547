import subprocess
import sys

import pytest
from click.testing import CliRunner

from tickhold_client import terminal
from tickhold_client.cli import main


@pytest.fixture
def calls(monkeypatch):
    calls = []
    for name in ("play", "watch"):
        monkeypatch.setattr(terminal, name, lambda *given, name=name: calls.append((name, *given)))
    return calls


def test_the_server_applies_to_playing_and_to_subcommands(calls):
    CliRunner().invoke(main, [])
    CliRunner().invoke(main, ["--server", "far:1", "watch", "ada"])
    CliRunner().invoke(main, [], env={"TICKHOLD_SERVER": "far", "TICKHOLD_CA_FILE": __file__})
    assert calls == [("play", None, None), ("watch", "far:1", None, "ada"), ("play", "far", None)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--server", "far:port"], "1 to 65535"),
        (["--server", "far", "--ca-file", __file__], "tls://"),
    ],
)
def test_a_bad_server_is_refused_before_anything_starts(calls, arguments, cause):
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, calls) == (2, [])
    assert cause in result.stderr


def test_the_command_starts_without_the_heavy_imports():
    script = "import sys, tickhold_client.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"textual", "twisted", "autobahn", "tickhold_client.bots"} & set(loaded)
