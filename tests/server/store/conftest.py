from contextlib import closing

import pytest

from tests.server.store.shelf import Shelf
from tickhold_server.store.postgres import PostgresDatabase
from tickhold_server.store.postgres_connection import Address
from tickhold_server.store.sqlite import SqliteDatabase


@pytest.fixture(scope="session")
def template(postgres):
    """The name of a database that has the tables. Copying it is faster than migrating."""
    url = postgres.new_database()
    with closing(PostgresDatabase(Address(url))) as database:
        Shelf(database)
    return url.rpartition("/")[2]


@pytest.fixture
def open_on(request, tmp_path):
    """Opens a connection to the test's one database of an engine."""
    urls, opened = [], []

    def connect(engine, options=""):
        if engine == "sqlite":
            opened.append(SqliteDatabase(tmp_path / "store.db"))
            opened[-1].change("PRAGMA synchronous=OFF")
        else:
            urls[:] = urls or [request.getfixturevalue("new_database")(options)]
            opened.append(PostgresDatabase(Address(urls[0])))
        return opened[-1]

    yield connect
    for database in opened:
        database.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request):
    return request.param


@pytest.fixture
def shelf(request, engine, open_on):
    if engine == "sqlite":
        return Shelf(open_on(engine))
    return Shelf(open_on(engine, f"TEMPLATE {request.getfixturevalue('template')}"))
