"""A run that can be played again, and how a broken rule is told with one."""

import json
from functools import cache
from itertools import groupby
from pkgutil import resolve_name
from typing import Any, Literal

from msgspec import Struct

from tickhold_protocol.requests import New
from tickhold_server.games import Event
from tickhold_server.games.contract import MapLimits
from tickhold_server.play import interruptible
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.runner import GameRunner, call
from tickhold_server.worlds.setup import read_setup
from tickhold_server.worlds.shared_runner import Notice, SharedRunner, runner_for


class Call(Struct, frozen=True):
    """One thing that the host could ask of a game."""

    method: Literal["act", "tick", "undo", "abandon"] | Notice
    seat: int = 0
    action: dict[str, Any] = {}

    def is_possible(self, runner: GameRunner) -> bool:
        """Whether the host could ask it now."""
        if self.method in ("tick", "undo"):
            return runner.can_tick if self.method == "tick" else runner.can_undo
        if runner.results[self.seat]:
            return False
        if not isinstance(runner, SharedRunner):
            return self.method in ("act", "abandon")
        return {
            "act": self.seat in runner.present,
            "leave": self.seat in runner.present,
            "arrive": self.seat not in runner.present,
            "time_out": self.seat in runner.waiting_for and bool(runner.present),
            "resign": True,
            "abandon": False,
        }[self.method]

    def make(self, runner: GameRunner) -> list[Event]:
        match self.method:
            case "act":
                return runner.act(runner.read_action(self.action), self.seat)
            case "tick":
                return runner.tick()
            case "undo":
                runner.undo()
            case "abandon":
                runner.abandon()
            case notice:
                assert isinstance(runner, SharedRunner)
                return runner.tell(self.seat, notice)
        return []

    def words(self, *, with_seat: bool) -> str:
        seat = f"seat {self.seat}: " * (with_seat and self.method != "tick")
        return f"{seat}{self.method} {json.dumps(self.action) if self.action else ''}".strip()


@cache
@interruptible()
def load_entry(game: str) -> Entry:
    """`game` is `module:Class`, which another process can find too."""
    kind = call(game, lambda: resolve_name(game))
    return call("description", lambda: Entry(game, kind))


class Trial(Struct, frozen=True):
    game: str
    mode: str
    map: str
    seed: str
    seats: int
    calls: tuple[Call, ...] = ()

    def start(self) -> GameRunner:
        entry = load_entry(self.game)
        request = New(id=0, game=self.game, mode=self.mode, map=self.map, seed=self.seed)
        setup = read_setup(entry, request, MapLimits(), self.seats)
        return runner_for(entry.game, self.seats).start(entry.game, setup)

    def lines(self) -> list[str]:
        shared = self.seats > 1
        seats = f", {self.seats} seats" * shared
        lines = [f'start: mode {self.mode}, map {self.map}, seed "{self.seed}"{seats}']
        for words, same in groupby(each.words(with_seat=shared) for each in self.calls):
            times = len(list(same))
            lines.append(words if times == 1 else f"{words} ({times} times)")
        return lines


class BrokenRule(Exception):
    """`trial` ends with the call that shows it. A fault in the description needs none."""

    def __init__(self, rule: str, detail: str, trial: Trial | None = None) -> None:
        super().__init__(f"{rule} {detail}")
        self.rule, self.detail, self.trial = rule, detail, trial
