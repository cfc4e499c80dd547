"""The only code that calls a game. Whatever a game raises or returns is checked here."""

from collections.abc import Callable
from functools import partial
from traceback import format_exception_only
from typing import Any, Self, TypeVar

from tickhold_protocol import RequestError, View
from tickhold_server.games import BadMap, BadOptions, IllegalAction, checks, registry
from tickhold_server.games.checks import ContractError
from tickhold_server.games.contract import (
    Action,
    Event,
    Game,
    Offer,
    Options,
    Result,
    Setup,
    Snapshot,
)

_T = TypeVar("_T")

# Summaries go into lists that everybody is sent.
MAX_SUMMARY_LENGTH = 1000


def _call(where: str, call: Callable[[], _T], refusals: tuple[type[Exception], ...] = ()) -> _T:
    """Let `refusals` through, and turn all else that is raised into a `ContractError`."""
    try:
        return call()
    except ContractError:
        raise
    except refusals as refusal:
        checks.check_text(str(refusal), where)
        raise
    # A game that calls `sys.exit` must not stop the server or one of its threads.
    except BaseException as error:
        raised = format_exception_only(error)[0].strip()
        raise ContractError(f"It raised {raised}", where) from error


class GameRunner:
    """One game. After a `ContractError` its state is suspect, so it must not be called again."""

    __slots__ = ("_final_snapshot", "_game", "_summary", "description", "result", "waiting")

    def __init__(self, kind: type[Game], game: Game, where: str) -> None:
        if not isinstance(game, Game):
            raise ContractError(f"It must be a Game, not {type(game).__name__}", where)
        self._game = game
        self.description = kind.description
        self.result: Result | None = None
        # Whether a real-time game lets no tick pass until the player acts.
        self.waiting = False
        self._summary: str | None = None
        self._final_snapshot: bytes | None = None
        self._changed([], where)

    @staticmethod
    def read_options(kind: type[Game], fields: dict[str, Any]) -> Options:
        read = partial(registry.read_options, kind, fields)
        return _call("description.options", read, (RequestError,))

    @classmethod
    def start(cls, kind: type[Game], setup: Setup) -> Self:
        """Raises `BadMap` or `BadOptions` if the game refuses the setup."""
        game = _call("start()", lambda: kind.start(setup), (BadMap, BadOptions))
        return cls(kind, game, "start()")

    @classmethod
    def restore(cls, kind: type[Game], snapshot: Snapshot, version: int) -> Self:
        """`version` is the snapshot's, which any earlier release of the game may have made."""
        for migrate in kind.description.migrations[version - 1 :]:
            snapshot = _call("description.migrations", partial(migrate, snapshot))
        return cls(kind, _call("restore()", lambda: kind.restore(snapshot)), "restore()")

    # Changing the game

    def read_action(self, fields: dict[str, Any]) -> Action:
        read = partial(registry.read_action, type(self._game), fields)
        return _call("description.actions", read, (RequestError,))

    def act(self, action: Action) -> list[Event]:
        """Raises `IllegalAction` if the rules refuse it."""
        events = _call("act()", partial(self._game.act, action), (IllegalAction,))
        self._changed(events, "act()")
        # It is stored with the action, so an action that breaks it must not be accepted.
        self.summary()
        return events

    def tick(self) -> list[Event]:
        events = _call("tick()", self._game.tick)
        self._changed(events, "tick()")
        return events

    def abandon(self) -> None:
        _call("abandon()", self._game.abandon)
        self._changed([], "abandon()")
        if self.result is None:
            raise ContractError("It must end the run", "abandon()")

    def _changed(self, events: list[Event], where: str) -> None:
        if events:
            checks.check_events(events, where)
        self._summary = None
        if (result := _call("result()", self._game.result)) is not None:
            self.result = checks.check_result(result)
            # Only these can store an ending, so none is shown that could not be stored.
            self._final_snapshot = self.snapshot()
            self.summary()
        elif self.description.ticks_per_second:
            self.waiting = bool(_call("waiting()", self._game.waiting))

    # Reading the game

    def view(self, previous: View) -> tuple[View, View]:
        """The game's view, and its diff from `previous`: one that this returned, or `{}`."""
        view = _call("view()", self._game.view)
        if type(view) is not dict:
            view = checks.check_dict(view)
        return view, checks.checked_diff(previous, view)

    def actions(self) -> list[Offer]:
        if self.result:
            return []
        return _call("actions()", lambda: checks.check_offers(self._game.actions()))

    def summary(self) -> str:
        if self._summary is None:
            text = checks.check_text(_call("summary()", self._game.summary), "summary()")
            self._summary = text[:MAX_SUMMARY_LENGTH]
        return self._summary

    def snapshot(self) -> bytes:
        if self._final_snapshot:
            return self._final_snapshot
        return checks.check_snapshot(_call("snapshot()", self._game.snapshot))

    def warnings(self) -> list[str]:
        warnings = _call("warnings", lambda: list(self._game.warnings))
        return [checks.check_text(warning, "warnings") for warning in warnings]
