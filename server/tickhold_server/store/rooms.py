"""Reading rooms. `membership.py` and `matches.py` change them."""

import re
from typing import Any

from msgspec import Struct

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import chat, notices, tails
from tickhold_server.store.database import Row, Transaction, read_cursor

# Without 0 O Q D, 1 I L, 2 Z, 5 S, 6 G, 8 B and U V, which are mistaken for each other.
CODE_LETTERS = "3479ACEFHJKMNPRTWXY"
CODE_LENGTH = 6
_CURSOR = re.compile(r"([0-9]{1,18})\.([0-9A-Z]{6})")


class Member(Struct, frozen=True):
    account: str
    player: str
    ready: int
    # None while a connection of the account hears the room.
    offline_since: int | None

    @property
    def is_online(self) -> bool:
        return self.offline_since is None


class Entrant(Struct, frozen=True):
    """One who started the latest match, and may have left the room since."""

    account: str
    run: str
    # 0 in a race.
    seat: int
    status: str
    score: int | None
    summary: str
    ended_at: int | None


class Choices(Struct, frozen=True, kw_only=True):
    """What the host chose, apart from a map file."""

    kind: str
    game: str
    mode: str
    map: str
    map_name: str
    # As JSON.
    options: str
    # The members that a match needs, and those that the room takes.
    fewest: int
    size: int
    public: int
    minutes: float | None
    turn_seconds: float | None


class Room(Struct, frozen=True):
    code: str
    status: str
    match: int
    starts_at: int
    ends_at: int | None
    # How many lines have ever been said.
    lines: int
    created_at: int
    choices: Choices
    # Oldest first. The first is the host.
    members: list[Member]
    entrants: list[Entrant]

    def member(self, account: str) -> Member | None:
        return next((each for each in self.members if each.account == account), None)

    @property
    def can_start(self) -> bool:
        enough = sum(each.is_online for each in self.members) >= self.choices.fewest
        return self.status == "waiting" and enough and all(each.ready for each in self.members)


class News(Struct, frozen=True):
    """What those who hear a room are told from. `room` is None once it has gone."""

    code: str
    room: Room | None
    lines: list[chat.Line] = []
    kicked: frozenset[str] = frozenset()


CHOICE_COLUMNS = ", ".join(Choices.__struct_fields__)
_SELECT = (
    "SELECT code, status, match_number, starts_at, ends_at, lines, created_at,"
    f" {CHOICE_COLUMNS} FROM rooms"
)


def no_such_room() -> RequestError:
    """The one answer for a room that is missing and for one that the asker was kicked from."""
    return RequestError(ErrorCode.NOT_FOUND, "There is no such room.")


def find(tx: Transaction, code: str) -> Room | None:
    row = tx.row(f"{_SELECT} WHERE code = ?", code)
    return _with_people(tx, row) if row else None


def _with_people(tx: Transaction, row: Row) -> Room:
    code, status, match, starts_at, ends_at, lines, created_at, *chosen = row
    members = tx.rows(
        "SELECT account, name, ready, offline_since FROM members JOIN accounts ON id = account"
        " WHERE room = ? ORDER BY position",
        code,
    )
    summary = tails.CURRENT["summary"]
    entrants = tx.rows(
        "SELECT e.account, e.run, seat, e.status, e.score,"
        f" COALESCE(CASE WHEN e.status = 'playing' THEN {summary} END, e.summary), e.ended_at"
        f" FROM entrants e LEFT JOIN runs r ON r.id = e.run {tails.JOIN_LAST} WHERE e.room = ?",
        code,
    )
    return Room(
        *(code, status, match, starts_at, ends_at, lines, created_at),
        Choices(**dict(zip(Choices.__struct_fields__, chosen, strict=True))),
        [Member(*each) for each in members],
        [Entrant(*each) for each in entrants],
    )


def news(tx: Transaction, code: str, after_line: int) -> News:
    if (room := find(tx, code)) is None:
        return News(code, None)
    lines = chat.after(tx, code, after_line) if room.lines > after_line else []
    kicked = tx.rows("SELECT account FROM kicks WHERE room = ?", code)
    return News(code, room, lines, frozenset(account for (account,) in kicked))


def is_known_to(tx: Transaction, code: str, account: str) -> bool:
    """Whether there is such a room, as far as the account may know."""
    kicked = "SELECT room FROM kicks WHERE room = ? AND account = ?"
    query = f"SELECT 1 FROM rooms WHERE code = ? AND code NOT IN ({kicked})"
    return tx.row(query, code, code, account) is not None


def codes_of(tx: Transaction, account: str) -> list[str]:
    return [code for (code,) in tx.rows("SELECT room FROM members WHERE account = ?", account)]


def announce(tx: Transaction, codes: list[str]) -> None:
    for code in codes:
        notices.announce_room(tx, code)


def listed(
    tx: Transaction, account: str | None, game: str | None, before: str | None, limit: int
) -> tuple[list[Room], str | None]:
    """A page of an account's rooms, or without one of the public rooms that wait, and the next."""
    where = "public = 1 AND status = 'waiting'"
    parameters: list[Any] = []
    if account:
        where, parameters = "code IN (SELECT room FROM members WHERE account = ?)", [account]
    if game is not None:
        where += " AND game = ?"
        parameters.append(game)
    if before is not None:
        cursor = read_cursor(_CURSOR, before)
        where += " AND (created_at, code) < (?, ?)"
        parameters += [int(cursor[1]), cursor[2]]
    rows = tx.rows(
        f"{_SELECT} WHERE {where} ORDER BY created_at DESC, code DESC LIMIT ?",
        *(*parameters, limit + 1),
    )
    page = [_with_people(tx, row) for row in rows[:limit]]
    following = f"{page[-1].created_at}.{page[-1].code}" if rows[limit:] else None
    # A room whose last account was just deleted has yet to go.
    return [room for room in page if room.members], following


def count_by_status(tx: Transaction) -> dict[str, int]:
    return dict(tx.rows("SELECT status, COUNT(*) FROM rooms GROUP BY status"))
