"""Running `tickhold-server` as an operator does."""

import os
import subprocess
import sys

from click.testing import CliRunner

from tickhold_server.commands.cli import main


def run(*arguments, **options):
    """A subcommand, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def output(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def complaint(*arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def refusal(*flags, command=(sys.executable, "-m", "tickhold_server")):
    """The one line with which a real server declines to start."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TICKHOLD_")}
    ended = subprocess.run(
        [*command, "--listen", "127.0.0.1:0", *map(str, flags)],
        env=inherited,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1), ended.stderr
    return ended.stderr
