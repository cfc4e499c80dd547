import json
import os
import signal

import pytest

from tests.docs.shell import Shell


@pytest.fixture
def newcomer(tmp_path):
    """A shell with no local server, until a command starts one."""
    yield Shell(tmp_path, TICKHOLD_DATA=tmp_path)
    if (note := tmp_path / "server.json").exists():
        os.kill(json.loads(note.read_text())["pid"], signal.SIGKILL)
