"""Node, for the tests of JavaScript clients."""

import os
import shutil

import pytest


def require(program):
    """The program's path. A developer's machine may lack it; CI may not."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


@pytest.fixture(scope="session")
def node():
    return require("node")
