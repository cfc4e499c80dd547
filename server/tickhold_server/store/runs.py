"""What is known of each run, and lists of runs."""

import re
from typing import Any

from msgspec import Struct

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import notices
from tickhold_server.store.database import Transaction, read_cursor
from tickhold_server.store.scores import lock_bests, refresh_best

_ID = re.compile(r"[0-9a-f]{1,32}")
_CURSOR = re.compile(r"([0-9]{1,18})\.([0-9a-f]{1,32})")


class Run(Struct, frozen=True):
    """A row of `runs`, with its player's name. A practice run has one too, never stored."""

    id: str
    account: str
    player: str
    game: str
    mode: str
    map: str
    map_name: str
    seed: str
    daily: str | None
    private: int
    board: str | None
    rules_version: int
    status: str = "playing"
    score: int | None = None
    tick: int = 0
    summary: str = ""
    seq: int = 0
    acts: int = 0
    speed: int = 1
    owner: str | None = None
    fence: int = 1
    attachment: int = 1
    attachment_floor: int = 1
    attached_at: int = 0
    saved_at: int = 0
    options: str | None = None
    map_about: str = ""


_COLUMNS = ", ".join(
    "a.name" if name == "player" else f"r.{name}" for name in Run.__struct_fields__
)
_SELECT = f"SELECT {_COLUMNS} FROM runs r JOIN accounts a ON a.id = r.account"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def no_such_run() -> RequestError:
    """The one answer for a run that is missing and for one that is hidden."""
    return RequestError(ErrorCode.NOT_FOUND, "There is no such run.")


def find(tx: Transaction, run_id: str) -> Run:
    row = tx.row(f"{_SELECT} WHERE r.id = ?", run_id) if is_id(run_id) else None
    if row is None:
        raise no_such_run()
    return Run(*row)


def lock_own(tx: Transaction, run_id: str, account: str) -> Run:
    """One of the account's runs, held still until the commit."""
    if not is_id(run_id) or not tx.row(
        f"SELECT 1 FROM runs WHERE id = ? AND account = ?{tx.for_update}", run_id, account
    ):
        raise no_such_run()
    return find(tx, run_id)


def delete(tx: Transaction, run_id: str, account: str) -> None:
    run = lock_own(tx, run_id, account)
    lock_bests(tx, account)
    tx.change("DELETE FROM runs WHERE id = ?", run_id)
    notices.announce(tx, run_id)
    if run.board:
        refresh_best(tx, account, run.board)


def set_private(tx: Transaction, run_id: str, account: str, private: bool) -> None:
    lock_own(tx, run_id, account)
    tx.change("UPDATE runs SET private = ? WHERE id = ?", int(private), run_id)
    notices.announce(tx, run_id)


def unrank(tx: Transaction, run_id: str) -> None:
    tx.change("UPDATE runs SET board = NULL WHERE id = ? AND status = 'playing'", run_id)


class Page(Struct, frozen=True):
    runs: list[Run]
    next: str | None


def of_account(tx: Transaction, account: str, before: str | None, limit: int) -> Page:
    return _page(tx, "r.account = ?", [account], "saved_at", before, limit)


def live(tx: Transaction, today: str, before: str | None, limit: int, owners: str = "") -> Page:
    """The runs being played that anybody may watch, last joined first.

    `owners` is a subquery for the servers that count, if not all do.
    """
    where = (
        "r.owner IS NOT NULL AND r.status = 'playing' AND r.private = 0"
        " AND (r.daily IS NULL OR r.daily < ?)"
    )
    if owners:
        where += f" AND r.owner IN {owners}"
    return _page(tx, where, [today], "attached_at", before, limit)


def _page(
    tx: Transaction, where: str, parameters: list[Any], time: str, before: str | None, limit: int
) -> Page:
    if before is not None:
        cursor = read_cursor(_CURSOR, before)
        where += f" AND (r.{time}, r.id) < (?, ?)"
        parameters = [*parameters, int(cursor[1]), cursor[2]]
    rows = tx.rows(
        f"{_SELECT} WHERE {where} ORDER BY r.{time} DESC, r.id DESC LIMIT ?", *parameters, limit + 1
    )
    runs = [Run(*row) for row in rows[:limit]]
    return Page(runs, f"{getattr(runs[-1], time)}.{runs[-1].id}" if len(rows) > limit else None)
