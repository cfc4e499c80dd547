"""Running the docs' commands in a scratch folder, as their reader would in a shell."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.client.terminal.test_process import tickhold
from tests.docs.blocks import ROOT

PROGRAMS = Path(sys.executable).parent


def commands(text):
    """A block's commands, each on one line and without its comment."""
    lines = text.replace("\\\n", "").splitlines()
    return [command for line in lines if (command := re.sub(r"(^|\s)#.*", "", line).strip())]


def installed_program(name):
    """Its path. The test is skipped without it, in CI too, which installs none of these."""
    folders = [ROOT / ".uv/bin", os.environ["PATH"], "/usr/sbin"]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return path or pytest.skip(f"{name} is not installed")


def without_run(command):
    """The command that `./run` would become, with nothing installed first."""
    before, found, arguments = command.partition("./run")
    if not found or before[-1:].strip():
        return command
    main, became = runpy.run_path(ROOT / "run")["main"], []
    main.__globals__.update(install=lambda **_: None, become=lambda *words: became.extend(words))
    folder = Path.cwd()
    try:
        main(shlex.split(arguments))
    finally:
        os.chdir(folder)
    return before + shlex.join(became)


class Shell:
    def __init__(self, folder, **variables):
        self.folder = folder
        own = {f"XDG_{kind}_HOME": folder / kind.lower() for kind in ("DATA", "CONFIG", "CACHE")}
        self.variables = {name: str(value) for name, value in (own | variables).items()}

    def _options(self, command):
        path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
        return {
            "args": ["sh", "-ec", command],
            "cwd": self.folder,
            "env": {"PATH": path, "HOME": str(self.folder), "LANG": "C.UTF-8"} | self.variables,
            "text": True,
            # A prompt then reads standard input, and not the terminal of whoever runs the tests.
            "start_new_session": True,
        }

    def run(self, command, typed=""):
        """Its output. It must succeed."""
        options = self._options(without_run(command))
        result = subprocess.run(**options, input=typed, capture_output=True)
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        return result.stdout

    @contextmanager
    def start(self, command):
        """Its `stdout` has both its outputs."""
        options = self._options(f"exec env {without_run(command)} 2>&1")
        with subprocess.Popen(**options, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
            try:
                yield child
            finally:
                child.kill()

    def terminal(self, command):
        """The terminal client in a pseudo-terminal, as a context manager."""
        name, *arguments = shlex.split(without_run(command))
        assert name == "tickhold"
        return tickhold(*arguments, TICKHOLD_SERVER="", **self.variables)
