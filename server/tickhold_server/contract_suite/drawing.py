"""What a client needs to draw a game from its legend. Each function gives the faults."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tickhold_protocol import View
from tickhold_server.games import PUBLIC, Event, Legend, Offer

_KEY_NAMES = ("space", "up", "down", "left", "right")


def view_faults(view: View, legend: Legend, seats: int) -> Iterator[str]:
    grid = view["map"]
    top, width, height = grid["top"], grid["width"], grid["height"]
    if grid["rows"].keys() != {str(y) for y in range(top, top + height)}:
        yield f"its map must have the {height} rows from {top} on, and has {list(grid['rows'])}"
    for y, row in grid["rows"].items():
        if len(row) != width:
            yield f"row {y} has {len(row)} characters, and the map's width is {width}"
    for tile in sorted(set("".join(grid["rows"].values())) - legend.tiles.keys()):
        yield f"the tile {tile!r} is not in the legend's `tiles`"
    for thing in (*view["entities"].values(), *view["items"].values()):
        if thing["kind"] not in legend.kinds:
            yield f"the kind {thing['kind']!r} is not in the legend's `kinds`"
    slots = {slot["key"] for slot in legend.slots}
    for item in view["items"].values():
        if item["slot"] not in slots:
            yield f"the slot {item['slot']!r} is not in the legend's `slots`"
    if seats > 1:
        yield from _seat_faults(view, seats)


def _seat_faults(view: View, seats: int) -> Iterator[str]:
    if "waiting_for" in view:
        yield "only the host sets `waiting_for`"
    for name, entity in view["entities"].items():
        if entity.get("seat", 0) not in range(seats):
            yield f"the entity {name!r} has a `seat` that does not exist"


def event_faults(events: Sequence[Event], seats: int) -> Iterator[str]:
    for event in events:
        if not event["kind"] or not event["text"]:
            yield f"{event} has an empty `kind` or `text`"
        if seats > 1 and not set(event.get("to", ())) <= {PUBLIC, *range(seats)}:
            yield f"{event} is for a seat that does not exist"


def offer_faults(offers: Sequence[Offer]) -> Iterator[str]:
    for key, times in Counter(offer.key for offer in offers if offer.key).items():
        if len(key) > 1 and key not in _KEY_NAMES:
            yield f"the key {key!r} is neither one character nor one of {', '.join(_KEY_NAMES)}"
        if times > 1:
            yield f"{times} offers have the key {key!r}"
    for offer in offers:
        if not offer.label:
            yield f"{offer.action} has no label"
        if offer.targets is not None and not offer.targets:
            yield f"{offer.action} has an empty list of targets"
