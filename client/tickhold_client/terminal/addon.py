"""What a game may add to the terminal client, and what the client does for it.

`GameAddon` itself plays any game from its view, its legend and `actions`. An add-on is a subclass
named `Addon` in `games/GAME.py` (or a package of that name) that overrides what it does better.
It needs no Textual: it returns the plain data of `parts` and awaits the `RunContext`.

Keys, clicks and `soon` jobs run one at a time, in order, so a handler may await a dialog, then a
cursor, then an action as straight-line code. Spectators and replays use only the drawing hooks.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.parts import (
    Cell,
    Choice,
    Cursor,
    Job,
    Key,
    Mark,
    Press,
    Section,
    Update,
)
from tickhold_client.terminal.scene import Point, Scene, step
from tickhold_client.terminal.styled_text import line, paint, style
from tickhold_client.travel import STEPS
from tickhold_protocol import Message


class RunContext(Protocol):
    """The run on screen, as an add-on sees it."""

    # Always the latest; read it again after every `await`.
    scene: Scene
    # The latest `snapshot` message: `run`, `game`, `mode`, `map`, `role` and so on.
    snapshot: Message
    # The key being handled.
    press: Press
    # What `actions` last said, kept fresh in the background if the add-on `uses_offers`.
    known_offers: list[Message]

    @property
    def cursor(self) -> Point | None:
        """Where the cursor is, while one is up."""

    @property
    def playing(self) -> bool:
        """Whether this is the user's own run, and it has not ended."""

    @property
    def has_input(self) -> bool:
        """Whether a key or a click waits to be handled."""

    @property
    def shared(self) -> bool:
        """Whether the run has seats. Then dialogs and cursors do not stop time."""

    async def act(self, action: Message) -> bool:
        """Make a move, after asking its offer's `confirm` and minding a held key.

        Returns whether it was made. `scene` then shows its outcome; a refusal is shown to the user.
        """

    async def travel(self, goal: Point, *, enter: bool = False) -> bool:
        """Walk onto a tile, or up to one that is never crossed. Returns whether it got there.

        With `enter` the step into such a tile is taken too, whatever its `warning`.
        """

    async def offers(self) -> list[Message]:
        """What is legal now: the rows of `actions`."""

    async def take_offer(self, offers: Sequence[Message], /) -> bool:
        """Play one of `offers`, asking which and where if there is a choice."""

    async def choose(
        self,
        title: str,
        choices: Sequence[Choice],
        *,
        intro: Sequence[str | Text] = (),
        start: int = 0,
        columns: bool = False,
        stay: bool = False,
        update: Update | None = None,
    ) -> Choice | None:
        """A dialog; None if it is dismissed. `columns` sets the groups side by side.

        With `stay` it does not close on a choice, but waits to be asked again under the same
        title, or for the handler to end. That keeps a shop from flickering between purchases.
        `update` keeps it true while others act.
        """

    async def confirm(self, question: str, yes: str = "Yes", no: str = "No") -> bool:
        """Ask first. Only `y` or a deliberate choice agrees, never a held key."""

    async def show(self, title: str, paragraphs: Sequence[str | Text]) -> None:
        """A page to read."""

    async def point(self, cursor: Cursor) -> Point | None:
        """Put up a cursor until a tile is chosen; None if it is dropped."""

    async def pause_for_dialog(self) -> None:
        """Stop a real-time game until the handler ends, so that what it reads next stays true."""

    async def pause(self, paused: bool = True) -> None:
        """Stop or start a real-time game. Dialogs and cursors stop it by themselves."""

    def say(self, message: str | Text) -> None:
        """Show a line above the footer, until the next key."""

    def receipt(self) -> Text:
        """What the log says of the action just made, for a dialog that covers the log."""

    async def key_is_held(self) -> bool:
        """Whether the key being handled is a repeat. Finding out can take a tenth of a second."""

    def soon(self, job: Job) -> None:
        """Run a job once the handlers before it are done."""

    def drop_keys(self) -> None:
        """Forget keys that were typed ahead."""

    def setting(self, name: str) -> bool:
        """Whether one of the add-on's `settings` is on."""


