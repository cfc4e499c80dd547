"""The default database: one SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from tickhold_server.store.database import BadValueError, Row, StorageError

FILE_NAME = "tickhold.db"
CACHED_STATEMENTS = 512

# The first version with UPDATE ... FROM, RETURNING, and a DROP COLUMN that cannot corrupt the file.
_OLDEST_SQLITE = (3, 35, 5)
# Long enough to outwait an operator's command, short enough to tell players of a stuck lock.
_BUSY_SECONDS = 3
# FULL syncs the log at every commit. macOS needs `fullfsync` for that to be true. A world's write
# changes a few bytes on each of several pages, so small pages write a third as much.
_ALWAYS = ["page_size=1024", "synchronous=FULL", "fullfsync=1", "foreign_keys=1"]
_WHILE_SERVING = [
    "journal_mode=WAL",
    # Live runs rewrite the same pages, so a longer log means fewer copies of them into the file.
    "wal_autocheckpoint=16000",
    # A statement that writes many rows would otherwise keep its undo pages in a temporary file.
    "temp_store=MEMORY",
    # Some builds zero every freed page, and here pages are freed all the time.
    "secure_delete=FAST",
]
_BAD_VALUE = (sqlite3.DataError, sqlite3.IntegrityError, sqlite3.ProgrammingError)


class SqliteDatabase:
    blob = "BLOB"
    # A writing transaction already holds the whole file.
    for_update = ""
    shared = False

    def __init__(self, path: Path, *, serving: bool = True) -> None:
        """A file that is not for `serving` gets no write-ahead log, and so stays one file."""
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StorageError(f"SQLite {sqlite3.sqlite_version} is older than 3.35.5")
        try:
            self._connection = sqlite3.connect(
                path,
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=CACHED_STATEMENTS,
            )
            for pragma in _ALWAYS + _WHILE_SERVING if serving else _ALWAYS:
                self._connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error as error:
            raise StorageError(error) from error

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Self]:
        connection = self._connection
        try:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self
            connection.execute("COMMIT")
        except _BAD_VALUE as error:
            raise BadValueError(error) from error
        except sqlite3.Error as error:
            raise StorageError(error) from error
        finally:
            with suppress(sqlite3.Error):
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def change(self, sql: str, *parameters: Any) -> int:
        return self._connection.execute(sql, parameters).rowcount

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        return self._connection.execute(sql, parameters).fetchall()

    def row(self, sql: str, *parameters: Any) -> Row | None:
        return next(iter(self.rows(sql, *parameters)), None)

    def joined(self, sql: str, *parameters: Any) -> bytes:
        # Each row fetched takes the interpreter lock from the reactor, so make them one. It goes
        # through hex because SQLite joins text, which before 3.37 ends at a NUL.
        [(text,)] = self.rows(f"SELECT group_concat(hex(part), '') FROM ({sql})", *parameters)
        return bytes.fromhex(text or "")

    def every_row(self, table: str) -> Iterator[Row]:
        return self._connection.execute(f"SELECT * FROM {table}")

    def lock_schema(self) -> None:
        """A writing transaction already holds the whole file."""

    lock_rooms = lock_schema

    def has_table(self, name: str) -> bool:
        return bool(self.row("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def close(self) -> None:
        self._connection.close()
