"""Telling one event twice: to the seeker whom it is about, and to everybody else."""

from tickhold_server.games.contract import Event
from tickhold_server.games.shared import PUBLIC, seat_name
from tickhold_server.games.sweeper.legend import name_of
from tickhold_server.games.sweeper.moves import in_words
from tickhold_server.games.sweeper.party.state import Party, Seeker

# How the others read each event of the solo rules.
_DEEDS = {
    "ambush": "is ambushed and loses {hp} HP",
    "found": "sees {thing}",
    "fight": "slays a monster and loses {hp} HP",
    "heal": "regains {hp} HP",
    "grow": "gains {hp} max HP",
    "gold": "picks up {gold} gold",
    "pact": "trades {hp} HP for {gold} gold",
    "buy": "pays the merchant {gold} gold: {item}",
    "treasure": "finds the {item}",
    "chest": "opens a chest",
    "bomb": "sets off a Bomb",
    "lantern": "holds up a Lantern",
    "phoenix": "rises as a Phoenix Feather burns",
    "won": "takes the ultimate treasure. The party wins",
}


def tell(party: Party, seeker: Seeker, event: Event, deed: str) -> list[Event]:
    """The seeker reads the event's own text, and the rest read the seeker's name and `deed`."""
    seat = seeker.seat
    others = [PUBLIC, *(other.seat for other in party.seekers if other is not seeker)]
    return [
        event | {"seat": seat, "to": [seat]},
        event | {"text": f"{seat_name(seat)} {deed}.", "seat": seat, "to": others},
    ]


def retell(party: Party, seeker: Seeker, solo_events: list[Event]) -> list[Event]:
    return [
        told for event in solo_events for told in tell(party, seeker, event, _deed(seeker, event))
    ]


def names(seekers: list[Seeker]) -> str:
    *first, last = [seat_name(seeker.seat) for seeker in seekers]
    return f"{', '.join(first)} and {last}" if first else last


def _deed(seeker: Seeker, event: Event) -> str:
    return _DEEDS[event["kind"]].format(
        hp=abs(event.get("hp", 0)),
        gold=abs(event.get("gold", 0)),
        item="item" in event and name_of(event["item"]),
        thing="x" in event and in_words(seeker.run.floor.shows((event["x"], event["y"]))),
    )
