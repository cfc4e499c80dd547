"""Copying a whole store, between any two engines: a backup, a restore or a move."""

from itertools import islice

from tickhold_server.config.errors import OperatorError
from tickhold_server.store import notices, ownership, schema
from tickhold_server.store.database import Database, Transaction, in_bulk

_ROWS_IN_MEMORY = 64


def copy_store(source: Database, target: Database) -> dict[str, int]:
    """Copy one moment of a store, all or nothing, and return how many rows each table had.

    The copy keeps the source's schema version, so the release that wrote it can still open it.
    """
    with source.transaction(write=False) as old, target.transaction(write=True) as new:
        version = schema.stored_version(old)
        if version == 0:
            raise OperatorError("There is no Tickhold store to copy from.")
        new.lock_schema()
        _clear_if_unused(new)
        schema.run_migrations(new, 0, version)
        tables = filter(old.has_table, schema.LASTING_TABLES)
        counts = {table: _copy_table(old, new, table) for table in tables}
        ownership.release_all(new)
        if new.has_table("rooms"):
            # Nobody hears the copy's rooms, and the server that opens it must notice.
            new.change("UPDATE rooms SET due_at = 0")
    return counts


def _clear_if_unused(tx: Transaction) -> None:
    """A store that a server has only opened, and nobody has joined, may give way."""
    if schema.stored_version(tx) == 0:
        return
    if tx.row("SELECT 1 FROM accounts LIMIT 1"):
        raise OperatorError("The store to copy into already has accounts. Use an empty one.")
    if notices.others_are_serving(tx):
        raise OperatorError(f"The store to copy into is in use. {schema.STOP_THE_SERVERS}")
    for table in reversed([*schema.LASTING_TABLES, *schema.PASSING_TABLES]):
        tx.change(f"DROP TABLE IF EXISTS {table}")


def _copy_table(old: Transaction, new: Transaction, table: str) -> int:
    rows, count = old.every_row(table), 0
    while some := list(islice(rows, _ROWS_IN_MEMORY)):
        for values, parameters in in_bulk(some):
            count += new.change(f"INSERT INTO {table} VALUES {values}", *parameters)
    return count
