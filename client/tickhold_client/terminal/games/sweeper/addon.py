"""Sweeper's keys, clicks and cursor."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text

from tickhold_client.terminal.addon import GameAddon, RunContext
from tickhold_client.terminal.games.sweeper import display, party, shop
from tickhold_client.terminal.games.sweeper.floor import DARK, MERCHANT, STAIR, ULTIMATE, Floor
from tickhold_client.terminal.games.sweeper.obvious import Obvious
from tickhold_client.terminal.games.sweeper.sweep import sweep
from tickhold_client.terminal.keys import ARROWS, DIRECTIONS
from tickhold_client.terminal.parts import Cell, Cursor, Job, Key, Mark, Section
from tickhold_client.terminal.scene import Point, Scene, step
from tickhold_protocol import Message

_EVENT_COLOURS = {
    **dict.fromkeys(("ambush", "fight", "exhaustion", "doom", "down", "lost"), "bright_red"),
    **dict.fromkeys(("heal", "grow", "phoenix", "up", "won"), "bright_green"),
    **dict.fromkeys(("treasure", "buy", "climbing", "floor", "hint"), "bright_cyan"),
    "found": "grey",
}


class Addon(GameAddon):
    event_colours = _EVENT_COLOURS
    settings: ClassVar[Mapping[str, tuple[str, bool]]] = {
        "halo": ("Mark the dark tiles around you", True),
        "finish": ("Travel explores the dark tile that you chose", False),
    }
    uses_offers = False
    move_label = "move"
    side_width = 34

    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self.floor = Floor(self.scene)
        self._obvious = Obvious(run)

    def changed(self, before: Scene | None, events: Sequence[Message]) -> None:
        self.floor = Floor(self.scene)
        # Keys typed ahead were chosen before the player saw the ambush or the new floor.
        seat = self.run.snapshot.get("seat")
        own = [event for event in events if event.get("seat", seat) == seat]
        if own:
            self._obvious.stop()
        if any(event["kind"] in ("ambush", "floor") for event in own):
            self.run.drop_keys()

    # Drawing

    def cell(self, point: Point) -> Cell:
        return display.cell(self.floor, point, self.run.cursor or self.floor.player)

    def marks(self) -> Mapping[Point, Mark]:
        if hint := self.scene.view.get("proof"):
            proof = dict.fromkeys(map(tuple, hint["numbers"]), Mark.AREA)
            return proof | {(hint["x"], hint["y"]): Mark.TARGET}
        here = self.floor.read(self.floor.player) if self.run.setting("halo") else None
        return dict.fromkeys(here.unmarked if here else (), Mark.AREA)

    def sections(self, width: int) -> list[Section]:
        return display.sections(self.floor, width)

    def lower_section(self, width: int) -> Section | None:
        return party.being_down(self.run, width) or display.wares(self.scene, width)

    def describe(self, point: Point) -> list[Text]:
        return display.describe(self.floor, point)

    def ending(self, width: int) -> list[Section]:
        return [display.score_sheet(self.scene, width)]

    def seat_note(self, seat: int) -> Text:
        return party.seat_note(self.scene, seat)

    def tips(self) -> list[str]:
        return [
            "z saves most keys. It flags, walks and explores for as long as single numbers settle "
            "something, and stops at a find, an ambush or any key. It trusts your flags.",
            "Space does that for your own number. If all the dark around it must be monsters, it "
            "flags them. If your flags account for it, it explores the rest, so flag with care.",
            "Click a tile to travel to it, and right-click to flag it. A right click on a number "
            "sweeps it as Space does.",
            "Travel stops beside a dark tile; a switch in the menu makes it go on. A held key "
            "stops before an item or a risk. Any key interrupts travel.",
        ]

    # Playing

    def keys(self) -> list[Key]:
        held = self.floor.treasures
        way_out = partial(self._visit, "way out", STAIR, ULTIMATE)
        merchant = partial(self._visit, "merchant", MERCHANT)
        bomb, rope = (partial(self.run.act, {"do": action}) for action in ("bomb", "rope"))
        ready = held.get("bomb", {}).get("ready", False)
        hint = partial(self.run.act, {"do": "hint"})
        hints = [Key("n", "hint", hint, "Mark a safe tile and its proof, for points")]
        return [
            Key("z", "obvious", self._obvious.do_all, "Do all that single numbers settle"),
            *(hints if "hints" in self.scene.stats else ()),
            Key("space", "sweep", self._sweep_here, "Flag or explore what your number settles"),
            *party.keys(self.run, self.floor),
            *self._flag_keys(),
            Key("f", "cursor", self.inspect, "Flag, sweep or travel to any tile"),
            # In place of the list of actions, from which a held Enter could pick a fight.
            Key("enter", "cursor", self.inspect, "The same as f", offered=False),
            *_either_case(
                Key("u", "stair", way_out, "Travel to the stair", self._sees(STAIR, ULTIMATE))
            ),
            *_either_case(
                Key("m", "merchant", merchant, "Travel to the merchant", self._sees(MERCHANT))
            ),
            *_either_case(Key("b", "bomb", bomb, "Set off the Bomb", ready)),
            *_either_case(Key("t", "pact", self._pact, "Trade HP for gold", "blood_pact" in held)),
            *_either_case(Key("r", "rope", rope, "Skip this floor", "rope" in held)),
        ]

    async def move(self, direction: str) -> None:
        if self.scene.tile(step(self.floor.player, direction)) != MERCHANT:
            await self.run.act({"do": "move", "dir": direction})
        elif not await self.run.key_is_held():
            await shop.trade(self.run)

    async def travel(self, point: Point) -> None:
        shown = self.scene.tile(point)
        enter = shown == DARK and self.run.setting("finish")
        if await self.run.travel(point, enter=enter) and shown == MERCHANT:
            await shop.trade(self.run)

    async def click(self, point: Point, button: int) -> None:
        if button == 1:
            await self.go_to(point)
        elif self.scene.tile(point).isdigit():
            await sweep(self.run, point)
        else:
            await self._toggle_flag(point)

    def destinations(self) -> list[Point]:
        shown = {tile: self.scene.tile(tile) for tile in self.floor.tiles()}
        return [tile for tile, thing in shown.items() if thing != DARK and not thing.isdigit()]

    async def inspect(self) -> None:
        playing = self.run.playing
        keys = [
            Key("f", "flag", self._at_cursor(self._flag)),
            Key("space", "sweep", self._at_cursor(partial(sweep, self.run))),
        ]
        readings = {tile: self.floor.read(tile) for tile in self.floor.tiles()}
        cursor = Cursor(
            prompt="Cursor",
            verb="travel" if playing else "",
            stops=[tile for tile, reading in readings.items() if reading and reading.unmarked],
            marks=self._neighbours,
            keys=keys if playing else (),
        )
        if (tile := await self.run.point(cursor)) and self.run.playing:
            await self.go_to(tile)

    def _neighbours(self, tile: Point) -> dict[Point, Mark]:
        is_number = self.scene.tile(tile).isdigit()
        return dict.fromkeys(self.floor.around(tile) if is_number else (), Mark.AREA)

    def _at_cursor(self, use: Callable[[Point], Awaitable[None]]) -> Job:
        return lambda: use(self.run.cursor or self.floor.player)

    def _flag_keys(self) -> list[Key]:
        about = "Flag the tile beside you, or unflag it"
        return [
            Key(
                key.upper() if len(key) == 1 else f"shift+{key}",
                "flag" if key == "right" else "",
                partial(self._flag, step(self.floor.player, direction)),
                about,
                offered=key == "right",
                shown=f"Shift+{ARROWS}",
            )
            for key, direction in DIRECTIONS.items()
        ]

    def _sees(self, *characters: str) -> bool:
        return self.floor.find(*characters) is not None

    async def _flag(self, tile: Point) -> None:
        if not await self.run.key_is_held():
            await self._toggle_flag(tile)

    async def _toggle_flag(self, tile: Point) -> None:
        await self.run.act({"do": "flag", "x": tile[0], "y": tile[1]})

    async def _sweep_here(self) -> None:
        await sweep(self.run, self.floor.player)

    async def _visit(self, name: str, *characters: str) -> None:
        if tile := self.floor.find(*characters):
            await self.go_to(tile)
        else:
            self.run.say(f"You have not found the {name} yet.")

    async def _pact(self) -> None:
        if not await self.run.key_is_held():
            await self.run.act({"do": "pact"})


def _either_case(key: Key) -> list[Key]:
    """Shown as the capital, as on the keyboard."""
    capital = key.key.upper()
    return [replace(key, shown=capital), Key(capital, "", key.run, offered=False)]
