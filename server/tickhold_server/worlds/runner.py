"""The only code that calls a game. Whatever a game raises or returns is checked here."""

from collections.abc import Callable
from functools import wraps
from traceback import format_exception_only
from typing import Any, ParamSpec, Self, TypeVar

from tickhold_protocol import RequestError, View, diff
from tickhold_server.games import (
    Action,
    BadMap,
    BadOptions,
    Event,
    Game,
    IllegalAction,
    Offer,
    Result,
    Setup,
    Snapshot,
    checks,
    registry,
)
from tickhold_server.games.checks import ContractError

_P = ParamSpec("_P")
_T = TypeVar("_T")


def _guarded(
    where: str, *refusals: type[Exception]
) -> Callable[[Callable[_P, _T]], Callable[_P, _T]]:
    """Let `refusals` through, and turn all else that is raised into a `ContractError`."""

    def decorate(method: Callable[_P, _T]) -> Callable[_P, _T]:
        @wraps(method)
        def guarded(*args: _P.args, **kwargs: _P.kwargs) -> _T:
            try:
                return method(*args, **kwargs)
            except ContractError:
                raise
            except refusals as refusal:
                checks.check_text(str(refusal), where)
                raise
            # A game that calls `sys.exit` must not stop the server or one of its threads.
            except BaseException as error:
                raised = format_exception_only(error)[0].strip()
                raise ContractError(f"It raised {raised}", where) from error

        return guarded

    return decorate


class GameRunner:
    """One game. After a `ContractError` its state is suspect, so it must not be called again."""

    __slots__ = ("_game", "description", "result", "waiting")

    def __init__(self, game: Game) -> None:
        self._game = game
        self.description = type(game).description
        self.result: Result | None = None
        # Whether a real-time game lets no tick pass until the player acts.
        self.waiting = False
        self._read_status()

    @classmethod
    @_guarded("start()", BadMap, BadOptions)
    def start(cls, game: type[Game], setup: Setup) -> Self:
        return cls(game.start(setup))

    @classmethod
    @_guarded("restore()")
    def restore(cls, game: type[Game], snapshot: Snapshot, version: int) -> Self:
        """`version` is the snapshot's, which any earlier release of the game may have made."""
        for migrate in game.description.migrations[version - 1 :]:
            snapshot = migrate(snapshot)
        return cls(game.restore(snapshot))

    # Changing the game

    @_guarded("description.actions", RequestError)
    def read_action(self, fields: dict[str, Any]) -> Action:
        return registry.read_action(type(self._game), fields)

    @_guarded("act()", IllegalAction)
    def act(self, action: Action) -> list[Event]:
        events = self._changed(self._game.act(action), "act()")
        # It is stored with the action, so an action that breaks it must not be accepted.
        self.summary()
        return events

    @_guarded("tick()")
    def tick(self) -> list[Event]:
        return self._changed(self._game.tick(), "tick()")

    @_guarded("abandon()")
    def abandon(self) -> list[Event]:
        self._game.abandon()
        events = self._changed([], "abandon()")
        if self.result is None:
            raise ContractError("It must end the run", "abandon()")
        return events

    def _changed(self, events: list[Event], where: str) -> list[Event]:
        if events:
            checks.check_events(events, where)
        self._read_status()
        if self.result:
            # Only a snapshot can store an ending, so none is shown that could not be stored.
            self.snapshot()
            self.summary()
        return events

    # Reading the game

    @_guarded("result() or waiting()")
    def _read_status(self) -> None:
        if (result := self._game.result()) is not None:
            self.result = checks.check_result(result)
        elif self.description.ticks_per_second:
            self.waiting = bool(self._game.waiting())

    @_guarded("view()")
    def view(self, previous: View) -> tuple[View, View]:
        """The game's view, and its diff from `previous`: one that this returned, or `{}`."""
        view = self._game.view()
        if not isinstance(view, dict):
            raise ContractError(f"It must be a dict, not {type(view).__name__}", "view()")
        changes = diff(previous, view)
        checks.check_view(view, changes)
        return view, changes

    @_guarded("actions()")
    def actions(self) -> list[Offer]:
        return [] if self.result else checks.check_offers(self._game.actions())

    @_guarded("summary()")
    def summary(self) -> str:
        return checks.check_text(self._game.summary(), "summary()")

    @_guarded("snapshot()")
    def snapshot(self) -> bytes:
        return checks.check_snapshot(self._game.snapshot())

    @_guarded("warnings")
    def warnings(self) -> list[str]:
        return [checks.check_text(warning, "warnings") for warning in self._game.warnings]
