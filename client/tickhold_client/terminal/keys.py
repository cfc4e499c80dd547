"""The three sets of direction keys."""

DIRECTIONS = {
    key: direction
    for direction, keys in {"up": "wk", "down": "sj", "left": "ah", "right": "dl"}.items()
    for key in (direction, *keys)
}
ARROWS = "←↑↓→"
