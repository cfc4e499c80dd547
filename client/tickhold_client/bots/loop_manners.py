"""How Loop's bot shares a hero in a council. It cannot tell people from bots, and need not."""

from tickhold_protocol import View

# Below this, waiting for one's turn to drink risks more than a wasted potion.
URGENT_HP = 25


def is_last_to_choose(view: View) -> bool:
    """Only this seat trades: people get the gold first, and two bots never buy the same thing."""
    return bool(view["waiting_for"] == [view["seat"]])


def should_depart_early(view: View) -> bool:
    """Of the seats that are waited for, the highest holds back, so that one is left to trade."""
    return view["seat"] in view["waiting_for"] and view["seat"] < max(view["waiting_for"])


def may_drink(view: View) -> bool:
    """Seats take turns by the tick, or every bot would use a potion on the same wound."""
    if view["stats"]["phase"] == "castle":
        return is_last_to_choose(view)
    seats = sorted(map(int, view["council"]))
    return bool(view["stats"]["hp"] < URGENT_HP or seats[view["tick"] % len(seats)] == view["seat"])


class ChosenItems:
    """The items that somebody has bought or worn, which are not the bot's to sell."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self._last: View | None = None

    def note(self, view: View) -> None:
        items, last = view["items"], self._last
        if last and last["tick"] == view["tick"]:
            # Nothing is found between ticks.
            self.ids |= items.keys() - last["items"].keys()
        self.ids |= {key for key, item in items.items() if item["slot"] != "bag"}
        self.ids &= items.keys()
        self._last = view
