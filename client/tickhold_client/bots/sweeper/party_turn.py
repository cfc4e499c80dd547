"""The bot's manners in a party: it shares the loot, spreads out, and neither rushes nor dawdles."""

from tickhold_client.bots.sweeper.known_floor import KnownFloor
from tickhold_client.bots.sweeper.odds import Point
from tickhold_client.bots.sweeper.turn import Plan, Turn
from tickhold_client.travel import Ground, distance, tile_of
from tickhold_protocol import View

_CLIMB = {"do": "climb"}


class PartyTurn(Turn):
    """An empty plan waits for the others."""

    avoids_items = True

    def __init__(self, view: View, known: KnownFloor, ground: Ground) -> None:
        super().__init__(view, known, ground)
        self.me = view["entities"]["player"]
        entities = view["entities"].values()
        self.present = [e for e in entities if e["kind"] == "companion" and not e.get("away")]
        self.standing = [each for each in self.present if not each.get("down")]
        self.exploring = [each for each in self.standing if not each.get("climbing")]

    def plan(self) -> Plan:
        if self.me.get("down"):
            # It never stands in: that would take the HP of somebody who may be back in a second.
            return [] if self.standing else self._leave()
        if self.me.get("climbing") or any(each.get("climbing") for each in self.present):
            return self._go_to(self._wants_now) or self._finish_floor()
        return super().plan()

    def _sure_gain(self) -> Plan:
        return self._go_to(self._is_own_gain) or super()._sure_gain()

    def _is_own_gain(self, tile: Point) -> bool:
        if self.known.is_safe_and_dark(tile):
            return not self._another_is_nearer(tile)
        return self._wants_now(tile)

    def _wants_now(self, tile: Point) -> bool:
        return super()._wants_now(tile) and not self._is_for_another(tile)

    def _is_for_another(self, tile: Point) -> bool:
        shown = self.known.tiles[tile]
        if shown in "gG":
            return any(each["max_hp"] < self.me["max_hp"] for each in self.standing)
        if shown in "pP":
            return any(each["max_hp"] - each["hp"] > self.missing_hp for each in self.standing)
        return self._another_is_nearer(tile)

    def _another_is_nearer(self, tile: Point) -> bool:
        """The seat breaks a tie, or two bots would give way to each other for ever."""
        mine = distance(tile, self.ground.player), self.me["seat"]
        return any((distance(tile, tile_of(each)), each["seat"]) < mine for each in self.exploring)

    def _last_potions(self) -> Plan:
        is_potion = self._showing("pP")
        if not self.missing_hp:
            return []
        return self._go_to(lambda tile: is_potion(tile) and not self._is_for_another(tile))

    def _worth_it_for_loot(self, risk: float) -> bool:
        return self.standing == self.present and super()._worth_it_for_loot(risk)

    def _leave(self) -> Plan:
        if not self.known.find("U"):
            return super()._leave()
        # A second climb would take the others up, ready or not.
        return [] if self.me.get("climbing") and self.exploring else [_CLIMB]

    def _rope(self) -> Plan:
        return [] if self.exploring else super()._rope()
