import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tickhold_client import terminal
from tickhold_client.cli import main


@pytest.fixture
def calls(monkeypatch):
    calls = []
    for name in ("play", "watch", "join"):
        monkeypatch.setattr(terminal, name, lambda *given, name=name: calls.append((name, *given)))
    return calls


def test_the_server_applies_to_playing_and_to_subcommands(calls):
    CliRunner().invoke(main, [])
    CliRunner().invoke(main, ["--server", "far:1", "watch", "ada"])
    CliRunner().invoke(main, [], env={"TICKHOLD_SERVER": "far", "TICKHOLD_CA_FILE": __file__})
    assert calls == [("play", None, None), ("watch", "far:1", None, "ada"), ("play", "far", None)]


def test_join_takes_a_code_and_a_server(calls):
    CliRunner().invoke(main, ["join", "abc234", "--server", "far"])
    assert calls == [("join", "far", None, "abc234")]


@pytest.mark.parametrize("place", range(3))
def test_the_server_may_be_named_on_either_side_of_the_subcommand(calls, place):
    words = ["--ca-file", __file__, "--server", "tls://far"]
    words.insert(2 * place, "watch")
    CliRunner().invoke(main, words, env={"TICKHOLD_SERVER": "other"})
    assert calls == [("watch", "tls://far", Path(__file__), None)]


def test_the_environment_can_name_the_server_and_its_authority(calls):
    CliRunner().invoke(main, ["watch"], env={"TICKHOLD_SERVER": "tls://a", "TICKHOLD_CA_FILE": "b"})
    assert calls == [("watch", "tls://a", Path("b"), None)]
    result = CliRunner().invoke(main, [], env={"TICKHOLD_SERVER": "far:port"})
    assert (result.exit_code, "TICKHOLD_SERVER" in result.stderr) == (2, True)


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
    assert not {"textual", "twisted", "wsproto", "tickhold_client.bots"} & set(loaded)
