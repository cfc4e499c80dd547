"""Small map files for the page's tests."""

import json

_TYPES = {
    "@": "player",
    "#": "wall",
    ">": "exit",
    "Z": "zombie_toast",
    "w": "wood",
    "$": "treasure",
    "M": "mercenary",
}


def dungeon(*rows, **more):
    entities = [
        {"type": _TYPES[char], "x": x, "y": y}
        for y, row in enumerate(rows)
        for x, char in enumerate(row)
        if char in _TYPES
    ]
    return json.dumps({"entities": entities, "goal-condition": {"goal": "exit"}, **more})
