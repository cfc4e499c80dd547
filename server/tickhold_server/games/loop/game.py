"""Loop's side of the Game contract."""

from typing import Self

from tickhold_protocol import View
from tickhold_server.games.contract import (
    Action,
    Description,
    Event,
    Game,
    Mode,
    Offer,
    Result,
    Setup,
    Snapshot,
)
from tickhold_server.games.dice import Dice
from tickhold_server.games.loop import balance, enemies, progress
from tickhold_server.games.loop.actions import ACTIONS, offers, perform
from tickhold_server.games.loop.battle import Round
from tickhold_server.games.loop.legend import LEGEND
from tickhold_server.games.loop.reader import read_map
from tickhold_server.games.loop.view import ViewBuilder
from tickhold_server.games.loop.walking import walk
from tickhold_server.games.loop.words import loops_text
from tickhold_server.games.loop.world import Ending, World, restore_world, save_world
from tickhold_server.games.mapfile import bundled_maps


class Loop(Game):
    description = Description(
        name="Loop",
        about="A hero walks a ring and fights by himself. Build around him, equip him and trade.",
        modes=(
            Mode("standard", "Standard", "The castle sells all that you can pay for."),
            Mode("survival", "Survival", "The castle sells one potion a visit."),
            Mode(
                "berserker", "Berserker", "The castle sells one armour, helmet or shield a visit."
            ),
            Mode("confusing", "Confusing", "Each rare item secretly has another's power too."),
        ),
        maps=bundled_maps(__package__),
        legend=LEGEND,
        actions=ACTIONS,
        ticks_per_second=balance.TICKS_PER_SECOND,
        menu_order=1,
        map_words=("path", "path_tile", "hero_castle", "rare_items", "cycles", "escalation"),
    )

    def __init__(self, world: World) -> None:
        self.world = world
        self._view_builder = ViewBuilder(world)
        self._judged: object = None

    @classmethod
    def start(cls, setup: Setup) -> Self:
        spec = read_map(setup.map.text or "", setup.limits)
        world = World(
            terrain=spec.terrain,
            town=spec.town,
            dice=Dice.seeded(setup.seed, "loop"),
            mode=setup.mode,
            goal=spec.goal,
            rare_items=spec.rare_items,
            escalation=spec.escalation,
        )
        for _ in range(balance.FIRST_SLUGS):
            enemies.spawn(world, "slug", enemies.away_from_hero(world))
        game = cls(world)
        game.warnings = spec.warnings
        return game

    @classmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        return cls(restore_world(snapshot))

    def snapshot(self) -> Snapshot:
        return save_world(self.world)

    def act(self, action: Action) -> list[Event]:
        perform(self.world, action)
        return self._conclude()

    def actions(self) -> list[Offer]:
        return [] if self.world.ending else offers(self.world)

    def tick(self) -> list[Event]:
        world = self.world
        world.tick += 1
        if world.phase == "battle":
            Round(world).fight()
        else:
            walk(world)
        return self._conclude()

    def _conclude(self) -> list[Event]:
        """Check the goal if it could have been reached, and return the events so far."""
        world = self.world
        if (tally := progress.tally(world)) != self._judged:
            self._judged = tally
            progress.check_goal(world)
        events, world.events = world.events, []
        return events

    def waiting(self) -> bool:
        return self.world.phase == "castle"

    def view(self) -> View:
        return self._view_builder.view()

    def summary(self) -> str:
        world = self.world
        return f"{loops_text(world.loops)}, {world.hero.hp} HP, {world.hero.xp:,} EXP"

    def result(self) -> Result | None:
        ending = self.world.ending
        if ending is None:
            return None
        return Result(ending.won, progress.score(self.world, ending.won), ending.summary)

    def abandon(self) -> None:
        self.world.ending = Ending(False, f"Abandoned after {loops_text(self.world.loops)}.")
