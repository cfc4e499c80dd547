"""Copying the rows that are whole into a draft."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from tickhold_server.repair.findings import Findings
from tickhold_server.repair.reading import last_tails, readable_rows
from tickhold_server.store import DamageError, Transaction, schema, tails
from tickhold_server.store.compression import decompress
from tickhold_server.store.copying import in_pieces, version_to_copy
from tickhold_server.store.database import BadValueError, Row
from tickhold_server.store.runs import DELETED
from tickhold_server.store.sqlite import SqliteDatabase
from tickhold_server.worlds.journal import fits_patches
from tickhold_server.worlds.recording import seqs_of_tail

_TYPES = {"TEXT": str, "INTEGER": int, "BIGINT": int, "BLOB": bytes, "DOUBLE PRECISION": float}
# The column of each table that has a checksum.
_COMPRESSED = {
    **dict.fromkeys(("saves", "chunks", "map_files"), "data"),
    "unreplayed": "save",
    "rooms": "map_file",
}


class Draft:
    """A copy of what can be read. Unless it `keeps_bytes`, each blob is cut to its first byte."""

    def __init__(self, database: SqliteDatabase, *, keeps_bytes: bool) -> None:
        self.tx = database
        self.findings = Findings()
        self.tables: list[str] = []
        # By run and last seq: the seq before each tail, and whether it begins a chunk.
        self.tails: dict[tuple[str, int], tuple[int, bool]] = {}
        # Each run's last seq, by the index of tails. None if lost tails may have left no trace.
        self.last_tails: dict[str, int] | None = {}
        # How many play each shared run, by its save.
        self.seats: dict[str, int] = {}
        self._keeps_bytes = keeps_bytes

    def fill(self, source: Transaction) -> None:
        schema.run_migrations(self.tx, 0, _version(source))
        # Before tails had this column, `runs` itself knew of the last.
        if self.tx.row("SELECT 1 FROM pragma_table_info('tails') WHERE name = 'saved_at'"):
            self.last_tails = last_tails(source)
        self.tables = list(filter(self.tx.has_table, schema.LASTING_TABLES))
        for table in self.tables:
            for piece in in_pieces(self._whole_rows(source, table)):
                for row in piece:
                    self._insert(table, row)
                self.tx.commit_so_far()

    def _insert(self, table: str, row: Row) -> None:
        if not self._keeps_bytes:
            row = tuple(value[:1] if isinstance(value, bytes) else value for value in row)
        try:
            self.tx.change(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", *row)
        except BadValueError:
            self.findings.of_table(table)

    def _whole_rows(self, source: Transaction, table: str) -> Iterator[Row]:
        columns = self.tx.rows("SELECT name, type FROM pragma_table_info(?)", table)
        names, types = [name for name, _ in columns], [_TYPES[kind] for _, kind in columns]
        for row in readable_rows(source, table):
            if row is None or len(row) != len(types) or not all(map(_fits, row, types)):
                self.findings.of_table(table)
                continue
            values = dict(zip(names, row, strict=True))
            try:
                self._check(table, values)
            except (ValueError, DamageError):
                self._note_damage(table, values)
            else:
                yield row

    def _check(self, table: str, row: dict[str, Any]) -> None:
        if table in _COMPRESSED and (packed := row[_COMPRESSED[table]]):
            data = decompress(packed)
            if table == "saves" and self._is_shared(row["run"]):
                self.seats[row["run"]] = msgspec.msgpack.decode(data)["seats"]
        elif table == "legends":
            msgspec.msgpack.decode(row["data"], type=dict)
        elif table == "tails":
            recording = tails.unpack(row["recording"], row.get("compressed", 0))
            before, last, has_view = seqs_of_tail(recording)
            if last != row["last_seq"] or not fits_patches(row["journal"], last - before):
                raise DamageError("the tail does not fit its row")
            self.tails[row["run"], last] = before, has_view

    def _is_shared(self, run_id: str) -> bool:
        shared = "SELECT 1 FROM runs WHERE id = ? AND account IS NULL AND status <> ?"
        return bool(self.tx.row(shared, run_id, DELETED))

    def _note_damage(self, table: str, row: dict[str, Any]) -> None:
        """Mending finds what is missing from saves, chunks and tails, and says what that means."""
        self.findings.tables.add(table)
        match table:
            case "map_files":
                self.findings.of_run(row["run"], "its map file is lost")
            case "unreplayed":
                self.findings.of_run(row["run"], "a journal that no longer replayed is lost")
            case "rooms":
                self.findings.add("A room", "its map file is lost, and so is the room")
            case "legends":
                self.findings.add(f"Game {row['game']}", "its legend is lost until it is served")


def _fits(value: object, kind: type) -> bool:
    return value is None or type(value) is kind


def _version(source: Transaction) -> int:
    """The first row of all may be what is damaged, and the schema is then taken for today's."""
    if not source.shared and source.has_table("store"):
        with suppress(DamageError, IndexError):
            return version_to_copy(source)
        return len(schema.MIGRATIONS)
    return version_to_copy(source)
