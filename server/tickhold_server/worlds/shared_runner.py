"""Calling and checking a game with seats."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, Self

from tickhold_protocol import View
from tickhold_server.games import BadMap, BadOptions, IllegalAction, SharedGame, checks
from tickhold_server.games.checks import ContractError
from tickhold_server.games.contract import Action, BaseGame, Event, Offer, Result, Setup, Snapshot
from tickhold_server.worlds.runner import GameRunner, call
from tickhold_server.worlds.undo_runner import UndoRunner

# What happens to a seat without its acting. Each is a method of `SharedGame`, and is journalled.
Notice = Literal["arrive", "leave", "time_out", "resign"]


def runner_for(game: type[BaseGame], seats: int) -> type[GameRunner]:
    if seats > 1:
        return SharedRunner
    return UndoRunner if game.description.undo else GameRunner


class SharedRunner(GameRunner):
    """Its `view` and `result` are the public's."""

    __slots__ = ("_results", "has_public_view", "present", "waiting_for")

    def __init__(
        self, kind: type[BaseGame], game: Any, where: str, seats: int, present: list[int]
    ) -> None:
        if not isinstance(game, SharedGame):
            raise ContractError(f"It must be a SharedGame, not {type(game).__name__}", where)
        self.has_public_view = type(game).public_view is not SharedGame.public_view
        # The seats without a result that the game was last told are there.
        self.present = set(present)
        self._results: list[Result | None] = [None] * seats
        self.waiting_for: list[int] = []
        self._begin(kind, game, where)

    @classmethod
    def start(cls, kind: type[BaseGame], setup: Setup) -> Self:
        played_by = kind.description.shared or kind
        game = call("start()", lambda: played_by.start(setup), (BadMap, BadOptions))
        return cls(kind, game, "start()", setup.seats, [])

    @classmethod
    def restore(cls, kind: type[BaseGame], snapshot: Snapshot, version: int) -> Self:
        played_by = kind.description.shared or kind
        saved = cls._migrated(kind, snapshot["game"], version)
        game = call("restore()", lambda: played_by.restore(saved))
        return cls(kind, game, "restore()", snapshot["seats"], snapshot["present"])

    def _snapshot(self) -> Snapshot:
        game = checks.check_dict(super()._snapshot(), "snapshot()")
        return {"game": game, "seats": len(self.results), "present": sorted(self.present)}

    # Changing the game

    def act(self, action: Action, seat: int = 0) -> list[Event]:
        events: list[Event] = call("act()", partial(self._game.act, seat, action), (IllegalAction,))
        self._changed(events, "act()")
        self.summary()
        return events

    def tell(self, seat: int, notice: Notice) -> list[Event]:
        where = f"{notice}()"
        events: list[Event] = call(where, partial(getattr(self._game, notice), seat))
        if notice == "arrive":
            self.present.add(seat)
        elif notice == "leave":
            self.present.discard(seat)
        self._changed(events, where)
        if notice == "resign" and self.results[seat] is None:
            raise ContractError("It must give the seat a result", where)
        self.summary()
        return events

    def _changed(self, events: list[Event], where: str) -> None:
        super()._changed(events, where)
        if events:
            checks.check_recipients(events, where)
        results = self.results
        awaited = () if self.result else call("waiting_for()", self._game.waiting_for)
        if awaited or self.waiting_for:
            playing = [seat for seat, result in enumerate(results) if result is None]
            listed = call("waiting_for()", lambda: [seat for seat in playing if seat in awaited])
            if listed != self.waiting_for:
                self.waiting_for = listed
        # No time passes for those who are all away.
        self.waiting = self.waiting or not self.present

    def _result(self) -> Result | None:
        results, game = self._results, self._game
        found = call("result()", lambda: [had or game.result(n) for n, had in enumerate(results)])
        if found == results:
            return None
        for seat, result in enumerate(found):
            if result is not None and results[seat] is None:
                results[seat] = checks.check_result(result)
                self.present.discard(seat)
        ended = [result for result in results if result]
        if len(ended) < len(results):
            return None
        alike = len({each.summary for each in ended}) == 1
        return Result(
            won=any(each.won for each in ended),
            score=max(each.score for each in ended),
            summary=ended[0].summary if alike else self.summary(),
            draw=any(each.draw for each in ended),
        )

    # Reading the game

    @property
    def results(self) -> Sequence[Result | None]:
        return self._results

    def _view(self) -> View:
        return self._completed(call("public_view()", self._game.public_view))

    def seat_view(self, seat: int) -> View:
        """It has yet to be checked, by `checks.checked_diff`."""
        return self._completed(call("view()", partial(self._game.view, seat)))

    def _completed(self, view: View) -> View:
        completed = checks.check_dict(view)
        completed["waiting_for"] = self.waiting_for
        return completed

    def actions(self, seat: int = 0) -> list[Offer]:
        if self.results[seat]:
            return []
        return call("actions()", lambda: checks.check_offers(self._game.actions(seat)))
