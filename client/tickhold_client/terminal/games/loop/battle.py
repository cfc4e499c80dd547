"""Battles round by round, and the log."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from tickhold_client.terminal.parts import Section
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import bar, flow, line, paint
from tickhold_protocol import Message

_OURS = frozenset({"hero", "soldier"})
_EVENT_COLOURS = {
    **dict.fromkeys(("battle", "stun", "stunned", "infect", "wake"), "bright_red"),
    **dict.fromkeys(("heal", "drink", "recruit", "revive", "win"), "bright_green"),
    **dict.fromkeys(("loot", "pickup"), "bright_blue"),
    **dict.fromkeys(("boss", "spawn", "trance"), "bright_magenta"),
    **dict.fromkeys(("loop", "kill"), "bright_yellow"),
    "discard": "grey",
}


def foes(scene: Scene) -> list[Thing]:
    return [] if scene.over else [entity for entity in scene.entities if entity.get("fighting")]


def section(scene: Scene, round_number: int, width: int) -> Section | None:
    if not (fighting := foes(scene)):
        return None
    title = f"Battle, round {round_number}" if round_number else "Battle"
    pieces = [_fighter(scene, foe) for foe in fighting]
    return Section(paint(title, "bright_red", bold=True), flow(pieces, width))


def _fighter(scene: Scene, foe: Thing) -> Text:
    marks = "+" * bool(foe.get("advanced")) + " (tranced)" * bool(foe.get("tranced"))
    health = bar(foe["hp"], foe["max_hp"], 6, "green" if foe.get("tranced") else "red")
    return line(scene.look(foe["kind"]).label(), marks, " ", health, f" {foe['hp']}")


def narrate(scene: Scene, events: Sequence[Message], round_number: int) -> list[Text]:
    """Blows that follow each other share a line, so that a round can be read as it passes."""
    lines = []
    for is_blow, group in groupby(events, lambda e: bool(round_number) and e["kind"] == "hit"):
        if is_blow:
            alike = [list(same) for _, same in groupby(group)]
            blows = paint(", ", "grey").join(_blow(scene, same[0], len(same)) for same in alike)
            lines.append(line(paint(f"Round {round_number}: ", "grey"), blows))
        else:
            lines += [paint(e["text"], _EVENT_COLOURS.get(e["kind"], "")) for e in group]
    return lines


def _blow(scene: Scene, hit: Message, times: int) -> Text:
    by, target = (scene.look(hit[role]).name.lower() for role in ("by", "target"))
    colour = "bright_red" if hit["target"] in _OURS else "bright_green"
    damage = "+".join([f"{hit['damage']}{'!' * bool(hit.get('critical'))}"] * times)
    return line(f"{by}→{target} ", paint(damage, colour if hit["damage"] else "grey", bold=True))
