"""A server that cannot start says why in one line, and exits with 1."""

import os
import socket
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.operations.commands import complaint, output, refusal
from tests.support.postgres import PASSWORD, program
from tests.support.wire import Wire


@pytest.fixture
def deaf_port():
    """A port of the test's own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        address = f"127.0.0.1:{busy.getsockname()[1]}"
        line = refusal("--data", tmp_path, "--http", address)
    assert f"Cannot listen on {address}: Address already in use." in line
    assert not (tmp_path / "server.json").exists()


def test_an_unwritable_data_directory(tmp_path):
    command = [sys.executable, "-m", "tickhold_server"]
    if os.geteuid() == 0:
        # Root obeys permissions once it has given up this capability.
        command[:0] = [program("setpriv"), "--bounding-set=-dac_override"]
    tmp_path.chmod(0o500)
    line = refusal("--data", tmp_path, command=command)
    assert f"Cannot use the data directory {tmp_path}: Permission denied." in line


def test_a_second_server_leaves_the_first_alone(server):
    assert "Another server is using" in refusal("--data", server.data_dir)
    assert (server.data_dir / "server.json").exists()
    with Wire(server) as wire:
        wire.register()


def test_a_newer_store_is_left_as_it_is(server, tmp_path):
    store = tmp_path / "tickhold.db"
    output("backup", store, "--data", server.data_dir)
    with closing(sqlite3.connect(store, isolation_level=None)) as database:
        database.execute("UPDATE store SET schema_version = 999")
        before = list(database.iterdump())
        assert "newer release of Tickhold (schema 999" in refusal("--data", tmp_path)
        assert list(database.iterdump()) == before


def test_a_store_that_is_no_database(tmp_path):
    (tmp_path / "tickhold.db").write_text("My shopping list\n" * 100)
    assert "tickhold.db: file is not a database." in refusal("--data", tmp_path)


def test_postgresql_without_the_extra(deaf_port):
    script = "import sys; sys.modules['psycopg'] = None; import tickhold_server.__main__"
    url = f"postgresql://127.0.0.1:{deaf_port}/x"
    assert "`postgres` extra" in refusal("--database", url, command=[sys.executable, "-c", script])


def test_a_wrong_database_password(postgres):
    line = refusal("--database", postgres.url("postgres").replace(PASSWORD, "s3cret"))
    assert f"Cannot open postgresql://127.0.0.1:{postgres.port}/postgres" in line
    assert "password authentication failed" in line
    assert "s3cret" not in line


def test_a_database_in_another_encoding(postgres):
    url = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    assert "encoding UTF8" in complaint("account", "list", "--database", url)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:s3cret@127.0.0.1:{port}/db",
        "postgresql://127.0.0.1:{port}/db?password=s3cret",
        "postgresql://127.0.0.1:{port}/db?password=a@s3cret",
        "postgresql://127.0.0.1:{port}?password=a@s3cret",
        "postgresql://me:a@s3cret@127.0.0.1:{port}/db",
        "postgresql://me:s3cret/a@127.0.0.1:{port}/db",
        "postgresql://me:s3cret%zz@127.0.0.1:{port}/db",
        "postgresql://me:s3cret@[::1:{port}/db",
        "postgresql://127.0.0.1:s3cret/db",
        "mysql://me:s3cret@127.0.0.1:{port}/db",
    ],
)
def test_no_complaint_shows_the_database_password(url, deaf_port):
    url = url.format(port=deaf_port)
    assert "s3cret" not in complaint("account", "list", "--database", url)
