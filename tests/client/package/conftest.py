import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.blocks import block
from tests.support.browser import chromium
from tests.support.node import NPM_SETTINGS, node, require

__all__ = ["chromium", "node"]


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A folder outside the checkout, where the package was packed and installed as the docs say."""
    require("npm")
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | NPM_SETTINGS | {"PATH": path}
    install = block("docs/javascript.md", "npm pack").text
    subprocess.run(["sh", "-ec", install], cwd=folder, env=environment, check=True)
    for script in Path(__file__).parent.glob("*.mjs"):
        shutil.copy(script, folder)
    return folder
