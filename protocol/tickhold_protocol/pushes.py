"""What the server sends unasked. Roles, reasons and codes are open: later versions may add some."""

from typing import Any, Literal, NotRequired, TypedDict

from tickhold_protocol.views import Legend, View


class Snapshot(TypedDict):
    """Replaces all that the client holds of a run."""

    t: Literal["snapshot"]
    run: str
    game: str
    mode: str
    map: str
    map_name: str
    player: NotRequired[str]
    role: str
    ranked: bool
    private: bool
    daily: NotRequired[str]
    spectators: int
    seq: int
    acts: int
    attachment: NotRequired[str]
    view: View
    legend: Legend


class Event(TypedDict):
    kind: str
    text: str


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


class Detached(TypedDict):
    """The connection has lost its run, and stays open."""

    t: Literal["detached"]
    run: str
    reason: str


class Bye(TypedDict):
    """The server is about to close the connection."""

    t: Literal["bye"]
    code: str
    message: str


PUSHES: dict[str, type] = {
    kind.__name__.lower(): kind for kind in (Snapshot, Patch, Audience, Detached, Bye)
}
