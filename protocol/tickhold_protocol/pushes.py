"""What the server sends unasked. Roles, reasons and codes are open: later versions may add some."""

from typing import Any, Literal, NotRequired, TypedDict

from tickhold_protocol.replies import ChatLine, Event, RoomInfo
from tickhold_protocol.views import Legend, View


class Seat(TypedDict):
    player: str
    present: bool


class Snapshot(TypedDict):
    """Replaces all that the client holds of a run."""

    t: Literal["snapshot"]
    run: str
    game: str
    mode: str
    map: str
    map_name: str
    map_about: NotRequired[str]
    player: NotRequired[str]
    role: str
    ranked: bool
    private: bool
    daily: NotRequired[str]
    spectators: int
    seq: int
    acts: int
    attachment: NotRequired[str]
    seat: NotRequired[int]
    seats: NotRequired[list[Seat]]
    view: View
    legend: Legend


class Patch(TypedDict):
    """`diff` is a JSON Merge Patch (RFC 7396) of the view."""

    t: Literal["patch"]
    seq: int
    diff: dict[str, Any]
    events: NotRequired[list[Event]]


class Audience(TypedDict):
    """The number of spectators has changed."""

    t: Literal["audience"]
    count: int


class Privacy(TypedDict):
    """The run that this connection plays has been hidden or shown."""

    t: Literal["privacy"]
    private: bool


class Detached(TypedDict):
    """The connection has lost its run, and stays open."""

    t: Literal["detached"]
    run: str
    reason: str


class Seats(TypedDict):
    """A player of the attached shared run has come, gone or changed their name."""

    t: Literal["seats"]
    seats: list[Seat]


class Room(RoomInfo):
    """The whole of the room that this connection hears."""

    t: Literal["room"]


class Chat(ChatLine):
    """A member of the room has spoken."""

    t: Literal["chat"]


class Parted(TypedDict):
    """The account has lost its place in the room."""

    t: Literal["parted"]
    room: str
    reason: str


class Bye(TypedDict):
    """The server is about to close the connection."""

    t: Literal["bye"]
    code: str
    message: str


PUSHES: dict[str, type] = {
    kind.__name__.lower(): kind
    for kind in (Snapshot, Patch, Audience, Privacy, Detached, Seats, Room, Chat, Parted, Bye)
}
