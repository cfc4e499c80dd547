"""Drawing tiles so that keys, doors, portal pairs and circuits can be told apart.

A tile is two columns wide, and the second holds a tag, so none of this depends on colour.
"""

from string import ascii_lowercase

from tickhold_client.terminal.parts import Cell
from tickhold_client.terminal.scene import Look, Scene, Thing
from tickhold_client.terminal.styled_text import style

_PALETTE = tuple(f"bright_{hue}" for hue in ("yellow", "cyan", "magenta", "green", "red", "blue"))
_NAMED = {colour.removeprefix("bright_"): colour for colour in _PALETTE} | {
    "purple": "bright_magenta",
    "white": "bright_white",
    "grey": "white",
    "gray": "white",
}
LOGIC_TAGS = {"or": "|", "and": "&", "xor": "^", "not": "!", "co_and": "c"}


class Appearance:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        entities = scene.view["entities"]
        pairs = {_pair(name, each) for name, each in entities.items() if "partner" in each}
        self._pair_numbers = {pair: number for number, pair in enumerate(sorted(pairs))}

    def of(self, thing: Thing) -> Look:
        """The legend's look, as changed by the thing's state, key or pair."""
        look = self.scene.entity_look(thing)
        return look._replace(colour=self._colour(thing) or look.colour)

    def cell(self, thing: Thing) -> Cell:
        look, tag = self.of(thing), self.tag(thing)
        return Cell(look.glyph, style(look.colour, bold=True), tag or " ", style(look.colour))

    def tag(self, thing: Thing) -> str:
        """One character: a key's number, a pair's letter, a logic's sign or an enemy's armour."""
        if "key" in thing:
            name = str(thing["key"])
            mark = name[-1] if isinstance(thing["key"], int) else name[0]
            return mark if mark.isascii() and mark.isalnum() else "?"
        if "partner" in thing:
            return ascii_lowercase[self._pair_number(thing) % len(ascii_lowercase)]
        if "movement_factor" in thing:
            return "~"
        return "[" if thing.get("armoured") else LOGIC_TAGS.get(thing.get("logic", ""), "")

    def _pair_number(self, portal: Thing) -> int:
        return self._pair_numbers[_pair(portal["id"], portal)]

    def _colour(self, thing: Thing) -> str:
        if "key" in thing:
            key = thing["key"]
            number = key - 1 if isinstance(key, int) else sum(map(ord, key))
            return _NAMED.get(str(key).lower()) or _PALETTE[number % len(_PALETTE)]
        if "partner" in thing:
            named = _NAMED.get(thing.get("colour", "").lower())
            return named or _PALETTE[self._pair_number(thing) % len(_PALETTE)]
        return "grey" if thing["kind"] == "portal" else ""


def _pair(name: str, portal: Thing) -> str:
    return min(name, str(portal["partner"]))
