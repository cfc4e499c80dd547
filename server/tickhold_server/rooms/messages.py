"""A room and its chat as the protocol has them."""

import math

from tickhold_protocol import Message
from tickhold_protocol.values import normalise
from tickhold_server.store.chat import Line
from tickhold_server.store.rooms import Entrant, Room
from tickhold_server.worlds.calendar import rfc3339


def describe_room(room: Room, now: int) -> Message:
    choices = room.choices
    fields = {
        "room": room.code,
        "kind": choices.kind,
        "game": choices.game,
        "mode": choices.mode,
        "map": choices.map,
        "map_name": choices.map_name,
        "host": room.members[0].player,
        "size": choices.size,
        "public": bool(choices.public),
        "minutes": choices.minutes,
        "turn_seconds": choices.turn_seconds,
        "status": room.status,
        "match": room.match,
        "members": _members(room),
    }
    message: Message = normalise(fields)
    if room.status == "playing" and now < room.starts_at:
        message["starts_in"] = _seconds(room.starts_at - now)
    if room.ends_at:
        message["ends_in"] = _seconds(max(0, room.ends_at - now))
    return message


def _members(room: Room) -> list[Message]:
    results = {each.account: _result(room, each) for each in room.entrants}
    return [
        {"player": each.player, "ready": bool(each.ready), "online": each.is_online}
        | results.get(each.account, {})
        for each in room.members
    ]


def _result(room: Room, entrant: Entrant) -> Message:
    row: Message = {"run": entrant.run, "summary": entrant.summary, "status": entrant.status}
    row["score"] = entrant.score
    if room.choices.kind == "shared":
        row["seat"] = entrant.seat
    elif entrant.status == "won" or room.status == "waiting":
        row["place"] = 1 + sum(_standing(each) < _standing(entrant) for each in room.entrants)
    return row


def _standing(entrant: Entrant) -> tuple[int, int]:
    """Lower is better: the winners by when they won, and then the rest by score."""
    return (0, entrant.ended_at or 0) if entrant.status == "won" else (1, -(entrant.score or 0))


def describe_line(code: str, line: Line) -> Message:
    return {"room": code, "player": line.player, "text": line.text, "at": rfc3339(line.at)}


def _seconds(microseconds: int) -> float:
    """Rounded up, so that a client which waits this long is not early."""
    return math.ceil(microseconds / 1000) / 1000
