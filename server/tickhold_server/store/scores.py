"""Leaderboards. Each player's best is kept ready, so a page costs the same at any size.

Only a rank is counted, in the index.
"""

import hashlib
import re
from typing import Any

from msgspec import Struct

from tickhold_server.store.database import Row, Transaction, read_cursor

_CURSOR = re.compile(r"(-?[0-9]{1,18})\.([0-9]{1,18})\.([0-9a-f]{1,32})")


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
    rank: int
    score: int
    ended_at: int
    run: str
    account: str
    player: str
    status: str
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


class Ranking(Struct, frozen=True):
    """A page of a board."""

    scores: list[Score]
    next: str | None
    own: Score | None


def ranking(
    tx: Transaction, board: str, account: str | None, before: str | None, limit: int
) -> Ranking:
    where, parameters = "a.banned = 0", []
    if before is not None:
        score, ended_at, run = read_cursor(_CURSOR, before).groups()
        where += " AND b.score <= ? AND (b.score < ? OR (b.ended_at, b.run) > (?, ?))"
        parameters = [int(score), int(score), int(ended_at), run]
    found = _ranked(tx, board, where, parameters, limit + 1)
    page = found[:limit]
    following = f"{page[-1].score}.{page[-1].ended_at}.{page[-1].run}" if found[limit:] else None
    own = [score for score in page if score.account == account]
    if account and not own:
        own = _ranked(tx, board, "b.account = ?", [account], 1)
    return Ranking(page, following, own[0] if own else None)


def _ranked(tx: Transaction, board: str, where: str, parameters: Any, limit: int) -> list[Score]:
    """Rows that follow each other on a board."""
    rows = tx.rows(
        "SELECT b.score, b.ended_at, b.run, b.account, a.name, r.status,"
        " r.private, r.daily, r.recording_bytes"
        " FROM bests b JOIN accounts a ON a.id = b.account JOIN runs r ON r.id = b.run"
        f" WHERE b.board = ? AND {where} ORDER BY b.score DESC, b.ended_at, b.run LIMIT ?",
        *(board, *parameters, limit),
    )
    first = _count_ahead(tx, board, *rows[0][:3]) + 1 if rows else 0
    return [Score(rank, *row) for rank, row in enumerate(rows, first)]


def _count_ahead(tx: Transaction, board: str, score: int, ended_at: int, run: str) -> int:
    """The banned are few, so they are subtracted: a join would look up every row's account."""
    higher, earlier = "board = ? AND score > ?", "board = ? AND score = ? AND ended_at < ?"
    tied = "board = ? AND score = ? AND ended_at = ? AND run < ?"
    each = [board, score, board, score, ended_at, board, score, ended_at, run]
    counts = " + ".join(f"(SELECT COUNT(*) FROM bests WHERE {w})" for w in (higher, earlier, tied))
    banned = tx.rows(
        "SELECT score, ended_at, run FROM bests"
        " WHERE account IN (SELECT id FROM accounts WHERE banned = 1) AND board = ?",
        board,
    )
    ahead: int = tx.rows(f"SELECT {counts}", *each)[0][0]
    return ahead - sum((-row[0], *row[1:]) < (-score, ended_at, run) for row in banned)
