"""One view over time, as numbered patches. It knows no game and no viewer."""

from tickhold_protocol import View, diff, encode
from tickhold_protocol.views import Pace
from tickhold_server.games import Event, Result
from tickhold_server.games.checks import HOST_KEYS
from tickhold_server.store.runs import Run


def status_of(result: Result | None) -> str:
    return "playing" if result is None else "won" if result.won else "lost"


def result_view(result: Result | None) -> View:
    view: View = {"status": status_of(result)}
    if result:
        view["result"] = {"score": result.score, "summary": result.summary}
        if result.draw:
            view["result"]["draw"] = True
    return view


def host_view(
    run: Run, result: Result | None, clock: Pace | None, *, with_seed: bool = True
) -> View:
    """The keys that the host adds to a game's view."""
    view = result_view(result)
    if result and with_seed and not run.daily and not run.racing:
        view["result"]["seed"] = run.seed
    if clock:
        view["clock"] = clock
    return view


class ViewStream:
    """The view at `seq`. The game's keys and the host's are kept apart, to be diffed apart."""

    __slots__ = ("game_view", "host_view", "seq")

    def __init__(self, view: View, seq: int) -> None:
        self.game_view = {key: value for key, value in view.items() if key not in HOST_KEYS}
        self.host_view = {key: value for key, value in view.items() if key in HOST_KEYS}
        self.seq = seq

    @property
    def clock(self) -> Pace | None:
        return self.host_view.get("clock")

    def view(self) -> View:
        return self.game_view | self.host_view

    def next_patch(self, game_changes: View, host_view: View, events: list[Event]) -> bytes:
        """The `patch` with the next seq, encoded once for all who will get it."""
        changes = game_changes
        if host_view is not self.host_view:
            changes = changes | diff(self.host_view, host_view)
        message = {"t": "patch", "seq": self.seq + 1, "diff": changes}
        if events:
            message["events"] = events
        return encode(message)

    def advance(self, game_view: View, host_view: View) -> None:
        self.game_view, self.host_view = game_view, host_view
        self.seq += 1
