"""The four conditions that a goal tree is made of."""

from typing import Self

from msgspec import Struct

from tickhold_server.games.dungeon.world import World
from tickhold_server.games.goals import Goal, Progress, is_met

GOAL_NAMES = {name: name for name in ("exit", "enemies", "boulders", "treasure")} | {
    "enemy": "enemies"
}


class GoalState(Struct, frozen=True):
    """All that goals depend on. A goal that was met can become unmet again."""

    on_exit: bool
    enemies: int
    pressed: int
    switches: int
    treasures_left: int
    treasures: int

    @classmethod
    def of(cls, world: World) -> Self:
        grid = world.grid
        enemies = [creature.is_enemy for creature in world.creatures.values()].count(True)
        return cls(
            on_exit=world.player.spot in grid.fixtures["exit"],
            enemies=enemies + grid.counts["zombie_toast_spawner"],
            pressed=len(grid.pressed),
            switches=grid.counts["switch"],
            treasures_left=grid.counts["treasure"],
            treasures=world.constants.treasures,
        )

    def meets(self, goal: Goal) -> bool:
        return self.judge(goal).met

    def judge(self, goal: Goal) -> Progress:
        if goal.kind == "exit":
            return Progress("Stand on an exit", self.on_exit)
        if goal.kind == "enemies":
            return Progress(f"Clear enemies and spawners ({self.enemies} left)", not self.enemies)
        if goal.kind == "boulders":
            need = goal.quantity or self.switches
            text = "Press every switch" if need == self.switches else "Press switches"
            return Progress(text, self.pressed >= need, self.pressed, need)
        taken = self.treasures - self.treasures_left
        return Progress("Collect the treasure", not self.treasures_left, taken, self.treasures)


def goal_is_met(world: World) -> bool:
    goal = world.constants.goal
    # Only a Sokoban level's goal has a quantity. Some start solved, so it takes a push to win.
    if goal and goal.quantity and not any(event["kind"] == "press" for event in world.events):
        return False
    return goal is not None and is_met(goal, GoalState.of(world).meets)
