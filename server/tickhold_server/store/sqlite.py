"""The default database: one SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Any, Self

from tickhold_server.store.database import BadValueError, DamageError, Row, StorageError

FILE_NAME = "tickhold.db"
CACHED_STATEMENTS = 512
# A world's write changes a few bytes of a page, so larger pages are more to write for the same CPU.
# Smaller ones split more often, and each page written takes two system calls.
PAGE_BYTES = 2048
# Live runs rewrite the same pages, so a longer log means fewer copies of them into the file.
LOG_BYTES = 16_000 * 1024
# Long enough to outwait an operator's command, short enough to tell players of a stuck lock.
BUSY_SECONDS = 3
_SMALLEST_PAGE_BYTES = 512
# The first version with UPDATE ... FROM, RETURNING, and a DROP COLUMN that cannot corrupt the file.
_OLDEST_SQLITE = (3, 35, 5)
# FULL syncs at every commit. macOS needs `fullfsync` for that to be true. A read-only container
# has no folder for temporary files.
_ALWAYS = ("synchronous=FULL", "fullfsync=1", "temp_store=MEMORY")
_BAD_VALUE = (sqlite3.DataError, sqlite3.IntegrityError, sqlite3.ProgrammingError)
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_IOERR_CORRUPTFS")
# A quota or a limit on the size of files is a failed write to SQLite.
_NO_SPACE = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")


class NoSpaceError(StorageError):
    """The disk took no more."""


class Use(Enum):
    """What a file is opened for, with the pragmas for that."""

    STORE = (
        "foreign_keys=1",
        "journal_mode=WAL",
        f"wal_autocheckpoint={LOG_BYTES // PAGE_BYTES}",
        # Some builds zero every freed page, and here pages are freed all the time.
        "secure_delete=FAST",
    )
    # SQLite would refuse all of a file that is cut short. The schema still cannot be written.
    READING = ("writable_schema=1", "cell_size_check=1")
    # It stays one file, and is thrown away unless it is finished.
    DRAFT = ("journal_mode=MEMORY",)


class SqliteDatabase:
    blob = "BLOB"
    # A writing transaction already holds the whole file.
    for_update = ""
    shared = False

    def __init__(self, path: Path | None, use: Use = Use.STORE) -> None:
        """Without a path, it is in memory."""
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StorageError(f"SQLite {sqlite3.sqlite_version} is older than 3.35.5")
        if path and use is not Use.DRAFT:
            _check_not_emptied(path)
        is_read_only = path and use is Use.READING
        with _translated():
            self._connection = sqlite3.connect(
                _read_only_uri(path) if path and is_read_only else path or ":memory:",
                uri=bool(is_read_only),
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=CACHED_STATEMENTS,
            )
        try:
            if use is Use.STORE and not self.pragma("page_count"):
                self.pragma(f"page_size={PAGE_BYTES}")
                self.pragma("auto_vacuum=INCREMENTAL")
            for pragma in (*use.value, *_ALWAYS):
                self.pragma(pragma)
        except StorageError:
            self.close()
            raise

    def pragma(self, text: str) -> Any:
        row = self.row(f"PRAGMA {text}")
        return row and row[0]

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Self]:
        try:
            self.change("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self
            self.change("COMMIT" if write else "ROLLBACK")
        finally:
            with suppress(sqlite3.Error):
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def change(self, sql: str, *parameters: Any) -> int:
        try:
            return self._connection.execute(sql, parameters).rowcount
        except sqlite3.Error as error:
            raise _translate(error) from error

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise _translate(error) from error

    def row(self, sql: str, *parameters: Any) -> Row | None:
        return next(iter(self.rows(sql, *parameters)), None)

    def script(self, sql: str) -> None:
        """Commit what is under way, and run statements, each to its end."""
        with _translated():
            self._connection.executescript(sql)

    def commit_so_far(self) -> None:
        """For a draft. Syncing it all at its end would hold up a server's syncs on that disk."""
        self.script("BEGIN")

    def joined(self, sql: str, *parameters: Any) -> bytes:
        # Each row fetched takes the interpreter lock from the reactor, so make them one. It goes
        # through hex because SQLite joins text, which before 3.37 ends at a NUL.
        [(text,)] = self.rows(f"SELECT group_concat(hex(part), '') FROM ({sql})", *parameters)
        return bytes.fromhex(text or "")

    def every_row(self, table: str) -> Iterator[Row]:
        with _translated():
            yield from self._connection.execute(f"SELECT * FROM {table}")

    def lock_schema(self) -> None:
        """A writing transaction already holds the whole file."""

    lock_rooms = lock_schema

    def has_table(self, name: str) -> bool:
        return bool(self.row("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def lift_time_limits(self) -> None:
        """There are none."""

    def check_writable(self) -> None:
        """Only a `ManagedSqlite` knows of its disk. This shows that the file can be read."""
        self.rows("SELECT 1 FROM store")

    def use_reserve(self) -> None:
        """Only a `ManagedSqlite` has one."""

    def tidy(self) -> bool:
        return False

    def close(self) -> None:
        self._connection.close()


def log_file(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _check_not_emptied(path: Path) -> None:
    """SQLite would take it for a new database, and throw its log away."""
    if path.exists() and size_of(path) < _SMALLEST_PAGE_BYTES:
        raise DamageError(f"the file has been cut to {size_of(path)} bytes")
    if not path.exists() and size_of(log_file(path)):
        raise DamageError("the file is gone, though its write-ahead log is there")


def _read_only_uri(path: Path) -> str:
    # SQLite takes no host in a URI, so a Windows share's goes into the path.
    address = path.absolute().as_uri().removeprefix("file:")
    return f"file:{address if address.startswith('///') else '//' + address}?mode=ro"


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise _translate(error) from error


def _translate(error: sqlite3.Error) -> StorageError:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, _BAD_VALUE):
        return BadValueError(error)
    if name.startswith(_DAMAGED):
        return DamageError(error)
    if not name:
        # Python's own complaint, which quotes the bytes.
        return DamageError("some stored text is not UTF-8")
    return NoSpaceError(error) if name in _NO_SPACE else StorageError(error)
