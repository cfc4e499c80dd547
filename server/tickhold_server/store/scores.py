"""Leaderboards. Each player's best is kept ready, so a board costs the same at any size."""

import hashlib

from msgspec import Struct

from tickhold_server.store.database import Row, Transaction


class Leaderboard(Struct, frozen=True):
    """Scores are comparable only when all of these are the same."""

    game: str
    mode: str
    map: str
    # Empty unless this is a daily challenge.
    day: str
    map_hash: str
    rules_version: int

    @property
    def id(self) -> str:
        parts = (self.game, self.mode, self.map, self.day, self.map_hash, str(self.rules_version))
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


class Score(Struct, frozen=True):
    account: str
    player: str
    score: int
    status: str
    run: str
    ended_at: int
    private: int
    daily: str | None
    recording_bytes: int


def add_board(tx: Transaction, board: Leaderboard, now: int) -> None:
    tx.change(
        "INSERT INTO boards VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        *(board.id, board.game, board.mode, board.map, board.day),
        *(board.map_hash, board.rules_version, now),
    )


def boards(tx: Transaction, game: str, day: str) -> list[Leaderboard]:
    """A game's boards for one day, or its ordinary ones, newest first."""
    rows: list[Row] = tx.rows(
        "SELECT game, mode, map, day, map_hash, rules_version FROM boards"
        " WHERE game = ? AND day = ? ORDER BY created_at DESC",
        *(game, day),
    )
    return [Leaderboard(*row) for row in rows]


def lock_bests(tx: Transaction, account: str) -> None:
    """Keep another server from deleting a run just as it is entered as the account's best."""
    if tx.shared:
        tx.row(f"SELECT 1 FROM accounts WHERE id = ?{tx.for_update}", account)


def refresh_best(tx: Transaction, account: str, board: str) -> None:
    """Enter an account's best run on a board, after one was finished or deleted."""
    lock_bests(tx, account)
    tx.change(
        "INSERT INTO bests (board, account, run, score, ended_at)"
        " SELECT board, account, id, score, ended_at FROM runs"
        " WHERE account = ? AND board = ? AND score IS NOT NULL"
        " ORDER BY score DESC, ended_at LIMIT 1"
        " ON CONFLICT (account, board) DO UPDATE"
        " SET run = excluded.run, score = excluded.score, ended_at = excluded.ended_at"
        " WHERE excluded.score > bests.score",
        *(account, board),
    )


def top(tx: Transaction, board: str, limit: int) -> list[Score]:
    rows = tx.rows(
        "SELECT b.account, a.name, b.score, r.status, b.run, b.ended_at,"
        " r.private, r.daily, r.recording_bytes"
        " FROM bests b JOIN accounts a ON a.id = b.account JOIN runs r ON r.id = b.run"
        " WHERE b.board = ? AND a.banned = 0 ORDER BY b.score DESC, b.ended_at LIMIT ?",
        *(board, limit),
    )
    return [Score(*row) for row in rows]
