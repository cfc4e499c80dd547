"""Reading every row of a table that can be read, and going round those that cannot."""

from collections.abc import Iterator

from tickhold_server.store import DamageError, Transaction
from tickhold_server.store.database import Row

_ROWS_AT_ONCE = 32
_LAST_ROWID = 2**63 - 1
# In a page of PostgreSQL's, a row has a header of 24 bytes and a pointer of 4.
_LEAST_ROW_BYTES = 28


def readable_rows(tx: Transaction, table: str) -> Iterator[Row | None]:
    """None stands for rows that could not be read."""
    return _by_page(tx, table) if tx.shared else _by_rowid(tx, table)


def engine_complaints(tx: Transaction) -> list[str]:
    """What SQLite finds wrong with its indexes and pages. PostgreSQL has no such check built in."""
    if tx.shared:
        return []
    try:
        reports = tx.rows("PRAGMA integrity_check(10)")
    except DamageError as error:
        return [str(error.cause)]
    lines = [line for (report,) in reports for line in report.splitlines()]
    return [line for line in lines if line != "ok" and not line.startswith("***")]


def last_tails(tx: Transaction) -> dict[str, int] | None:
    """The seq of each run's last tail, if it can be read from the index alone, as in SQLite."""
    if tx.shared or not _is_defined(tx, "tails"):
        return None
    try:
        rows = tx.rows("SELECT run, MAX(last_seq) FROM tails GROUP BY run")
    except DamageError:
        return None
    return {run: seq for run, seq in rows if isinstance(seq, int)}


def _is_defined(tx: Transaction, table: str) -> bool:
    """A table whose definition is damaged does not exist for SQLite."""
    return bool(tx.rows("SELECT 1 FROM pragma_table_info(?)", table))


def _by_rowid(tx: Transaction, table: str) -> Iterator[Row | None]:
    def from_rowid(rowid: int, limit: int, *, forwards: bool = True) -> list[Row] | None:
        way = ">= ? ORDER BY rowid" if forwards else "<= ? ORDER BY rowid DESC"
        try:
            rows = tx.rows(f"SELECT rowid, * FROM {table} WHERE rowid {way} LIMIT ?", rowid, limit)
        except DamageError:
            return None
        # A damaged page may hold rowids that are out of order.
        in_order = all(row[0] >= rowid if forwards else row[0] <= rowid for row in rows)
        return rows if in_order else None

    if not _is_defined(tx, table):
        yield None
        return
    start = 0
    while (rows := from_rowid(start, _ROWS_AT_ONCE) or from_rowid(start, 1)) != []:
        if rows:
            yield from (row[1:] for row in rows)
            start = min(rows[-1][0] + 1, _LAST_ROWID)
            continue
        yield None
        # Nothing says where the damage ends. Look ever further, and come back for what was passed.
        end = start
        while end < _LAST_ROWID and from_rowid(end, 1) is None:
            end = min(end + 1 + (end - start) // 100, _LAST_ROWID)
        back = end - 1
        while (passed := from_rowid(back, 1, forwards=False)) and passed[0][0] >= start:
            yield passed[0][1:]
            back = passed[0][0] - 1
        if end == _LAST_ROWID:
            return
        start = end


def _by_page(tx: Transaction, table: str) -> Iterator[Row | None]:
    def between(page: int, first: int, end: int) -> Iterator[Row | None]:
        tx.change("SAVEPOINT page")
        try:
            query = f"SELECT * FROM {table} WHERE ctid >= ?::TEXT::TID AND ctid < ?::TEXT::TID"
            rows = tx.rows(query, f"({page},{first})", f"({page},{end})")
        except DamageError:
            tx.change("ROLLBACK TO page")
            rows = None
        tx.change("RELEASE page")
        if rows is not None:
            yield from rows
        elif (middle := (first + end) // 2) == first:
            yield None
        else:
            yield from between(page, first, middle)
            yield from between(page, middle, end)

    tx.lift_time_limits()
    sizes = "SELECT pg_relation_size(?::TEXT::REGCLASS), current_setting('block_size')::BIGINT"
    [(table_bytes, page_bytes)] = tx.rows(sizes, table)
    for page in range(table_bytes // page_bytes):
        # Rows are numbered from 1.
        yield from between(page, 1, 1 + page_bytes // _LEAST_ROW_BYTES)