class GameAddon:
    # Switches in the game's menu, as name -> (label, default). They are kept between runs.
    settings: ClassVar[Mapping[str, tuple[str, bool]]] = {}
    # Whether the client polls `actions`, to show and bind the keys that they suggest.
    uses_offers: ClassVar[bool] = True
    # What the direction keys do, for the footer. With none, they raise the inspect cursor.
    move_label: ClassVar[str] = ""
    # Columns a tile, at most 3; fewer are used where the map would not fit. Terminal cells are
    # twice as tall as wide, so two make a square.
    tile_width: ClassVar[int] = 2
    # Columns of the side panel on a screen of 80, which leaves the map 78 less this.
    side_width: ClassVar[int] = 30
    # The colour of an event's line in the log, by its kind.
    event_colours: ClassVar[Mapping[str, str]] = {}

    def __init__(self, run: RunContext) -> None:
        self.run = run

    @property
    def scene(self) -> Scene:
        return self.run.scene

    # Drawing

    def cell(self, point: Point) -> Cell:
        """How a tile looks. Only tiles that are on screen are asked for."""
        scene = self.scene
        if entities := scene.at(point):
            look = scene.entity_look(entities[0])
            return Cell(look.glyph, style(look.colour, bold=True))
        tile = scene.tile(point)
        look = scene.tile_look(tile)
        joined = look.glyph == "#" and scene.tile((point[0] + 1, point[1])) == tile
        return Cell(look.glyph, style(look.colour), "#" if joined else " ")

    def marks(self) -> Mapping[Point, Mark]:
        """Highlights to show while no cursor is up."""
        return {}

    def sections(self, width: int) -> list[Section]:
        """The side panel: about 30 by 20 on the smallest screen. Empty sections are left out."""
        scene = self.scene
        return [panels.stats(scene, width), panels.goal(scene, width), *panels.slots(scene, width)]

    def lower_section(self, width: int) -> Section | None:
        """A temporary section between the map and the log. A title and three lines always fit."""
        return None

    def describe(self, point: Point) -> list[Text]:
        """What the cursor says about a tile. The lines are wrapped."""
        lines = [panels.explain(self.scene, entity) for entity in self.scene.at(point)]
        look = self.scene.tile_look(self.scene.tile(point))
        ground = line(look.label(), f": {look.about}" if look.about else "")
        return lines or [ground]

    def narrate(self, events: Sequence[Message]) -> list[Text]:
        """The log's lines for the events of one patch."""
        return [
            paint(event["text"], self.event_colours.get(event["kind"], ""))
            for event in events
            if event.get("text")
        ]

    def ending(self, width: int) -> list[Section]:
        """What the side panel shows under the result once the run is over."""
        scene = self.scene
        breakdown = panels.breakdown(scene, width)
        if breakdown.lines:
            return [breakdown]
        return [panels.goal(scene, width), Section("At the end", panels.stats(scene, width).lines)]

    def seat_note(self, seat: int) -> Text:
        """A few words beside a player's name in a shared run."""
        entity = self.scene.seat_entity(seat)
        return paint(panels.details(entity) if entity else "")

    def tips(self) -> list[str]:
        """Paragraphs for the help page, on playing this game in this client."""
        return []

    # Playing

    def changed(self, before: Scene | None, events: Sequence[Message]) -> None:
        """Called with each new scene before it is narrated. `before` is None after a snapshot."""

    def keys(self) -> list[Key]:
        """Keys for the player, in footer order. They win over all others.

        The client's own are the directions (arrows, wasd, hjkl), `g`, `x`, `q`, `?`, Enter (all
        offers), Tab, Escape, and in real time Space, `.`, `+` and `-`.
        """
        return []

    async def move(self, direction: str) -> None:
        """A direction key, if there is a `move_label`, or a click beside the player."""
        offers = [offer for offer in await self.run.offers() if offer.get("key") == direction]
        if offers:
            await self.run.take_offer(offers)
        else:
            self.run.say("You cannot go that way.")

    async def go_to(self, point: Point) -> None:
        """A tile chosen by a click or with `g`. One step is as deliberate as its key."""
        if way := next((way for way in STEPS if step(point, way, -1) == self.scene.player), None):
            await self.move(way)
        else:
            await self.travel(point)

    async def travel(self, point: Point) -> None:
        """A chosen tile that is not beside the player."""
        await self.run.travel(point)

    def destinations(self) -> list[Point] | None:
        """The tiles that Tab visits after `g`. By default, those with entities."""
        return None

    async def click(self, point: Point, button: int) -> None:
        """A click on a tile that no cursor took. Button 1 is the left, 3 the right."""
        offers = await self.run.offers() if button == 1 else []
        aimed = [
            {**offer, "targets": [point]}
            for offer in offers
            if list(point) in offer.get("targets", ())
        ]
        if aimed:
            await self.run.take_offer(aimed)
        elif point != self.scene.player and any(offer.get("key") in STEPS for offer in offers):
            await self.go_to(point)
        else:
            self.run.say(self.describe(point)[0])

    async def inspect(self) -> None:
        """The key `x`. Spectators use it too, so offer more than looking only if `playing`."""
        await self.run.point(Cursor(prompt="Inspect"))
