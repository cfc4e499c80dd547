"""Small map files for the page's tests."""

import json

from tests.support.browser import cell, start_run

UP, DOWN, LEFT, RIGHT = "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"
# A Dungeon map shows this many tiles around what its file holds.
MARGIN = 2
# On this Sweeper floor the seeker starts at (10, 8), with a monster four tiles to the right. Seven
# tiles up, the stair is on his right and the merchant four tiles to his left.
SWEEPER_SEED = "1"
TO_THE_MERCHANT = [*[UP] * 7, RIGHT, *[LEFT] * 4]
RING = {"x": 0, "y": 0, "path": ["RIGHT"] * 4 + ["DOWN"] * 2 + ["LEFT"] * 4 + ["UP"] * 2}

_TYPES = {
    "@": "player",
    "#": "wall",
    ">": "exit",
    "Z": "zombie_toast",
    "w": "wood",
    "$": "treasure",
    "M": "mercenary",
    "s": "spider",
    "O": "boulder",
    "_": "switch",
    "!": "health_potion",
    "X": "portal",
    "k": "key",
    "+": "door",
}
_FIELDS = {"X": {"colour": "blue"}, "k": {"key": 1}, "+": {"key": 1}}


def dungeon(*rows, **more):
    entities = [
        {"type": _TYPES[char], "x": x, "y": y, **_FIELDS.get(char, {})}
        for y, row in enumerate(rows)
        for x, char in enumerate(row)
        if char in _TYPES
    ]
    return json.dumps({"entities": entities, "goal-condition": {"goal": "exit"}, **more})


def start_dungeon(page, server, *rows, **more):
    start_run(page, server, "dungeon", map_file=dungeon(*rows, **more).encode(), seed="1")


def dungeon_cell(page, x, y):
    return cell(page, x + MARGIN, y + MARGIN)
