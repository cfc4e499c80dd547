"""A room of two, in which the client's account has the second seat."""

import asyncio
from enum import Enum, auto

from tickhold_client.conform.difference import first_difference
from tickhold_client.conform.play.connection import Connection
from tickhold_client.conform.script import GAME, Fault
from tickhold_protocol import Message

CODE = "K7M2QX"
PLAYER = "ada"
MATCH_RUN = "r7"
_PLAYERS = ["bob", PLAYER]
SEATS: Message = {"seat": 1, "seats": [{"player": name, "present": True} for name in _PLAYERS]}
# A real server counts 3.
_COUNTDOWN_SECONDS = 0.3


class Phase(Enum):
    WAITING = auto()
    COUNTDOWN = auto()
    PLAYING = auto()


class Room:
    def __init__(self) -> None:
        self.phase = Phase.WAITING
        self.hearing: Connection | None = None

    def join(self, connection: Connection, request: Message) -> None:
        if difference := first_difference(CODE, request.get("room", "").upper(), "room"):
            raise Fault(f"in its `join`, {difference}")
        self.hearing = connection
        self._push()
        connection.reply(request, room=CODE, chat=[])

    def ready(self, connection: Connection, request: Message) -> None:
        if connection is not self.hearing:
            raise Fault("it sent `ready` before `join`")
        if self.phase is not Phase.WAITING:
            connection.refuse(request, "illegal_action", "The match is under way.")
            return
        if request["ready"]:
            self._enter(Phase.COUNTDOWN)
            asyncio.get_running_loop().call_later(_COUNTDOWN_SECONDS, self._enter, Phase.PLAYING)
        connection.reply(request)

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._push()

    def _push(self) -> None:
        started = self.phase is not Phase.WAITING
        members = [
            {"player": name, "ready": started or name != PLAYER, "online": True}
            | (
                {"run": MATCH_RUN, "seat": seat, "summary": "", "status": "playing"}
                if started
                else {}
            )
            for seat, name in enumerate(_PLAYERS)
        ]
        room = {"t": "room", "room": CODE, "kind": "shared", **GAME, "members": members}
        room |= {"host": _PLAYERS[0], "size": len(_PLAYERS), "public": False}
        room |= {"status": "playing" if started else "waiting", "match": int(started)}
        if self.phase is Phase.COUNTDOWN:
            room["starts_in"] = _COUNTDOWN_SECONDS
        assert self.hearing is not None
        self.hearing.send(room)
