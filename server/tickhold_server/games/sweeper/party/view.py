"""What a seat is shown: its solo view, with the other seekers and their flags."""

from tickhold_protocol import View
from tickhold_server.games.sweeper.party.state import Party, Seeker
from tickhold_server.games.sweeper.view import build_view, flag_entities


def build_views(party: Party) -> list[View]:
    """One for each seat. What they have in common is the same objects."""
    ended = party.seekers[0].run.result
    flags = {} if ended else dict(flag_entities(party.flags()))
    companions = {f"seat_{each.seat}": _entity(each, "companion") for each in party.members()}
    views = []
    for seeker in party.seekers:
        entities = {"player": _entity(seeker, "seeker"), **companions, **flags}
        entities.pop(f"seat_{seeker.seat}", None)
        views.append(build_view(seeker.run) | {"tick": party.tick, "entities": entities})
    return views


def _entity(seeker: Seeker, kind: str) -> View:
    run, (x, y) = seeker.run, seeker.run.at
    states = {"down": seeker.down, "away": seeker.away, "climbing": seeker.climbing}
    return {
        "kind": kind,
        "x": x,
        "y": y,
        "seat": seeker.seat,
        "hp": run.hp,
        "max_hp": run.max_hp,
        **{name: True for name, holds in states.items() if holds},
    }
