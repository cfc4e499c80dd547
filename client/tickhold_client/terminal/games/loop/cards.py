"""The hand, and building from it."""

from functools import partial
from typing import NamedTuple

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.parts import Choice, Cursor, Key, Mark
from tickhold_client.terminal.scene import Point, Scene, Thing
from tickhold_client.terminal.styled_text import clickable, line, paint


class Pile(NamedTuple):
    """The hand's cards of one kind. Its key is fixed, since the hand changes while time runs."""

    key: str
    building: str
    cards: list[Thing]

    def label(self, scene: Scene) -> Text:
        count = f" x{len(self.cards)}" if len(self.cards) > 1 else ""
        return line(scene.look(self.building).label(), paint(count, bold=True))

    def button(self, scene: Scene) -> Text:
        key = paint(self.key, "bright_yellow", bold=True)
        return clickable(line(key, " ", self.label(scene)), self.key)


def piles(scene: Scene) -> list[Pile]:
    """One for each kind of card that there is, held or not."""
    kinds = {kind: look for kind, look in scene.legend["kinds"].items() if "builds" in look}
    hand = scene.items("hand")
    return [
        Pile(str(number), look["builds"], [card for card in hand if card["kind"] == kind])
        for number, (kind, look) in enumerate(kinds.items(), 1)
    ]


def keys(run: RunContext) -> list[Key]:
    first, *rest = every = piles(run.scene)
    holding = bool(run.scene.items("hand"))
    about = "Build with the card that has this number"
    return [
        Key(first.key, "build", partial(_build, run, first), about, holding, f"1-{len(every)}"),
        *(Key(pile.key, "", partial(_build, run, pile), offered=False) for pile in rest),
        Key("c", "cards", partial(_choose, run), "Read the cards, and build with one", holding),
    ]


def disc(centre: Point, radius: int, mark: Mark) -> dict[Point, Mark]:
    span = range(-radius, radius + 1) if radius else ()
    offsets = ((dx, dy) for dx in span for dy in span if dx * dx + dy * dy <= radius * radius)
    return {(centre[0] + dx, centre[1] + dy): mark for dx, dy in offsets}


async def _choose(run: RunContext) -> None:
    scene = run.scene
    choices = [
        Choice(pile.label(scene), pile, scene.look(pile.cards[0]["kind"]).about, pile.key)
        for pile in piles(scene)
        if pile.cards
    ]
    if not choices:
        run.say("You hold no cards. Every kill drops one.")
    elif choice := await run.choose(panels.slot_title(scene, "hand"), choices):
        await _build(run, choice.value)


async def _build(run: RunContext, pile: Pile) -> None:
    look = run.scene.look(pile.building)
    if not pile.cards:
        run.say(f"You hold no {look.name.lower()} card.")
        return
    # The oldest goes first, since it is the next to be pushed out.
    action = {"do": "place", "item": pile.cards[0]["id"]}
    offer = next((offer for offer in await run.offers() if offer["action"] == action), None)
    if offer is None:
        run.say(f"There is no free tile for a {look.name.lower()}.")
        return
    radius = run.scene.kind(pile.building).get("radius", 0)
    cursor = Cursor(
        prompt=f"Where does the {look.name.lower()} go?",
        verb="build here",
        targets=[(x, y) for x, y in offer["targets"]],
        marks=lambda point: disc(point, radius, Mark.AREA),
        describe=lambda point: _describe_site(run.scene, pile, point, radius),
    )
    if point := await run.point(cursor):
        await run.act({**action, "x": point[0], "y": point[1]})


def _describe_site(scene: Scene, pile: Pile, point: Point, radius: int) -> list[Text]:
    lines = [panels.explain(scene, {"kind": pile.building})]
    if radius:
        covered = disc(point, radius, Mark.AREA).keys() & {(x, y) for x, y in scene.view["route"]}
        lines.append(paint(f"Path tiles in reach from here: {len(covered)}", "bright_blue"))
    return lines
