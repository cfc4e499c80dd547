"""Telling the other servers on a store that something has changed. A lone one has nobody to tell.

A notice is only a run's id or a room's code, sent when the transaction commits. Whoever cares looks
it up.
"""

from collections.abc import Iterable

from tickhold_server.store.database import Transaction

RUNS_CHANNEL = "tickhold"
ROOMS_CHANNEL = "tickhold_rooms"
ORDERS_CHANNEL = "tickhold_orders"

# Time is the database's, so that servers need not agree on it.
NOW = "(EXTRACT(EPOCH FROM now()) * 1000000)::BIGINT"
LIVING_SERVERS = f"(SELECT id FROM servers WHERE alive_until > {NOW})"


def announce(tx: Transaction, run_id: str) -> None:
    _notify(tx, RUNS_CHANNEL, run_id)


def announce_room(tx: Transaction, code: str) -> None:
    _notify(tx, ROOMS_CHANNEL, code)


def announce_orders(tx: Transaction) -> None:
    _notify(tx, ORDERS_CHANNEL, "")


def _notify(tx: Transaction, channel: str, payload: str) -> None:
    if tx.shared:
        tx.rows("SELECT pg_notify(?, ?)", channel, payload)


def announce_to_spectators(tx: Transaction, run_ids: Iterable[str]) -> None:
    """Commits that notify take turns in PostgreSQL, so unwatched runs send nothing."""
    if tx.shared:
        tx.rows(
            f"SELECT pg_notify('{RUNS_CHANNEL}', run) FROM audiences WHERE run = ANY(?)",
            list(run_ids),
        )


def spectators(tx: Transaction, run_id: str) -> int:
    """How many watch a run on all the servers of a cluster."""
    if not tx.shared:
        return 0
    rows = tx.rows(
        f"SELECT spectators FROM audiences WHERE run = ? AND server IN {LIVING_SERVERS}", run_id
    )
    return sum(count for (count,) in rows)


def is_living(tx: Transaction, server: str | None) -> bool:
    return tx.shared and tx.rows(f"SELECT ? IN {LIVING_SERVERS}", server)[0][0]


def others_are_serving(tx: Transaction) -> bool:
    return tx.shared and tx.row(f"SELECT 1 FROM {LIVING_SERVERS} AS living") is not None
