"""Node, for the tests of JavaScript clients."""

import os
import shutil
import subprocess

import pytest

NPM_SETTINGS = {
    "npm_config_prefer_offline": "true",
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_update_notifier": "false",
}


def require(program):
    """The program's path. A developer's machine may lack it; CI may not."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


@pytest.fixture(scope="session")
def node():
    return require("node")


def output_of(*command, **how):
    """What a command prints, if it succeeds."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def npm(folder, *arguments):
    return output_of(require("npm"), *arguments, cwd=folder, env=os.environ | NPM_SETTINGS)
