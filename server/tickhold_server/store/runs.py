"""What is known of each run, and lists of runs."""

import re
from contextlib import suppress
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import notices, seats, tails
from tickhold_server.store.accounts import DELETED_PLAYER
from tickhold_server.store.database import DamageError, Row, Transaction, read_cursor
from tickhold_server.store.seats import SeatRow

# The status of a run that is gone for everybody, while its recording is removed in pieces.
DELETED = "deleted"

_ID = re.compile(r"[0-9a-f]{1,32}")
_CURSOR = re.compile(r"([0-9]{1,18})\.([0-9a-f]{1,32})")
# A run's time and id, which order a list.
_Position = tuple[int, str]


class Run(Struct, frozen=True):
    """A row of `runs` as of its last tail, with its player's name.

    A practice run has one too, never stored. Neither it nor a shared run has an `account`.
    """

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
    room: str | None = None
    racing: int = 0
    starts_at: int = 0
    ends_at: int | None = None
    turn_seconds: float | None = None
    seats: tuple[SeatRow, ...] = ()

    @property
    def is_practice(self) -> bool:
        return not self.account and not self.room

    @property
    def accounts(self) -> list[str]:
        """Those who have the run among their own."""
        return [seat.account for seat in self.seats if not seat.hidden] or [self.account]

    def with_seats(self, rows: tuple[SeatRow, ...]) -> "Run":
        """Where one name stands for a shared run, it is that of the first seat that has it."""
        return replace(self, seats=rows, player=min(rows, key=lambda seat: seat.hidden).player)

    def seat_of(self, account: str) -> int:
        return [seat.account for seat in self.seats].index(account)

    def as_played_by(self, account: str) -> "Run":
        """With the values of the account's seat, if it is shared."""
        if not self.seats:
            return self
        seat = self.seats[self.seat_of(account)]
        own = ("player", "acts", "attachment", "attachment_floor", "status", "score")
        return replace(self, **{name: getattr(seat, name) for name in own})


def _select(source: str, computed: dict[str, str]) -> str:
    computed = computed | {"account": "COALESCE(r.account, '')", "player": "COALESCE(a.name, '')"}
    columns = ", ".join(computed.get(name, f"r.{name}") for name in Run.__struct_fields__[:-1])
    return f"SELECT {columns} FROM {source} LEFT JOIN accounts a ON a.id = r.account"


_SELECT = _select(f"runs r {tails.JOIN_LAST}", tails.CURRENT)
# Its `seq` and the like may be behind. A run whose tails are damaged can be listed and deleted.
_SELECT_WITHOUT_TAILS = _select("runs r", {})
_HAS_SEAT = "r.id IN (SELECT run FROM seats WHERE account = ? AND hidden = 0)"
# Rivals share a seed. Its two parameters are the viewer's account.
_RACE_ALLOWS = (
    "(r.racing = 0 OR r.account = ? OR EXISTS (SELECT 1 FROM entrants e"
    " JOIN members m ON m.room = e.room AND m.account = e.account"
    " LEFT JOIN runs own ON own.id = e.run"
    " WHERE e.room = r.room AND e.account = ? AND COALESCE(own.status, '') <> 'playing'))"
)


def _read(tx: Transaction, row: Row) -> Run:
    run = Run(*row)
    return run if run.account else run.with_seats(seats.of_run(tx, run.id))


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def no_such_run() -> RequestError:
    """The one answer for a run that is missing and for one that is hidden."""
    return RequestError(ErrorCode.NOT_FOUND, "There is no such run.")


def find(tx: Transaction, run_id: str) -> Run:
    return _find(tx, _SELECT, run_id)


def _find(tx: Transaction, select: str, run_id: str) -> Run:
    query = f"{select} WHERE r.id = ? AND r.status <> '{DELETED}'"
    # A deleted account's runs are taken away in pieces.
    query += " AND COALESCE(a.name, '') <> ?"
    row = tx.row(query, run_id, DELETED_PLAYER) if is_id(run_id) else None
    if row is None:
        raise no_such_run()
    return _read(tx, row)


def race_allows(tx: Transaction, run_id: str, viewer: str) -> bool:
    """Whether no race keeps an account, or with "" a stranger, from seeing a run."""
    query = f"SELECT 1 FROM runs r WHERE r.id = ? AND {_RACE_ALLOWS}"
    return tx.row(query, run_id, viewer, viewer) is not None


