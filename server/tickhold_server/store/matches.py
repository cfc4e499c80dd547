"""What happens in a room unasked: matches start and end, and absent members go.

Every change to a room is made between two calls of `settle`, which locks it. A room is locked
before its runs, and runs before accounts.
"""

import math
import secrets

from msgspec import Struct
from msgspec.structs import replace

from tickhold_server.store import map_files, notices, orders, ownership, rooms, seats, tails
from tickhold_server.store.database import Transaction
from tickhold_server.store.progress import Progress, write
from tickhold_server.store.rooms import Room
from tickhold_server.store.runs import DELETED, Run

_SECOND = 1_000_000
COUNTDOWN = 3 * _SECOND
ABSENT_AFTER = 120 * _SECOND
# A shared match has no time limit, and its room must not count against the limits for ever.
DESERTED_AFTER = 7 * 86_400 * _SECOND
# The server that made a room ready starts it. Any does after this long, in case that one died.
_START_RETRY = 2 * _SECOND

_ENTRANTS = (
    f"entrants e LEFT JOIN runs r ON r.id = e.run AND r.status <> '{DELETED}'"
    " LEFT JOIN seats s ON s.run = e.run AND s.seat = e.seat"
)
# Entrants who count as playing, although their run or seat has ended or been deleted.
_NEWLY_ENDED = "e.status = 'playing' AND COALESCE(s.status, r.status, 'lost') <> 'playing'"


class Opening(Struct, frozen=True):
    """A game that has been started for one match, as a run that has no players yet."""

    match: int
    players: int
    run: Run
    first: Progress
    map_file: str | None


def due(tx: Transaction, now: int) -> list[str]:
    """The rooms that `settle` may change."""
    query = "SELECT code FROM rooms WHERE due_at <= ?"
    query += f" UNION SELECT e.room FROM {_ENTRANTS} WHERE {_NEWLY_ENDED}"
    if tx.shared:
        query += f" UNION SELECT room FROM listeners WHERE server NOT IN {notices.LIVING_SERVERS}"
    return [code for (code,) in tx.rows(query, now)]


def settle(tx: Transaction, code: str, now: int) -> Room | None:
    """Lock a room and bring it up to date. None if there is no such room, or no longer."""
    if not tx.row(f"SELECT 1 FROM rooms WHERE code = ?{tx.for_update}", code):
        return None
    _note_who_is_online(tx, code, now)
    note_results(tx, code)
    room = _locked(tx, code)
    if room.status == "playing" and all(each.status != "playing" for each in room.entrants):
        _end_match(tx, room, now)
    elif room.status == "playing" and (deadline := _deadline(room)) and deadline <= now:
        _resign_the_rest(tx, room, now)
    elif room.status == "waiting":
        tx.change(
            "DELETE FROM members WHERE room = ? AND offline_since <= ?", code, now - ABSENT_AFTER
        )
    room = _locked(tx, code)
    if not room.members or (_deserted_at(room) or math.inf) <= now:
        close(tx, room)
        return None
    due_at = _due_at(room, now)
    tx.change(
        "UPDATE rooms SET due_at = ? WHERE code = ? AND COALESCE(due_at, -1) <> ?",
        *(due_at, code, due_at or -1),
    )
    return room


def _locked(tx: Transaction, code: str) -> Room:
    room = rooms.find(tx, code)
    assert room is not None
    return room


def _note_who_is_online(tx: Transaction, code: str, now: int) -> None:
    if tx.shared:
        living = notices.LIVING_SERVERS
        tx.change(f"DELETE FROM listeners WHERE room = ? AND server NOT IN {living}", code)
    heard = "account IN (SELECT account FROM listeners WHERE room = ?)"
    tx.change(
        f"UPDATE members SET offline_since = CASE WHEN offline_since IS NULL THEN ? END"
        f" WHERE room = ? AND (offline_since IS NULL) <> ({heard})",
        *(now, code, code),
    )


def note_results(tx: Transaction, code: str) -> None:
    """They are copied, so that they stay on show when a run or an account is deleted."""
    for account, status, score, summary, ended_at in tx.rows(
        "SELECT e.account, COALESCE(s.status, r.status, 'lost'), COALESCE(s.score, r.score, 0),"
        f" COALESCE({tails.CURRENT['summary']}, e.summary), r.ended_at"
        f" FROM {_ENTRANTS} {tails.JOIN_LAST} WHERE {_NEWLY_ENDED} AND e.room = ?",
        code,
    ):
        tx.change(
            "UPDATE entrants SET status = ?, score = ?, summary = ?, ended_at = ?"
            " WHERE room = ? AND account = ?",
            *(status, score, summary, ended_at, code, account),
        )


def _due_at(room: Room, now: int) -> int | None:
    offline = [each.offline_since for each in room.members if each.offline_since is not None]
    if room.can_start:
        return now + _START_RETRY
    if room.status == "waiting":
        return min(offline) + ABSENT_AFTER if offline else None
    return _deadline(room) or _deserted_at(room)


