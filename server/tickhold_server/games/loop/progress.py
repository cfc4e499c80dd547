"""How a run stands against its goal, and its score."""

from functools import lru_cache

from msgspec import Struct

from tickhold_server.games.goals import Goal, Progress, is_met
from tickhold_server.games.loop import balance, siege
from tickhold_server.games.loop.words import listed, loops_text
from tickhold_server.games.loop.world import Ending, World

# Condition -> its wording while it is open, and in the summary of a win.
_WORDING = {
    "experience": ("Earn {:,} EXP", "earning {:,} EXP"),
    "gold": ("Hold {:,} gold", "holding {:,} gold"),
    "cycles": ("Finish loop {:,}", "finishing loop {:,}"),
    "bosses": ("Kill both bosses", "killing both bosses"),
}


class GoalState(Struct, frozen=True):
    """All that a goal can ask about, by the name of its condition."""

    experience: int
    gold: int
    cycles: int
    bosses: int

    def meets(self, goal: Goal) -> bool:
        have: int = getattr(self, goal.kind)
        return have >= goal.quantity

    def judge(self, goal: Goal) -> Progress:
        return Progress(_task(goal), self.meets(goal), getattr(self, goal.kind), goal.quantity)


@lru_cache(maxsize=1024)
def _task(goal: Goal) -> str:
    return _WORDING[goal.kind][0].format(goal.quantity)


def tally(world: World) -> tuple[int, int, int, int]:
    """The fields of a `GoalState`, cheap enough to compare on every tick."""
    return world.hero.xp, world.hero.gold, world.loops, len(world.bosses_killed)


def check_goal(world: World) -> None:
    state = GoalState(*tally(world))
    if world.goal and not world.ending and is_met(world.goal, state.meets):
        achievements = listed(list(dict.fromkeys(_achievements(world.goal, state))))
        world.ending = Ending(True, f"Won after {loops_text(world.loops)} by {achievements}.")
        world.emit("win", "The goal is reached!")


def _achievements(goal: Goal, state: GoalState) -> list[str]:
    if not goal.subgoals:
        return [_WORDING[goal.kind][1].format(goal.quantity)]
    met = [subgoal for subgoal in goal.subgoals if is_met(subgoal, state.meets)]
    return [achievement for subgoal in met for achievement in _achievements(subgoal, state)]


def score(world: World, won: bool) -> int:
    if world.mode == siege.MODE:
        return siege.score(world, won)
    bonus = max(0, balance.WIN_BONUS - world.tick) if won else 0
    return world.hero.xp + world.hero.gold + bonus
