"""What members ask of a room. Each function is given one that `matches.settle` has locked."""

import secrets
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import astuple

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import accounts, orders, rooms
from tickhold_server.store.compression import compress
from tickhold_server.store.database import Transaction
from tickhold_server.store.rooms import CHOICE_COLUMNS, Choices, Room


class Joiner(Struct, frozen=True):
    account: str
    # The server on which the account hears the room.
    server: str
    rooms_allowed: int


def open_room(
    tx: Transaction, host: Joiner, choices: Choices, map_file: str | None, most: int, now: int
) -> str:
    """Make a room with its host in it, and return its code. It needs no lock of its own."""
    tx.lock_rooms()
    if tx.rows("SELECT COUNT(*) FROM rooms")[0][0] >= most:
        raise RequestError(ErrorCode.FULL, "The server has as many rooms as it takes.")
    values = (now, compress(map_file.encode()) if map_file is not None else None, *astuple(choices))
    while True:
        code = "".join(secrets.choice(rooms.CODE_LETTERS) for _ in range(rooms.CODE_LENGTH))
        if tx.change(
            f"INSERT INTO rooms (code, created_at, map_file, {CHOICE_COLUMNS})"
            f" VALUES (?{', ?' * len(values)}) ON CONFLICT DO NOTHING",
            *(code, *values),
        ):
            _add_member(tx, code, host)
            return code


def quick_matches(tx: Transaction, account: str, game: str, kind: str) -> list[str]:
    """The public rooms that would take an account: its own first, and then the fullest."""
    # Two strangers who ask at once must not each open a room.
    tx.lock_rooms()
    own = "COUNT(*) FILTER (WHERE account = ?)"
    rows = tx.rows(
        "SELECT code FROM rooms JOIN members ON room = code"
        " WHERE public = 1 AND status = 'waiting' AND game = ? AND kind = ?"
        " AND code NOT IN (SELECT room FROM kicks WHERE account = ?)"
        f" GROUP BY code HAVING COUNT(*) < size OR {own} > 0"
        f" ORDER BY {own} DESC, COUNT(*) DESC, created_at LIMIT 10",
        *(game, kind, account, account, account),
    )
    return [code for (code,) in rows]


def has_place(room: Room, account: str) -> bool:
    is_open = room.status == "waiting" and len(room.members) < room.choices.size
    return is_open or room.member(account) is not None


def join(tx: Transaction, room: Room, joiner: Joiner) -> None:
    if not rooms.is_known_to(tx, room.code, joiner.account):
        raise rooms.no_such_room()
    if not has_place(room, joiner.account):
        reason = "is full" if room.status == "waiting" else "has a match under way"
        raise RequestError(ErrorCode.FULL, f"That room {reason}.")
    if not room.member(joiner.account):
        _add_member(tx, room.code, joiner)
    _listen(tx, room.code, joiner.account, joiner.server)


def _add_member(tx: Transaction, code: str, joiner: Joiner) -> None:
    accounts.lock(tx, joiner.account)
    [(count,)] = tx.rows("SELECT COUNT(*) FROM members WHERE account = ?", joiner.account)
    if count >= joiner.rooms_allowed:
        message = f"You are in {count} rooms, the most allowed. Leave one."
        raise RequestError(ErrorCode.LIMIT, message)
    tx.change(
        "INSERT INTO members (room, account, position)"
        " SELECT ?, ?, COALESCE(MAX(position), 0) + 1 FROM members WHERE room = ?",
        *(code, joiner.account, code),
    )


def _listen(tx: Transaction, code: str, account: str, server: str) -> None:
    tx.change(
        "INSERT INTO listeners VALUES (?, ?, ?) ON CONFLICT DO NOTHING", code, server, account
    )


def set_listeners(tx: Transaction, room: Room, server: str, hearing: Collection[str]) -> None:
    """Say which accounts hear a room on one server."""
    rows = tx.rows("SELECT account FROM listeners WHERE room = ? AND server = ?", room.code, server)
    stored = {account for (account,) in rows}
    for account in stored.difference(hearing):
        tx.change(
            "DELETE FROM listeners WHERE room = ? AND server = ? AND account = ?",
            *(room.code, server, account),
        )
    for account in set(hearing) - stored:
        _listen(tx, room.code, account, server)


def set_ready(tx: Transaction, room: Room, account: str, ready: bool) -> None:
    _check_waiting(room)
    tx.change(
        "UPDATE members SET ready = ? WHERE room = ? AND account = ?",
        int(ready),
        room.code,
        account,
    )


def kick(tx: Transaction, room: Room, account: str, player: str) -> None:
    if room.members[0].account != account:
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "Only the host can kick a member.")
    _check_waiting(room)
    found = accounts.by_name(tx, player)
    if not found or not (member := room.member(found[0].id)):
        raise RequestError(ErrorCode.NOT_FOUND, "The room has no such member.")
    if member.account == account:
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "You cannot kick yourself. Leave the room.")
    part(tx, room, member.account)
    tx.change("INSERT INTO kicks VALUES (?, ?)", room.code, member.account)


def part(tx: Transaction, room: Room, account: str) -> None:
    tx.change("DELETE FROM members WHERE room = ? AND account = ?", room.code, account)
    tx.change("DELETE FROM listeners WHERE room = ? AND account = ?", room.code, account)
    for each in room.entrants:
        if each.account == account and each.status == "playing":
            orders.give(tx, each.run, orders.Kind.RESIGN, each.seat)


def _check_waiting(room: Room) -> None:
    if room.status != "waiting":
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "A match is under way.")