def _deadline(room: Room) -> int | None:
    """When those who still play are resigned.

    A shared match has one only while a member who has finished waits for others who are all gone.
    """
    if room.ends_at:
        return room.ends_at
    playing = {each.account for each in room.entrants if each.status == "playing"}
    gone = [each.offline_since for each in room.members if each.account in playing]
    is_awaited = any(each.is_online for each in room.members if each.account not in playing)
    return _after_the_last(gone, ABSENT_AFTER) if is_awaited else None


def _deserted_at(room: Room) -> int | None:
    if room.status == "waiting" or room.ends_at:
        return None
    return _after_the_last([each.offline_since for each in room.members], DESERTED_AFTER)


def _after_the_last(offline_since: list[int | None], wait: int) -> int | None:
    """None while any is online."""
    times = [each for each in offline_since if each is not None]
    return max(times) + wait if times and len(times) == len(offline_since) else None


def _resign_the_rest(tx: Transaction, room: Room, now: int) -> None:
    rest = [each for each in room.entrants if each.status == "playing"]
    # A client that knows nothing of rooms plays its seat without being online in one.
    if not any(seats.is_present(tx, each.run, each.seat) for each in rest):
        for each in rest:
            orders.give(tx, each.run, orders.Kind.RESIGN, each.seat)
    else:
        _restart_absences(tx, room, now)


def _end_match(tx: Transaction, room: Room, now: int) -> None:
    _end_race(tx, room)
    tx.change("UPDATE rooms SET status = 'waiting', ends_at = NULL WHERE code = ?", room.code)
    tx.change("UPDATE members SET ready = 0 WHERE room = ?", room.code)
    # Those who are offline get the full time to come back and see the results.
    _restart_absences(tx, room, now)


def _restart_absences(tx: Transaction, room: Room, now: int) -> None:
    tx.change(
        "UPDATE members SET offline_since = ? WHERE room = ? AND offline_since IS NOT NULL",
        *(now, room.code),
    )


def _end_race(tx: Transaction, room: Room) -> None:
    if room.status == "playing" and room.choices.kind == "race":
        for run_id in sorted(each.run for each in room.entrants):
            tx.change("UPDATE runs SET racing = 0 WHERE id = ?", run_id)
            orders.give(tx, run_id, orders.Kind.END_RACE)


def close(tx: Transaction, room: Room) -> None:
    _end_race(tx, room)
    tx.change("DELETE FROM rooms WHERE code = ?", room.code)


def map_file(tx: Transaction, code: str) -> str | None:
    row = tx.row("SELECT map_file FROM rooms WHERE code = ?", code)
    return map_files.unpack(row[0]) if row and row[0] else None


def start(tx: Transaction, room: Room, opening: Opening, now: int) -> None:
    """Start the match, unless the room has changed since the game was made for it."""
    accounts, choices = [each.account for each in room.members], room.choices
    if not room.can_start or (opening.match, opening.players) != (room.match + 1, len(accounts)):
        return
    starts_at = now + COUNTDOWN
    ends_at = starts_at + round(choices.minutes * 60 * _SECOND) if choices.minutes else None
    run = replace(opening.run, starts_at=starts_at, ends_at=ends_at, attached_at=now)
    tx.change("DELETE FROM entrants WHERE room = ?", room.code)
    if choices.kind == "race":
        places = [(_add_run(tx, replace(run, account=each), [], opening), 0) for each in accounts]
    else:
        run_id = _add_run(tx, run, accounts, opening)
        places = [(run_id, seat) for seat in range(len(accounts))]
    for account, (run_id, seat) in zip(accounts, places, strict=True):
        tx.change(
            "INSERT INTO entrants (room, account, run, seat, summary) VALUES (?, ?, ?, ?, ?)",
            *(room.code, account, run_id, seat, opening.first.summary),
        )
    tx.change(
        "UPDATE rooms SET status = 'playing', match_number = ?, starts_at = ?, ends_at = ?"
        " WHERE code = ?",
        *(opening.match, starts_at, ends_at, room.code),
    )


def _add_run(tx: Transaction, template: Run, seated: list[str], opening: Opening) -> str:
    run = replace(template, id=secrets.token_hex(8))
    ownership.insert(tx, run, opening.map_file)
    seats.add(tx, run.id, seated)
    write(tx, [replace(opening.first, run=run.id)], run.attached_at)
    return run.id


def forget_listeners(tx: Transaction, now: int) -> None:
    """Nobody hears any room of a lone server that is starting."""
    tx.change("DELETE FROM listeners")
    tx.change(
        "UPDATE rooms SET due_at = 0"
        " WHERE code IN (SELECT room FROM members WHERE offline_since IS NULL)"
    )
    tx.change("UPDATE members SET offline_since = ? WHERE offline_since IS NULL", now)
