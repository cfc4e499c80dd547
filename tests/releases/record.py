"""Keeps what this release stores and says, for all later ones: python -m tests.releases.record"""

import gzip
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.releases.conversing import converse
from tests.releases.filling import fill_store
from tests.releases.steady_server import SteadyServer
from tickhold_client import credentials
from tickhold_protocol.requests import REQUESTS
from tickhold_server.store.sqlite import FILE_NAME


def _stored_files():
    with tempfile.TemporaryDirectory() as data, SteadyServer(data) as server:
        os.environ["TICKHOLD_DATA"] = data
        backup = Path(data, "backup.db")
        facts = fill_store(server, backup)
        # Closing the file folds the crashed server's log into it.
        with closing(sqlite3.connect(Path(data, FILE_NAME))) as store:
            store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            kinds = set(store.execute("SELECT compressed FROM tails"))
        assert kinds == {(0,), (1,)}, "The store must have both plain and compressed tails."
        return {
            "store.db": Path(data, FILE_NAME).read_bytes(),
            "backup.db": backup.read_bytes(),
            "credentials": Path(data, credentials.FILE_NAME).read_bytes(),
            "store.json": json.dumps(facts).encode(),
        }


def _conversation():
    with tempfile.TemporaryDirectory() as data, SteadyServer(data) as server:
        conversation = converse(server)
    unsaid = REQUESTS.keys() - {message["t"] for _, _, message in conversation}
    assert not unsaid, f"Add these requests to `converse`: {unsaid}"
    return json.dumps(conversation).encode()


def main():
    folder = Path(__file__).parent / version("tickhold")
    if folder.exists():
        sys.exit(f"{folder.name} is recorded. A release's files never change: raise the version.")
    files = _stored_files() | {"conversation.json": _conversation()}
    folder.mkdir()
    for name, content in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main()
