"""Finding the database that the settings name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tickhold_server.config.errors import OperatorError
from tickhold_server.config.settings import Settings
from tickhold_server.store.database import Database, StorageError
from tickhold_server.store.sqlite import FILE_NAME, SqliteDatabase

if TYPE_CHECKING:
    from tickhold_server.store.postgres import Address


def sqlite_file(settings: Settings) -> Path:
    return settings.data_directory / FILE_NAME


def postgres_address(url: str) -> "Address":
    try:
        from tickhold_server.store.postgres import Address
    except ImportError as error:
        raise OperatorError(
            "PostgreSQL needs psycopg. Install Tickhold with its `postgres` extra."
        ) from error
    return Address(url)


def whereabouts(settings: Settings) -> str:
    """Where the store is, fit to be shown."""
    return str(postgres_address(settings.database) if settings.database else sqlite_file(settings))


def open_database(settings: Settings) -> Database:
    if not settings.database:
        return SqliteDatabase(sqlite_file(settings))
    address = postgres_address(settings.database)
    from tickhold_server.store.postgres import PostgresDatabase

    return PostgresDatabase(address)


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """Tell an operator of a failure of the store as "Cannot `attempt`: why"."""
    try:
        yield
    except StorageError as error:
        raise OperatorError(f"Cannot {attempt}: {error.cause}.") from error
    except OSError as error:
        raise OperatorError(f"Cannot {attempt}: {error.strerror}.") from error
