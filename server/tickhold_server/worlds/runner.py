"""The only code that calls a game. Whatever a game raises or returns is checked here."""

from collections.abc import Callable, Sequence
from functools import partial
from traceback import format_exception_only
from typing import Any, Self, TypeVar

import msgpack

from tickhold_protocol import RequestError, View
from tickhold_server.games import BadMap, BadOptions, IllegalAction, checks, registry
from tickhold_server.games.checks import ContractError
from tickhold_server.games.contract import (
    Action,
    BaseGame,
    Event,
    Game,
    Offer,
    Options,
    Result,
    Setup,
    Snapshot,
    migrated,
)

_T = TypeVar("_T")

# Summaries go into lists that everybody is sent.
MAX_SUMMARY_LENGTH = 1000
# Where a save keeps its `UndoHistory`, beside the game's own keys.
UNDO_KEY = "tickhold.undo"


def call(where: str, method: Callable[[], _T], refusals: tuple[type[Exception], ...] = ()) -> _T:
    """Let `refusals` through, and turn all else that is raised into a `ContractError`."""
    try:
        return method()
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

    __slots__ = (
        "_final_snapshot",
        "_game",
        "_kind",
        "_summary",
        "description",
        "result",
        "waiting",
    )

    def __init__(self, kind: type[BaseGame], game: BaseGame, where: str) -> None:
        if not isinstance(game, Game):
            raise ContractError(f"It must be a Game, not {type(game).__name__}", where)
        self._begin(kind, game, where)

    def _begin(self, kind: type[BaseGame], game: BaseGame, where: str) -> None:
        self._game: Any = game
        self._kind = kind
        self.description = kind.description
        self.result: Result | None = None
        # Whether a real-time game lets no tick pass until the player acts.
        self.waiting = False
        self._summary: str | None = None
        self._final_snapshot: bytes | None = None
        self._changed([], where)

    @staticmethod
    def read_options(kind: type[BaseGame], fields: dict[str, Any]) -> Options:
        read = partial(registry.read_options, kind, fields)
        return call("description.options", read, (RequestError,))

    @classmethod
    def start(cls, kind: type[BaseGame], setup: Setup) -> Self:
        """Raises `BadMap` or `BadOptions` if the game refuses the setup."""
        game = call("start()", lambda: kind.start(setup), (BadMap, BadOptions))
        return cls(kind, game, "start()")

    @classmethod
    def restore(cls, kind: type[BaseGame], snapshot: Snapshot, version: int) -> Self:
        """`version` is the snapshot's, which any earlier release of the game may have made."""
        return cls(kind, cls._restored(kind, snapshot, version), "restore()")

    @classmethod
    def _restored(cls, kind: type[BaseGame], snapshot: Snapshot, version: int) -> BaseGame:
        own = {key: value for key, value in snapshot.items() if key != UNDO_KEY}
        saved = cls._migrated(kind, own, version)
        return call("restore()", lambda: kind.restore(saved))

    @staticmethod
    def _migrated(kind: type[BaseGame], snapshot: Snapshot, version: int) -> Snapshot:
        return call("description.migrations", lambda: migrated(kind.description, snapshot, version))

    def copy(self) -> Self:
        """As a save would bring it back."""
        saved = msgpack.unpackb(self.snapshot())
        return self.restore(self._kind, saved, self.description.snapshot_version)

    @property
    def unchecked_game(self) -> Any:
        """For the contract suite alone, which must see the game's own objects."""
        return self._game

    # Changing the game

    def read_action(self, fields: dict[str, Any]) -> Action:
        read = partial(registry.read_action, self._kind, fields)
        return call("description.actions", read, (RequestError,))

    def act(self, action: Action, seat: int = 0) -> list[Event]:
        """Raises `IllegalAction` if the rules refuse it."""
        events: list[Event] = call("act()", partial(self._game.act, action), (IllegalAction,))
        self._changed(events, "act()")
        # It is stored with the action, so an action that breaks it must not be accepted.
        self.summary()
        return events

    def undo(self) -> None:
        """Raises `IllegalAction` if there is no action to take back."""
        raise IllegalAction(f"{self.description.name} has no undo.")

    def end_undoing(self) -> None:
        """Make a defeat final."""

    @property
    def undos(self) -> int:
        return 0

    def tick(self) -> list[Event]:
        events: list[Event] = call("tick()", self._game.tick)
        self._changed(events, "tick()")
        return events

    def abandon(self) -> None:
        call("abandon()", self._game.abandon)
        self._changed([], "abandon()")
        if self.result is None:
            raise ContractError("It must end the run", "abandon()")

    def _changed(self, events: list[Event], where: str) -> None:
        if events:
            checks.check_events(events, where)
        self._summary = None
        if (result := self._result()) is not None:
            self.result = result
            # Only these can store an ending, so none is shown that could not be stored.
            self._final_snapshot = self.snapshot()
            self.summary()
        elif self.description.ticks_per_second:
            self.waiting = bool(call("waiting()", self._game.waiting))

    def _result(self) -> Result | None:
        result = call("result()", self._game.result)
        return None if result is None else checks.check_result(result)

    # Reading the game

    @property
    def can_tick(self) -> bool:
        return bool(self.description.ticks_per_second) and not (self.result or self.waiting)

    @property
    def can_undo(self) -> bool:
        return False

    @property
    def results(self) -> Sequence[Result | None]:
        """By seat."""
        return [self.result]

    def view(self, previous: View) -> tuple[View, View]:
        """The game's view, and its diff from `previous`: one that this returned, or `{}`."""
        view = self._view()
        return view, checks.checked_diff(previous, view)

    def _view(self) -> View:
        view = call("view()", self._game.view)
        return view if type(view) is dict else checks.check_dict(view)

    def actions(self, seat: int = 0) -> list[Offer]:
        if self.result:
            return []
        return call("actions()", lambda: checks.check_offers(self._game.actions()))

    def summary(self) -> str:
        if self._summary is None:
            text = checks.check_text(call("summary()", self._game.summary), "summary()")
            self._summary = text[:MAX_SUMMARY_LENGTH]
        return self._summary

    def snapshot(self) -> bytes:
        if self._final_snapshot:
            return self._final_snapshot
        return checks.check_snapshot(self._snapshot())

    def _snapshot(self) -> Snapshot:
        return call("snapshot()", self._game.snapshot)

    def warnings(self) -> list[str]:
        warnings = call("warnings", lambda: list(self._game.warnings))
        return [checks.check_text(warning, "warnings") for warning in warnings]
