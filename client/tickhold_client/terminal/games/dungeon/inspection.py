"""What the cursor says about the things on a tile."""

from rich.text import Text

from tickhold_client.terminal.games.dungeon.appearance import Appearance
from tickhold_client.terminal.scene import Point, Scene, Thing
from tickhold_client.terminal.styled_text import line, paint
from tickhold_client.travel import distance, tile_of

_LOGIC = {
    "or": "OR: one or more inputs",
    "and": "AND: two or more inputs, and every switch",
    "xor": "XOR: exactly one input",
    "not": "NOT: no input",
    "co_and": "CO_AND: two inputs on the same tick",
}
_DEVICES = ("switch_door", "light_bulb_off", "light_bulb_on")


def health(value: float) -> str:
    """Rounded for reading, but never so that a living thing shows 0."""
    return f"{round(value, 1) or round(value, 2):g}"


def price(enemy: Thing) -> Text:
    if enemy.get("fatal"):
        return paint("fatal", "bright_red", bold=True)
    return paint(f"costs {health(enemy['cost'])} health", "yellow" if enemy["cost"] else "green")


def explain(appearance: Appearance, thing: Thing) -> Text:
    look = appearance.of(thing)
    notes = ", ".join(_creature_notes(thing) if "hp" in thing else _notes(appearance, thing))
    return line(
        look.heading(notes),
        line(": a fight ", "is " if "fatal" in thing else "", price(thing))
        if "cost" in thing
        else "",
        f". {look.about}",
    )


def related(scene: Scene, thing: Thing) -> list[Point]:
    """Where a portal's partner, a key's doors or a door's keys are, the nearest first."""
    if "partner" in thing:
        return [tile_of(scene.view["entities"][thing["partner"]])]
    if "key" not in thing:
        return []
    tiles = [
        tile_of(other)
        for other in scene.entities
        if other.get("key") == thing["key"] and (other["kind"] == "key") != (thing["kind"] == "key")
    ]
    return sorted(tiles, key=lambda tile: distance(tile, tile_of(thing)))


def _creature_notes(creature: Thing) -> list[str]:
    notes = [f"health {health(creature['hp'])}"]
    if creature.get("armoured"):
        notes.append("in armour")
    if creature.get("ally"):
        ticks = creature.get("controlled")
        notes.append(f"your ally for {ticks} more ticks" if ticks else "your ally")
    return notes


def _notes(appearance: Appearance, thing: Thing) -> list[str]:
    kind, notes = thing["kind"], []
    if kind in ("door", "switch_door"):
        notes.append("open" if thing.get("open") else "shut")
    if kind in ("switch", "wire"):
        notes.append("on" if thing.get("on") else "off")
    if thing.get("on_switch"):
        notes.append("on a switch")
    if kind in _DEVICES or thing.get("placed"):
        logic = str(thing.get("logic", "or"))
        notes += [_LOGIC.get(logic, logic), "powered" if thing.get("on") else "not powered"]
    if "movement_factor" in thing:
        notes.append(f"factor {thing['movement_factor']}")
    if kind == "portal":
        notes += _portal_notes(appearance, thing)
    elif "key" in thing:
        notes += _key_notes(appearance.scene, thing)
    elif kind in ("key", "door"):
        notes.append("fits no door" if kind == "key" else "no key fits")
    return notes


def _portal_notes(appearance: Appearance, portal: Thing) -> list[str]:
    notes = [portal["colour"].lower()] if "colour" in portal else []
    if "partner" not in portal:
        return [*notes, "no partner, so it is floor"]
    return [*notes, f"pair {appearance.tag(portal)}", f"partner {_way(appearance.scene, portal)}"]


def _key_notes(scene: Scene, thing: Thing) -> list[str]:
    notes = [f"key {thing['key']}"]
    other = "door" if thing["kind"] == "key" else "key"
    if other == "key" and any(item.get("key") == thing["key"] for item in scene.items("bag")):
        return [*notes, "which you carry"]
    way = _way(scene, thing)
    return [*notes, f"its {other} is {way}" if way else f"its {other} is not on the map"]


def _way(scene: Scene, thing: Thing) -> str:
    """From a thing to the nearest that is related to it, as in `3 right and 1 up`."""
    tiles = related(scene, thing)
    if not tiles:
        return ""
    dx, dy = tiles[0][0] - thing["x"], tiles[0][1] - thing["y"]
    legs = ((dx, "right" if dx > 0 else "left"), (dy, "down" if dy > 0 else "up"))
    return " and ".join(f"{abs(length)} {way}" for length, way in legs if length) or "here"
