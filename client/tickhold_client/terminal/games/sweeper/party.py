"""What the shared mode adds: the other seekers, being down, and climbing together."""

from functools import partial

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.games.sweeper.floor import STAIR, Floor
from tickhold_client.terminal.parts import Key, Section
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import line, paint, wrap


def seat_note(scene: Scene, seat: int) -> Text:
    if (seeker := scene.seat_entity(seat)) is None:
        return paint("resigned", "grey")
    if seeker.get("down"):
        return paint("down", "bright_red", bold=True)
    ready = paint("ready " * bool(seeker.get("climbing")), "bright_green")
    return line(ready, panels.figure("HP", f"{seeker['hp']}/{seeker['max_hp']}"))


def keys(run: RunContext, floor: Floor) -> list[Key]:
    if not run.shared:
        return []
    own = _own(run.scene)
    standing = [each for each in run.scene.entities if "seat" in each and not each.get("down")]
    climb, stand_in = (partial(run.act, {"do": action}) for action in ("climb", "stand_in"))
    return [
        Key(
            "n",
            "climb now" if own.get("climbing") else "ready to climb",
            climb,
            "Be ready to climb, from anywhere; again to go without waiting",
            offered=floor.find(STAIR) is not None,
        ),
        Key(
            "e",
            "stand in",
            stand_in,
            "When you are down, take the place of a seeker who is away",
            offered=bool(own.get("down")) and all(each.get("away") for each in standing),
        ),
    ]


def being_down(run: RunContext, width: int) -> Section | None:
    if not (run.playing and _own(run.scene).get("down")):
        return None
    advice = "You come back on the next floor. Until then you can flag."
    return Section(paint("You are down", "bright_red", bold=True), wrap(advice, width))


def _own(scene: Scene) -> Thing:
    own: Thing = scene.view["entities"].get("player", {})
    return own
