"""Goal trees: AND and OR over the conditions that a game names."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

from msgspec import Struct, structs

from tickhold_server.games.contract import MapLimits
from tickhold_server.games.drawnfile import Line
from tickhold_server.games.mapfile import Entry, plain, quoted, suggestion

# Goals are judged every tick, so their number bounds a tick's cost.
MAX_GOALS = 200

_OPERATORS = {"and": "All of", "or": "Any of"}


class Goal(Struct, frozen=True, omit_defaults=True):
    # `and`, `or`, or one of the game's conditions.
    kind: str
    quantity: int = 0
    subgoals: tuple["Goal", ...] = ()


class Progress(Struct, frozen=True):
    """How one condition stands."""

    text: str
    met: bool
    have: int | None = None
    need: int | None = None


Judge = Callable[[Goal], Progress]


def read_goal(
    document: Entry,
    names: Mapping[str, str],
    limits: MapLimits,
    quantity: Callable[[str, Entry], int] = lambda kind, entry: 0,
) -> Goal | None:
    """A file's goal, or None for free play.

    `names` maps each accepted `plain` name to its condition. `quantity` reads what a condition
    needs from its entry.
    """
    reader = _GoalReader(document, names, limits, quantity)
    root = document.get("goal-condition")
    if root is None and isinstance(document.get("goal"), str):
        # The goal's fields stand among the map's own.
        return reader.read(document, 1)
    return reader.read(_goal_entry(root or document.get("goal") or {}, "goal-condition"), 1)


class _GoalReader(Struct):
    """A nested function that called itself would be a cycle, and keep the whole file in memory."""

    document: Entry
    names: Mapping[str, str]
    limits: MapLimits
    quantity: Callable[[str, Entry], int]
    goals_read: int = 0

    def read(self, entry: Entry, depth: int) -> Goal | None:
        document, names, limits = self.document, self.names, self.limits
        self.goals_read += 1
        if depth > limits.goal_depth:
            raise document.fault(f"goals are nested over the limit of {limits.goal_depth} deep.")
        if self.goals_read > MAX_GOALS:
            raise document.fault(f"there are more goals than the limit of {MAX_GOALS}.")
        name = entry.text("goal") if entry else ""
        if not name.strip():
            return None
        key = plain(name)
        if key in _OPERATORS:
            # They may be under a mistyped key, and to ignore that would lose the goal unnoticed.
            if entry.get("subgoals") is None and len(entry) > 1:
                raise entry.fault('"subgoals" is missing.')
            parts = [
                self.read(_goal_entry(part, entry.path(f"subgoals[{index}]")), depth + 1)
                for index, part in enumerate(entry.values("subgoals"))
            ]
            subgoals = tuple(part for part in parts if part)
            return Goal(key, subgoals=subgoals) if subgoals else None
        if key not in names:
            known = [*names.values(), "AND", "OR"]
            raise entry.fault(f"there is no goal {quoted(name)}.{suggestion(name, known)}")
        return Goal(names[key], self.quantity(names[key], entry))


def _goal_entry(value: object, where: str) -> Entry:
    return Entry({"goal": value} if isinstance(value, str) else value, where)


def parse_goal(line: Line, names: Mapping[str, str], limits: MapLimits) -> Goal | None:
    """A goal in words, such as `treasure and (exit or enemies)`, or None if there are none."""
    words = (match[0] for match in re.finditer(r"[()]|[^\s()]+", line.text))
    counter = count(1)

    def part(depth: int) -> Goal:
        if depth > limits.goal_depth:
            raise line.fault(f"goals are nested over the limit of {limits.goal_depth} deep.")
        if next(counter) >= MAX_GOALS:
            raise line.fault(f"there are more goals than the limit of {MAX_GOALS}.")
        word = next(words, ")")
        if word == "(":
            return group(")", depth + 1)
        if word == ")":
            raise line.fault("a goal is missing after the last word or bracket.")
        if plain(word) not in names:
            raise line.fault(f"there is no goal {quoted(word)}.{suggestion(word, names.values())}")
        return Goal(names[plain(word)])

    def group(closer: str, depth: int) -> Goal:
        parts, operator = [part(depth)], ""
        while (word := next(words, "").lower()) != closer:
            if word in ("", ")"):
                raise line.fault("the brackets do not match.")
            if word not in _OPERATORS:
                raise line.fault(f'expected "and" or "or", not {quoted(word)}.')
            if operator not in ("", word):
                raise line.fault('"and" and "or" together need brackets.')
            operator = word
            parts.append(part(depth))
        return Goal(operator, subgoals=tuple(parts)) if operator else parts[0]

    return group("", 1) if line.text else None


def is_met(goal: Goal, holds: Callable[[Goal], bool]) -> bool:
    """`holds` says whether one condition is met."""
    if not goal.subgoals:
        return holds(goal)
    combine = all if goal.kind == "and" else any
    return combine(is_met(subgoal, holds) for subgoal in goal.subgoals)


def conditions(goal: Goal | None) -> Iterator[Goal]:
    """The leaves of a tree."""
    if goal and goal.subgoals:
        for subgoal in goal.subgoals:
            yield from conditions(subgoal)
    elif goal:
        yield goal


def goal_view(goal: Goal | None, judge: Judge, path: str = "0") -> dict[str, dict[str, Any]]:
    """A view's `goal`: the tree, flattened by path."""
    if goal is None:
        return {}
    if not goal.subgoals:
        fields = structs.asdict(judge(goal))
        return {path: {key: value for key, value in fields.items() if value is not None}}
    met = is_met(goal, lambda condition: judge(condition).met)
    view = {path: {"text": _OPERATORS[goal.kind], "met": met, "op": goal.kind}}
    for index, subgoal in enumerate(goal.subgoals):
        view |= goal_view(subgoal, judge, f"{path}.{index}")
    return view
