"""Playing a game in this process, with no server. The names in `__all__` are public."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tickhold_protocol import Message, View
from tickhold_protocol.requests import New, read_request
from tickhold_server.games import PUBLIC, Event, IllegalAction
from tickhold_server.games.checks import ContractError, as_sent, checked_diff
from tickhold_server.games.contract import BaseGame, MapLimits
from tickhold_server.games.registry import game_entry_point, offer_row
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.runner import GameRunner
from tickhold_server.worlds.setup import read_setup
from tickhold_server.worlds.shared_runner import SharedRunner, runner_for
from tickhold_server.worlds.stream import result_view

__all__ = ["Run", "start"]


@contextmanager
def interruptible() -> Iterator[None]:
    """A runner takes any exception for the game's fault, but outside a server this is Ctrl-C."""
    try:
        yield
    except ContractError as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise error.__cause__ from None
        raise


@interruptible()
def start(
    game: str | type[BaseGame],
    *,
    mode: str | None = None,
    map: str | None = None,
    map_text: str | None = None,
    seed: str | None = None,
    options: dict[str, Any] | None = None,
    seats: int = 1,
) -> "Run":
    """Begin a run of an installed game's id, or of a game's class. The choices are `new`'s.

    It raises the game's `BadMap` and `BadOptions`, and `RequestError` for an unknown choice.
    """
    kind = game_entry_point(game).load() if isinstance(game, str) else game
    choices = {"mode": mode, "map": map, "map_text": map_text, "seed": seed, "options": options}
    request = read_request({"t": "new", "id": 0, "game": kind.__name__, **choices})
    assert isinstance(request, New)
    setup = read_setup(Entry(kind.__name__, kind), request, MapLimits(), seats)
    runner = runner_for(kind, seats).start(kind, setup)
    if isinstance(runner, SharedRunner):
        for seat in range(seats):
            if not runner.results[seat]:
                runner.tell(seat, "arrive")
    return Run(runner)


class Run:
    """What `start` returns. All that it gives is checked as on a server, and is yours to change."""

    def __init__(self, runner: GameRunner) -> None:
        self._runner = runner
        # The last view of each seat, so that only what changes is checked.
        self._views: dict[int, View] = {}

    @interruptible()
    def view(self, seat: int = 0) -> View:
        """As a client holds it, without `clock` or the seed. `PUBLIC` gives the spectators'."""
        runner, previous = self._runner, self._views.get(seat, {})
        if isinstance(runner, SharedRunner) and seat != PUBLIC:
            result, view = runner.results[self._checked(seat)], runner.seat_view(seat)
            checked_diff(previous, view)
        else:
            self._checked(0 if seat == PUBLIC else seat)
            result, (view, _) = runner.result, runner.view(previous)
        self._views[seat] = view
        sent: View = as_sent(view | result_view(result))
        return sent

    @interruptible()
    def actions(self, seat: int = 0) -> list[Message]:
        """The rows of the request `actions`."""
        offers = self._runner.actions(self._checked(seat))
        rows: list[Message] = as_sent([offer_row(offer) for offer in offers])
        return rows

    @interruptible()
    def act(self, action: dict[str, Any], seat: int = 0) -> list[Event]:
        """Returns every event, with its `to`. Raises `IllegalAction`, having changed nothing."""
        runner = self._runner
        read = runner.read_action(action)
        if runner.results[self._checked(seat)]:
            raise IllegalAction("This run has ended.")
        events: list[Event] = as_sent(runner.act(read, seat))
        return events

    @property
    def can_tick(self) -> bool:
        """Whether the game is real-time, goes on, and waits for nobody."""
        return self._runner.can_tick

    @interruptible()
    def tick(self) -> list[Event]:
        """Let one tick pass, if it can."""
        events: list[Event] = as_sent(self._runner.tick()) if self.can_tick else []
        return events

    @interruptible()
    def copy(self) -> "Run":
        """A run that goes on by itself from here, with the same dice."""
        return Run(self._runner.copy())

    def _checked(self, seat: int) -> int:
        if not 0 <= seat < len(self._runner.results):
            raise ValueError(f"This run has no seat {seat}.")
        return seat
