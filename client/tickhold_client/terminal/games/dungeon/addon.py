"""Dungeon's keys and clicks, and which drawing goes where."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar, NamedTuple

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.addon import GameAddon, RunContext
from tickhold_client.terminal.games.dungeon import inspection, side
from tickhold_client.terminal.games.dungeon.appearance import LOGIC_TAGS, Appearance
from tickhold_client.terminal.parts import Cell, Cursor, Key, Mark, Section
from tickhold_client.terminal.scene import Point
from tickhold_client.travel import tile_of


class Shortcut(NamedTuple):
    """A key that the server suggests for an action whenever that is legal."""

    label: str
    about: str
    # What to say when it is not.
    refusal: str


_NO_TURNER = "That takes a time turner, and enough past to go back to."
_SHORTCUTS = {
    "b": Shortcut("bribe", "Bribe the nearest hunter", "Nobody within 2 tiles can be paid off."),
    "c": Shortcut("control", "Use the sceptre", "That takes a sceptre, and a hunter within 2."),
    "f": Shortcut("break", "Break a spawner", "That takes a weapon, and a spawner beside you."),
    "p": Shortcut("heal", "Drink a health potion", "You have no health potion."),
    "n": Shortcut("invincible", "Drink for invincibility", "You have no such potion, or no need."),
    "v": Shortcut("vanish", "Drink for invisibility", "You have no invisibility potion."),
    "o": Shortcut("bomb", "Place a bomb", "You have no bomb."),
    "z": Shortcut("rewind", "Rewind 1 tick", _NO_TURNER),
    "Z": Shortcut("rewind 5", "Rewind 5 ticks", _NO_TURNER),
}
_DESTINATIONS = ("exit", "door", "time_travelling_portal")
_EVENT_COLOURS = {
    "battle": "bright_red",
    "explosion": "bright_red",
    "spawn": "yellow",
    "wears_off": "yellow",
    "loot": "bright_green",
    "revive": "bright_green",
    "rewind": "bright_cyan",
}


class Addon(GameAddon):
    event_colours = _EVENT_COLOURS
    move_label = "move"
    settings: ClassVar = {"spider_steps": ("Mark where spiders step next", True)}

    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self._appearance: Appearance | None = None

    @property
    def appearance(self) -> Appearance:
        if self._appearance is None or self._appearance.scene is not self.scene:
            self._appearance = Appearance(self.scene)
        return self._appearance

    def cell(self, point: Point) -> Cell:
        things = self.scene.at(point)
        return self.appearance.cell(things[0]) if things else super().cell(point)

    def marks(self) -> Mapping[Point, Mark]:
        if self.scene.over or not self.run.setting("spider_steps"):
            return {}
        coming = (each["next"] for each in self.scene.entities if "next" in each and each["cost"])
        return dict.fromkeys(map(tuple, coming), Mark.DANGER)

    def sections(self, width: int) -> list[Section]:
        scene = self.scene
        return [
            side.stats(scene, width),
            panels.goal(scene, width),
            side.nearby(self.appearance, width),
            side.bag(self.appearance, width),
            side.recipes(scene, width),
            side.hint(scene, width),
        ]

    def ending(self, width: int) -> list[Section]:
        return [panels.goal(self.scene, width), side.stats(self.scene, width)]

    def describe(self, point: Point) -> list[Text]:
        lines = [inspection.explain(self.appearance, thing) for thing in self.scene.at(point)]
        return lines or super().describe(point)

    def tips(self) -> list[str]:
        signs = ", ".join(f"{sign} {name.upper()}" for name, sign in LOGIC_TAGS.items())
        return [
            "Click a tile, or choose it with g, to walk there. The walk pushes nothing, and stops "
            "before a fight or a hunter. Whatever could kill you asks first.",
            "The character after a key or door is its number, and after a portal its pair. After "
            f"a bulb, switch door or bomb it is the logic: {signs}. A live wire is ; and a boulder "
            "on a switch 0. Inspecting any of them says more, and marks what belongs with it.",
        ]

    def keys(self) -> list[Key]:
        legal = {offer.get("key") for offer in self.run.known_offers}
        keys = [
            Key(key, each.label, partial(self._shortcut, key), each.about, offered=key in legal)
            for key, each in _SHORTCUTS.items()
        ]
        for kind, recipe in self.scene.view["recipes"].items():
            name, key = self.scene.look(kind).name.lower(), self.scene.kind(kind)["build_key"]
            build = partial(self.run.act, {"do": "build", "kind": kind})
            keys.append(Key(key, name, build, f"Build: {name}", offered=not recipe["missing"]))
        return [
            *keys,
            Key("space", "wait", partial(self.run.act, {"do": "wait"}), "Let a tick pass"),
            Key("r", "recipes", self._recipes, "What can be built, and what is missing"),
        ]

    def destinations(self) -> list[Point]:
        scene = self.scene
        return [
            tile_of(each)
            for each in scene.entities
            if each["kind"] in _DESTINATIONS or scene.kind(each["kind"]).get("item")
        ]

    async def inspect(self) -> None:
        await self.run.point(Cursor(prompt="Inspect", marks=self._related))

    def _related(self, point: Point) -> dict[Point, Mark]:
        things = self.scene.at(point)
        return {tile: Mark.AREA for each in things for tile in inspection.related(self.scene, each)}

    async def _shortcut(self, key: str) -> None:
        if offered := [offer for offer in await self.run.offers() if offer.get("key") == key]:
            await self.run.take_offer(offered)
        else:
            self.run.say(_SHORTCUTS[key].refusal)

    async def _recipes(self) -> None:
        if choice := await self.run.choose("Recipes", side.recipe_choices(self.scene)):
            await self.run.act({"do": "build", "kind": choice.value})
