"""Calling and checking a game whose actions can be taken back."""

from functools import partial
from typing import Self

from tickhold_server.games import IllegalAction, checks
from tickhold_server.games.contract import Action, BaseGame, Event, Game, Result, Snapshot
from tickhold_server.worlds.runner import UNDO_KEY, GameRunner, call
from tickhold_server.worlds.undo_history import UndoHistory


class UndoRunner(GameRunner):
    __slots__ = ("history",)

    def __init__(
        self, kind: type[BaseGame], game: BaseGame, where: str, history: UndoHistory | None = None
    ) -> None:
        self.history = UndoHistory() if history is None else history
        super().__init__(kind, game, where)

    @classmethod
    def restore(cls, kind: type[BaseGame], snapshot: Snapshot, version: int) -> Self:
        saved = snapshot.get(UNDO_KEY)
        history = UndoHistory.restore(saved) if saved else UndoHistory()
        return cls(kind, cls._restored(kind, snapshot, version), "restore()", history)

    @property
    def undos(self) -> int:
        return self.history.undos

    @property
    def can_undo(self) -> bool:
        return bool(self.history)

    def act(self, action: Action, seat: int = 0) -> list[Event]:
        events: list[Event]
        events, change = call("act()", lambda: _pair(self._game, action), (IllegalAction,))
        self.history.add(checks.check_change(change))
        self._changed(events, "act()")
        self.summary()
        return events

    def undo(self) -> None:
        if not self.history:
            raise IllegalAction(
                "This run has ended." if self.result else "There is nothing to undo."
            )
        game = call("undone()", partial(self._game.undone, self.history.pop()))
        self._begin(self._kind, game, "undone()")
        self.summary()

    def abandon(self) -> None:
        self.history.clear()
        super().abandon()

    def end_undoing(self) -> None:
        if self.result:
            self.history.clear()

    def _result(self) -> Result | None:
        result = super()._result()
        if result and result.won:
            self.history.clear()
        return result

    def _snapshot(self) -> Snapshot:
        return checks.check_dict(super()._snapshot(), "snapshot()") | {
            UNDO_KEY: self.history.save()
        }


def _pair(game: Game, action: Action) -> tuple[list[Event], object]:
    events, change = game.act_undoably(action)
    return events, change
