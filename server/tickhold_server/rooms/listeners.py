"""The connections on this server that hear one room, and what they have been told."""

from typing import Protocol

from twisted.internet.interfaces import IDelayedCall

from tickhold_protocol import Message, encode
from tickhold_server.rooms.messages import describe_line, describe_room
from tickhold_server.store.rooms import News, Room
from tickhold_server.worlds.services import Services

PROGRESS_SECONDS = 0.25


class Listener(Protocol):
    # The code of the room that it hears.
    room: str | None

    def push(self, message: Message) -> None: ...

    def show_room(self, payload: bytes) -> None:
        """Push a `room`, which a later one can replace, should the client fall behind."""


class Listeners:
    def __init__(self, room: Room, services: Services) -> None:
        # Each with the id of its account.
        self.accounts: dict[Listener, str] = {}
        self.last_line = room.lines
        self._room = room
        self._services = services
        self._shown = describe_room(room, services.calendar.now())
        self._shown_at = services.clock.seconds()
        self._timer: IDelayedCall | None = None

    def add(self, listener: Listener, account: str) -> None:
        self.accounts[listener], listener.room = account, self._room.code
        message = describe_room(self._room, self._services.calendar.now())
        listener.show_room(encode({"t": "room"} | message))
        self._show_changes()

    def remove(self, listener: Listener) -> None:
        del self.accounts[listener]
        listener.room = None
        if not self.accounts:
            self._wake_in(None)

    def tell(self, news: News) -> None:
        room = news.room
        for listener, account in list(self.accounts.items()):
            if room is None or room.member(account) is None:
                reason = "kicked" if account in news.kicked else "absent" if room else "closed"
                self.remove(listener)
                listener.push({"t": "parted", "room": news.code, "reason": reason})
        if room is None or not self.accounts:
            return
        self._room = room
        self._show_changes()
        for line in news.lines:
            if line.number > self.last_line:
                self.last_line = line.number
                for listener in self.accounts:
                    listener.push({"t": "chat"} | describe_line(room.code, line))

    def _show_changes(self) -> None:
        now = self._services.clock.seconds()
        message, shown = describe_room(self._room, self._services.calendar.now()), self._shown
        too_soon_by = self._shown_at + PROGRESS_SECONDS - now
        has_progress = message["members"] != shown["members"]
        if _outline(message) != _outline(shown) or (has_progress and too_soon_by <= 0):
            self._shown, self._shown_at = message, now
            payload = encode({"t": "room"} | message)
            for listener in self.accounts:
                listener.show_room(payload)
        elif has_progress:
            self._wake_in(too_soon_by)
            return
        self._wake_in(message.get("starts_in"))

    def _wake_in(self, seconds: float | None) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()
        if seconds is not None:
            self._timer = self._services.clock.callLater(seconds, self._show_changes)


def _outline(room: Message) -> Message:
    """All of a `room` that is neither progress nor the passing of time."""
    members = [member | {"summary": ""} for member in room["members"]]
    return room | {"members": members, "starts_in": "starts_in" in room, "ends_in": 0}
