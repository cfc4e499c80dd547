"""What a council's seats and the public see: one view for all, to which a seat adds its hand."""

from tickhold_protocol import View
from tickhold_server.games.loop.seats import Seat
from tickhold_server.games.loop.view import Part, ViewBuilder, redraw_slot


class CouncilViews:
    def __init__(self, builder: ViewBuilder, seats: list[Seat]) -> None:
        self._builder = builder
        self._seats = seats
        self._public: View | None = None
        self._council = Part()
        self._hands = [Part() for _ in seats]
        # Each seat's hand joined to the public items, which are its source.
        self._items = [Part() for _ in seats]

    def outdate(self) -> None:
        self._public = None

    def public(self) -> View:
        if self._public is None:
            self._public = self._builder.view()
            self._public["council"] = self._council_view()
        return self._public

    def of_seat(self, seat: int) -> View:
        public = self.public()
        cards, hand, items = self._seats[seat].hand, self._hands[seat], self._items[seat]
        if cards != hand.source:
            redraw_slot(hand, cards, "hand")
            items.source = None
        if public["items"] is not items.source:
            items.source, items.view = public["items"], public["items"] | hand.view
        return {**public, "items": items.view, "seat": seat}

    def _council_view(self) -> View:
        part, source = self._council, [(seat.state, len(seat.hand)) for seat in self._seats]
        if source != part.source:
            part.source = source
            part.view = {
                str(number): {"cards": cards}
                | ({"departing": True} if state == "departing" else {})
                for number, (state, cards) in enumerate(source)
                if state != "resigned"
            }
        return part.view
