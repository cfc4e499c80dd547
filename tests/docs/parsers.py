"""Giving a command to its own program's parser, without doing what it says."""

import importlib.util
import inspect
import re
import runpy
import shlex
import sys
from unittest import mock

import click

from tests.docs.blocks import ROOT
from tests.docs.shell import installed_program, without_run
from tickhold_client.cli import main as client_main
from tickhold_server.commands.cli import main as server_main


def check(command, shell):
    """Raises `AssertionError` unless it would be understood, and the files that it names exist."""
    words = shlex.split(without_run(command).partition(" > ")[0])
    while variable := re.match(r"(\w+)=", words[0]):
        readers = (file.read_text() for file in (ROOT / "tests").rglob("*.py"))
        assert any(f'environ.get("{variable[1]}")' in text for text in readers), variable[1]
        del words[0]
    for word in words:
        if re.match(r"(tests|deploy|client)/|\w+\.(toml|txt)$", word):
            assert (ROOT / word).exists(), word
    match [words[0].rpartition("/")[2], *words[1:]]:
        case ["tickhold", *arguments]:
            _check_click(client_main, arguments)
        case ["tickhold-server", *arguments]:
            _check_click(server_main, arguments)
        case ["python", "-m", "tests.benchmarks", *arguments]:
            _check_benchmark(arguments)
        case ["python", "-m", module, *_]:
            assert importlib.util.find_spec(module), module
        case ["pytest", *arguments]:
            _check_pytest(shell, arguments)
        case ["docker", "compose", *arguments]:
            _ask_for_help(shell, "docker-compose", *arguments, "--help")
        case ["docker", subcommand, *arguments]:
            # After an image's name, `--help` would be the container's.
            _ask_for_help(shell, "docker", subcommand, "--help", *arguments)
        case ["pip" | "systemctl" | "useradd" | "uv" as name, *arguments]:
            _ask_for_help(shell, name, *arguments, "--help")
        case _:
            raise AssertionError(f"No parser is known for {command}")


def _check_pytest(shell, arguments):
    if options := [each for each in arguments if not each.startswith("tests/")]:
        # It lists the markers once it has read its arguments, and runs nothing.
        shell.run(shlex.join(["pytest", "--noconftest", "--markers", *options]))


def _check_click(command, arguments):
    context = click.Context(command)
    try:
        _, rest, _ = command.make_parser(context).parse_args(list(arguments))
        if isinstance(command, click.Group) and rest:
            _, subcommand, rest = command.resolve_command(context, rest)
            _check_click(subcommand, rest)
        else:
            assert rest == []
    except click.UsageError as error:
        raise AssertionError(error.format_message()) from error


def _check_benchmark(arguments):
    """The benchmarks compare words with `sys.argv`, so each word must stand in their code."""
    with (
        mock.patch.object(sys, "argv", ["bench", *arguments]),
        mock.patch.object(runpy, "run_module") as start,
    ):
        try:
            runpy.run_path(ROOT / "tests/benchmarks/__main__.py")
        except SystemExit as refusal:
            raise AssertionError(refusal) from refusal
    module = importlib.import_module(start.call_args.args[0])
    tables = [value for name, value in vars(module).items() if name.isupper()]
    known = set(re.findall(r'"([\w-]+)"', inspect.getsource(module)))
    known = known.union(*(table for table in tables if isinstance(table, dict)))
    words = [each.partition("=")[0] for each in arguments[1:]]
    assert [word for word in words if word.islower() and word not in known] == []


def _ask_for_help(shell, name, *arguments):
    """These programs refuse an unknown option before they print their help."""
    program = installed_program(name)
    # Docker would ask the machine's engine what it can do.
    shell.run(shlex.join(["env", f"DOCKER_HOST=unix://{shell.folder}/none", program, *arguments]))
