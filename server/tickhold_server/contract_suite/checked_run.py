"""A run that is held to the rules at every call."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, Self

import msgpack
from msgspec.structs import replace

from tickhold_protocol import RequestError, View
from tickhold_server.contract_suite import drawing
from tickhold_server.contract_suite.reading import difference, own_views, shown
from tickhold_server.contract_suite.rules import Rule
from tickhold_server.contract_suite.trials import BrokenRule, Call, Trial
from tickhold_server.games import Event, IllegalAction, Offer
from tickhold_server.games.checks import ContractError, as_sent, check_result, checked_diff
from tickhold_server.play import interruptible
from tickhold_server.worlds.runner import GameRunner, call
from tickhold_server.worlds.shared_runner import SharedRunner

_ORIGINAL_AND_RESTORED = "is {} in the original and {} after `restore`"
_BEFORE_AND_AFTER = "was {} and is now {}"


class CheckedRun:
    """Raises `BrokenRule`. Making one also raises whatever refuses its setup."""

    def __init__(self, trial: Trial) -> None:
        self.trial = replace(trial, calls=())
        self.offers: list[list[Offer]] = []
        self._views: dict[str, View] = {}
        self._shown: dict[str, Any] = {}
        # Each view that the game has returned, and a copy of it as it was then.
        self._returned: list[tuple[str, View, View]] = []
        # What was shown before each action that an undo could take back.
        self._undoable: list[dict[str, Any]] = []
        with self._host_checks():
            self.runner = trial.start()
            self._forbid(Rule.STARTS, self.runner.warnings())
            self._read()

    def branch(self) -> Self:
        """A copy in which to try one call."""
        other = copy(self)
        other._returned, other._undoable = [], self._undoable.copy()
        with self._host_checks():
            other.runner = self.runner.copy()
        return other

    def make(self, made: Call) -> None:
        self.trial = replace(self.trial, calls=(*self.trial.calls, made))
        with self._host_checks():
            runner, shown_before = self.runner, self._shown
            saved, restored = runner.snapshot(), runner.copy()
            is_last = isinstance(runner, SharedRunner) and runner.present == {made.seat}
            try:
                events = as_sent(made.make(runner))
            except (IllegalAction, RequestError) as refusal:
                self._check_refusal(made, refusal, saved)
                return
            self._forbid(Rule.DRAWABLE, drawing.event_faults(events, self.trial.seats))
            self._read()
            self._check_restored(made, restored, events)
            self._check_undo(made, shown_before)
            if made.method in ("abandon", "resign") and self._shown["result()"][made.seat]["won"]:
                raise self._broken(Rule.GIVING_UP, "The result is a win.")
            if made.method == "time_out" and runner.snapshot() == saved:
                raise self._broken(Rule.TIME_OUTS, "It changed nothing.")
            if made.method == "leave" and is_last:
                results = [{"result()": each["result()"]} for each in (shown_before, self._shown)]
                self._compare(Rule.LAST_TO_LEAVE, *results)

    def check_fully(self) -> None:
        """Checks what would cost too much at every call."""
        with self._host_checks():
            self._check_views_stay(self._returned)
            restored = self.runner.copy()
            for seat, offers in enumerate(self.offers):
                name = f"actions({seat})" if self.trial.seats > 1 else "actions()"
                both = [{name: each} for each in (offers, restored.actions(seat))]
                self._compare(Rule.RESTORES, *as_sent(both))

    # After each call

    def _read(self) -> None:
        runner, seats = self.runner, self.trial.seats
        saved = runner.snapshot()
        views = own_views(runner)
        self.offers = [runner.actions(seat) for seat in range(seats)]
        self._check_views_stay(self._returned[-len(views) :])
        for name, view in views.items():
            checked_diff(self._views.get(name, {}), dict(view))
        self._views, self._shown = views, shown(runner, views)
        self._returned += [(name, view, self._shown[name]) for name, view in views.items()]
        for name in views:
            faults = drawing.view_faults(self._shown[name], runner.description.legend, seats)
            self._forbid(Rule.DRAWABLE, (f"In {name}, {fault}" for fault in faults))
        for offers in self.offers:
            faults = drawing.offer_faults(offers)
            self._forbid(Rule.DRAWABLE, (f"In actions(), {fault}" for fault in faults))
        self._check_unchanged(Rule.READING, saved)
        self._check_results()
        self._check_not_stuck()

    def _check_views_stay(self, returned: Iterable[tuple[str, View, View]]) -> None:
        for name, view, as_it_was in returned:
            if view != as_it_was:
                self._compare(Rule.VIEWS_STAY, {name: as_it_was}, {name: as_sent(view)})

    def _check_results(self) -> None:
        runner = self.runner
        for seat, result in enumerate(runner.results):
            if result and result.won and result.draw:
                raise self._broken(Rule.DRAWS, f"It is {result}.")
            # The host keeps a seat's first result, so only the game shows that it has changed.
            if result and isinstance(runner, SharedRunner):
                now = call("result()", lambda seat=seat: runner.unchecked_game.result(seat))  # type: ignore[misc]
                both = [{f"result({seat})": each and check_result(each)} for each in (result, now)]
                self._compare(Rule.RESULTS_STAY, *as_sent(both))

    def _check_not_stuck(self) -> None:
        runner = self.runner
        playing = {seat for seat, result in enumerate(runner.results) if not result}
        present = runner.present if isinstance(runner, SharedRunner) else playing
        if (
            not present
            or runner.can_tick
            or runner.can_undo
            or any(self.offers[n] for n in present)
        ):
            return
        if isinstance(runner, SharedRunner) and present != playing:
            if not runner.waiting_for:
                detail = "Nobody who is present can act, and `waiting_for()` names no seat."
                raise self._broken(Rule.NEVER_STUCK, detail)
        else:
            raise self._broken(Rule.NEVER_STUCK, "It has no result, and `actions()` is empty.")

    def _check_restored(self, made: Call, restored: GameRunner, events: list[Event]) -> None:
        """`restored` is from before the call. One from after it has its views made afresh."""
        try:
            its_events = as_sent(made.make(restored))
        except IllegalAction as refusal:
            raise self._broken(Rule.RESTORES, f"It refuses the last call: {refusal}") from None
        self._compare(Rule.RESTORES, {"events": events}, {"events": its_events})
        for each in (restored, self.runner.copy()):
            self._compare(Rule.RESTORES, self._shown, shown(each, own_views(each)))

    def _check_undo(self, made: Call, shown_before: dict[str, Any]) -> None:
        if made.method == "undo":
            self._compare(Rule.UNDO, self._undoable.pop(), self._shown)
        elif self.runner.can_undo:
            self._undoable.append(shown_before)

    def _check_refusal(self, made: Call, refusal: Exception, saved: bytes) -> None:
        if any(_is_offer_of(made.action, offer) for offer in self.offers[made.seat]):
            raise self._broken(Rule.OFFERS, f"It was refused: {refusal}")
        self._check_unchanged(Rule.REFUSALS, saved)
        before = self._shown
        self._read()
        self._compare(Rule.REFUSALS, before, self._shown)

    def _check_unchanged(self, rule: Rule, saved: bytes) -> None:
        if (now := self.runner.snapshot()) != saved:
            self._compare(rule, *({"snapshot()": self._own_part(each)} for each in (saved, now)))

    def _own_part(self, saved: bytes) -> Any:
        snapshot = msgpack.unpackb(saved)
        return snapshot["game"] if isinstance(self.runner, SharedRunner) else snapshot

    # Telling what is broken

    def _compare(self, rule: Rule, one: Any, other: Any) -> None:
        sentence = _ORIGINAL_AND_RESTORED if rule is Rule.RESTORES else _BEFORE_AND_AFTER
        if detail := difference(one, other, sentence):
            raise self._broken(rule, detail)

    def _forbid(self, rule: Rule, faults: Iterable[str]) -> None:
        for fault in faults:
            raise self._broken(rule, f"{fault.removesuffix('.')}.")

    @contextmanager
    def _host_checks(self) -> Iterator[None]:
        try:
            with interruptible():
                yield
        except ContractError as error:
            raise self._broken(Rule.HOST_CHECKS, str(error)) from error.__cause__

    def _broken(self, rule: Rule, detail: str) -> BrokenRule:
        return BrokenRule(rule, detail, self.trial)


def _is_offer_of(action: dict[str, Any], offer: Offer) -> bool:
    if offer.targets is None:
        return action == offer.action
    x, y = action.get("x"), action.get("y")
    return action == offer.action | {"x": x, "y": y} and (x, y) in offer.targets