def lock(tx: Transaction, run_id: str) -> Run:
    """A run without its tails, held still until the commit."""
    tx.row(f"SELECT 1 FROM runs WHERE id = ?{tx.for_update}", run_id)
    return _find(tx, _SELECT_WITHOUT_TAILS, run_id)


def lock_own(tx: Transaction, run_id: str, account: str) -> Run:
    """As `lock`, for a run that the account owns or has a seat in."""
    own = f"SELECT 1 FROM runs r WHERE id = ? AND (account = ? OR {_HAS_SEAT}){tx.for_update}"
    if not is_id(run_id) or not tx.row(own, run_id, account, account):
        raise no_such_run()
    return _find(tx, _SELECT_WITHOUT_TAILS, run_id)


def set_private(tx: Transaction, run_id: str, account: str, private: bool) -> None:
    lock_own(tx, run_id, account)
    tx.change("UPDATE runs SET private = ? WHERE id = ?", int(private), run_id)
    notices.announce(tx, run_id)


def unrank(tx: Transaction, run_id: str) -> None:
    tx.change("UPDATE runs SET board = NULL WHERE id = ? AND status = 'playing'", run_id)


def count_of(tx: Transaction, account: str) -> int:
    count: int = tx.rows("SELECT COUNT(*) FROM runs WHERE account = ?", account)[0][0]
    return count


class Page(Struct, frozen=True):
    runs: list[Run]
    next: str | None


def of_account(tx: Transaction, account: str, before: str | None, limit: int) -> Page:
    start = _start(before)
    # Asked apart, since one query for all would not use the indexes.
    kinds = [
        ("r.account = ? AND r.status <> 'playing'", "r.saved_at"),
        ("r.account = ? AND r.status = 'playing'", tails.CURRENT["saved_at"]),
        (_HAS_SEAT, tails.CURRENT["saved_at"]),
    ]
    try:
        found = [run for kind in kinds for run in _newest(tx, *kind, [account], start, limit)]
    except DamageError:
        # In PostgreSQL the transaction is over.
        if tx.shared:
            raise
        found = _undamaged(tx, "r.account = ?", [account]) + _undamaged(tx, _HAS_SEAT, [account])
    return _page([run.as_played_by(account) for run in found], "saved_at", start, limit)


def live(
    tx: Transaction, today: str, before: str | None, limit: int, viewer: str = "", owners: str = ""
) -> Page:
    """The runs being played that are open to all or, in a race, to `viewer`. Last joined first.

    `owners` is a subquery for the servers that count, if not all do.
    """
    where = (
        "r.owner IS NOT NULL AND r.status = 'playing' AND r.private = 0"
        " AND (r.daily IS NULL OR r.daily < ?) AND " + _RACE_ALLOWS
    )
    if owners:
        where += f" AND r.owner IN {owners}"
    parameters, start = [today, viewer, viewer], _start(before)
    try:
        found = _newest(tx, where, "r.attached_at", parameters, start, limit)
    except DamageError:
        if tx.shared:
            raise
        found = _undamaged(tx, where, parameters)
    return _page(found, "attached_at", start, limit)


def _start(before: str | None) -> _Position:
    if before is None:
        return 2**63 - 1, ""
    cursor = read_cursor(_CURSOR, before)
    return int(cursor[1]), cursor[2]


def _newest(
    tx: Transaction, where: str, time: str, parameters: list[str], start: _Position, limit: int
) -> list[Run]:
    """A page of runs, and one more if there is one."""
    rows = tx.rows(
        f"{_SELECT} WHERE {where} AND ({time}, r.id) < (?, ?)"
        f" ORDER BY {time} DESC, r.id DESC LIMIT ?",
        *(*parameters, *start, limit + 1),
    )
    return [_read(tx, row) for row in rows]


def _undamaged(tx: Transaction, where: str, parameters: list[str]) -> list[Run]:
    """An index has the ids, so one damaged run need not hide the others."""
    found = []
    for (run_id,) in tx.rows(f"SELECT r.id FROM runs r WHERE {where}", *parameters):
        for select in (_SELECT, _SELECT_WITHOUT_TAILS):
            with suppress(DamageError):
                found.append(_find(tx, select, run_id))
                break
    return found


def _page(found: list[Run], time: str, start: _Position, limit: int) -> Page:
    position = attrgetter(time, "id")
    runs = sorted((run for run in found if position(run) < start), key=position, reverse=True)
    return Page(runs[:limit], "{}.{}".format(*position(runs[limit - 1])) if runs[limit:] else None)
