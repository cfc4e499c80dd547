"""The latest lines that were said in each room."""

from msgspec import Struct

from tickhold_server.store.database import Transaction


class Line(Struct, frozen=True):
    # Counted from 1 in each room.
    number: int
    player: str
    text: str
    at: int


def add(tx: Transaction, code: str, account: str, text: str, now: int, keep: int) -> None:
    """The room must be locked."""
    [(number,)] = tx.rows("UPDATE rooms SET lines = lines + 1 WHERE code = ? RETURNING lines", code)
    # Clients tell by `at` which lines they have missed, so it rises even at its milliseconds.
    [(last_at,)] = tx.rows("SELECT MAX(said_at) FROM chat WHERE room = ?", code)
    at = max(now, (last_at or 0) + 1000)
    tx.change("INSERT INTO chat VALUES (?, ?, ?, ?, ?)", code, number, account, text, at)
    tx.change("DELETE FROM chat WHERE room = ? AND number <= ?", code, number - keep)


def after(tx: Transaction, code: str, number: int) -> list[Line]:
    rows = tx.rows(
        "SELECT number, name, text, said_at FROM chat JOIN accounts ON id = account"
        " WHERE room = ? AND number > ? ORDER BY number",
        *(code, number),
    )
    return [Line(*row) for row in rows]
