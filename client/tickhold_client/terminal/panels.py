"""Side-panel sections and descriptions that any game gets from its view and legend."""

from collections import Counter
from collections.abc import Collection, Iterable

from rich.text import Text

from tickhold_client.terminal.parts import Section
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import bar, flow, line, paint, spread, wrap
from tickhold_protocol import Message

_LEAST_GOAL_WIDTH = 12
_PLACEMENT = frozenset({"id", "kind", "x", "y", "slot", "order", "seat"})


def stats(scene: Scene, width: int, skip: Collection[str] = ()) -> Section:
    """Bars first, then the other stats side by side."""
    gauges, figures = [], []
    for stat in scene.legend.get("stats", ()):
        if stat["key"] in skip or (value := scene.stats.get(stat["key"])) is None:
            continue
        label = stat.get("label", stat["key"])
        most = scene.stats.get(stat.get("max", ""))
        if isinstance(most, int | float) and isinstance(value, int | float):
            gauges.append(gauge(label, value, most, width))
        else:
            figures.append(figure(label, value))
    return Section("", gauges + flow(figures, width))


def shown(value: object) -> str:
    """Fractions go to one place, but a sliver of health is never shown as none."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{max(value, 0.1) if value > 0 else value:.1f}".removesuffix(".0")
    return str(value)


def gauge(label: str, value: float, most: float, width: int) -> Text:
    numbers = f"{shown(value)}/{shown(most)}".rjust(2 * len(shown(most)) + 1)
    length = max(3, width - len(label) - len(numbers) - 2)
    return line(label, " ", bar(value, most, length), " ", paint(numbers, bold=True))


def figure(label: str, value: object, colour: str = "bright_white") -> Text:
    return line(label, " ", paint(shown(value), colour, bold=True))


def goal(scene: Scene, width: int) -> Section:
    """The goal tree. The root's operator goes in the title, which saves a line."""
    nodes = scene.view.get("goal", {})
    root = nodes.get("0", {})
    folded = "op" in root
    lines = []
    for path in sorted(nodes, key=lambda path: [(len(part), part) for part in path.split(".")]):
        node = nodes[path]
        if path == "0" and folded:
            continue
        indent = " " * (path.count(".") - folded)
        box = paint("[x]", "bright_green") if node.get("met") else paint("[ ]", "grey")
        progress = f"{node['have']}/{node['need']}" if "have" in node and "need" in node else ""
        room = width - len(indent) - len("[x] ") - len(progress) - bool(progress)
        first, *rest = wrap(str(node.get("text", "")), max(_LEAST_GOAL_WIDTH, room))
        text = line(indent, box, " ", first)
        lines.append(spread(text, paint(progress, bold=True), width) if progress else text)
        lines += [line(indent, "    ", row) for row in rest]
    return Section(f"Goal: {str(root.get('text', '')).lower()}" if folded else "Goal", lines)


def breakdown(scene: Scene, width: int) -> Section:
    """How the score adds up, in a game that tells."""
    rows = [
        spread(str(row.get("label", "")), paint(f"{row.get('points', 0):+,}", bold=True), width)
        for row in scene.view.get("breakdown", ())
    ]
    return Section("Points", rows)


def slots(scene: Scene, width: int) -> list[Section]:
    return [slot(scene, entry["key"], width) for entry in scene.legend.get("slots", ())]


def slot(scene: Scene, key: str, width: int) -> Section:
    """A slot's items, with those that are alike counted together."""
    items = scene.items(key)
    alike = Counter((item["kind"], details(item)) for item in items)
    pieces = [
        line(
            scene.look(kind).label(),
            paint(f" ({notes})" if notes else "", "grey"),
            paint(f" x{count}" if count > 1 else "", bold=True),
        )
        for (kind, notes), count in alike.items()
    ]
    return Section(slot_title(scene, key), flow(pieces, width))


def slot_title(scene: Scene, key: str) -> str:
    entry = scene.slot(key)
    size = entry.get("size", 1)
    return str(entry.get("label", key)) + (f" {len(scene.items(key))}/{size}" if size > 1 else "")


def details(thing: Thing, skip: Iterable[str] = ()) -> str:
    """The fields of an entity or item, beyond what and where it is."""
    hidden = {*_PLACEMENT, *skip}
    notes = []
    for name, value in thing.items():
        if name in hidden or value is False or name.removeprefix("max_") in thing.keys() - {name}:
            continue
        label = "HP" if name == "hp" else name.replace("_", " ")
        most = f"/{shown(thing[f'max_{name}'])}" if f"max_{name}" in thing else ""
        notes.append(label if value is True else f"{label} {shown(value)}{most}")
    return ", ".join(notes)


def explain(scene: Scene, thing: Thing, notes: str | None = None) -> Text:
    """One line on an entity or item. `notes` stand in for its `details`."""
    look = scene.entity_look(thing)
    notes = details(thing) if notes is None else notes
    return line(look.heading(notes), f": {look.about}" if look.about else "")


def map_name(run: Message) -> str:
    """`run` is a snapshot, or a row of `runs` or `live`."""
    return str(run.get("map_name", run["map"]))
