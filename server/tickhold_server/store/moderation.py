"""Banning, resetting and deleting accounts. Running servers notice through `store.revocations`."""

from msgspec import Struct

from tickhold_server.store import accounts, matches, notices, seats
from tickhold_server.store.database import Transaction


class Standing(Struct, frozen=True):
    name: str
    created_at: int
    banned: int
    runs: int
    bytes: int


def standings(tx: Transaction) -> list[Standing]:
    """Every account, oldest first."""
    rows = tx.rows(
        "SELECT a.name, a.created_at, a.banned, COUNT(r.account),"
        " CAST(COALESCE(SUM(r.save_bytes + r.recording_bytes), 0) AS BIGINT)"
        " + (SELECT COALESCE(SUM(LENGTH(data)), 0) FROM map_files m WHERE m.account = a.id)"
        " FROM accounts a LEFT JOIN runs r ON r.account = a.id"
        " GROUP BY a.id ORDER BY a.created_at, a.id"
    )
    return [Standing(*row) for row in rows]


def reset_password(tx: Transaction, account: str, password_hash: str) -> None:
    tx.change("UPDATE accounts SET password_hash = ? WHERE id = ?", password_hash, account)
    accounts.revoke_tokens(tx, account)


def set_banned(tx: Transaction, account: str, banned: bool) -> None:
    """Tokens are kept, since one may be the only way into the account once the ban is lifted."""
    tx.change("UPDATE accounts SET banned = ? WHERE id = ?", int(banned), account)
    accounts.note_login_change(tx)


def delete_account(tx: Transaction, account: str) -> list[str]:
    """Remove an account with all that it has, and return the ids of the runs that went."""
    # Servers lock rooms, then runs and then accounts, each in this order.
    own_rooms = "code IN (SELECT room FROM members WHERE account = ?)"
    locking = f"SELECT code FROM rooms WHERE {own_rooms} ORDER BY code{tx.for_update}"
    for (code,) in tx.rows(locking, account):
        matches.note_results(tx, code)
    tx.change(f"UPDATE rooms SET due_at = 0 WHERE {own_rooms}", account)
    owned = tx.rows(
        "SELECT id, account FROM runs WHERE id IN (SELECT id FROM runs WHERE account = ?"
        " UNION SELECT run FROM seats WHERE account = ? AND hidden = 0)"
        f" ORDER BY id{tx.for_update}",
        *(account, account),
    )
    gone = [run for run, is_alone in owned if is_alone or seats.hide(tx, run, account)]
    tx.change("DELETE FROM accounts WHERE id = ?", account)
    accounts.note_login_change(tx)
    for run in gone:
        notices.announce(tx, run)
    return gone
