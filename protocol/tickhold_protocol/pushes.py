"""What the server sends unasked. Roles, reasons and codes are open: later versions may add some."""

from typing import Any, Literal, NotRequired, TypedDict

from tickhold_protocol.replies import Event
from tickhold_protocol.views import Legend, View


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


class Bye(TypedDict):
    """The server is about to close the connection."""

    t: Literal["bye"]
    code: str
    message: str


PUSHES: dict[str, type] = {
    kind.__name__.lower(): kind for kind in (Snapshot, Patch, Audience, Privacy, Detached, Bye)
}
