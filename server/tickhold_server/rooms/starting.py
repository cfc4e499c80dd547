"""From a `host` request to what a room will play, and from that to a match's game."""

import secrets

import msgspec
from msgspec.structs import replace

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.requests import Host, New
from tickhold_server.store import matches
from tickhold_server.store.matches import Opening
from tickhold_server.store.rooms import Choices, Room
from tickhold_server.store.seats import SeatRow
from tickhold_server.worlds.plan import Plan, failing_to_start, plan_run
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.world import World

RACE_SIZE = (2, 8)
RACE_MINUTES = 30


def plan_room(request: Host, services: Services) -> Plan:
    """A match like those that the room will have, to try its choices on."""
    entry, is_shared = services.catalogue.entry(request.game), request.kind == "shared"
    mode = entry.mode(request.mode, shared=is_shared)
    if is_shared and not mode.seats:
        message = f"{mode.name} mode of {entry.description.name} has no seats. It can be raced."
        raise RequestError(ErrorCode.BAD_REQUEST, message)
    names = ("game", "map", "map_text", "map_name", "options")
    new = New(id=0, mode=mode.id, **{name: getattr(request, name) for name in names})
    return plan_run(
        new, services, (request.size or mode.seats[1]) if is_shared and mode.seats else 1
    )


async def try_choices(request: Host, plan: Plan, services: Services) -> tuple[Choices, list[str]]:
    """What the room stores, and the game's warnings. Raises as `new` would."""
    _, played, warnings = await plan.built(services)
    fewest, most = plan.mode.seats or RACE_SIZE
    is_race = request.kind == "race"
    choices = Choices(
        kind=request.kind,
        game=plan.entry.id,
        mode=plan.mode.id,
        map=played.id,
        map_name=played.name,
        options=msgspec.json.encode(plan.options).decode(),
        fewest=fewest,
        size=request.size or most,
        public=int(request.public),
        minutes=float(request.minutes or RACE_MINUTES) if is_race else None,
        turn_seconds=None if is_race else request.turn_seconds,
    )
    return choices, warnings


async def open_match(room: Room, services: Services) -> Opening:
    """Start the game once. Every run of a race is a copy of it."""
    choices, players = room.choices, len(room.members)
    is_race = choices.kind == "race"
    map_file = await services.store.read(matches.map_file, room.code)
    new = New(
        id=0,
        game=choices.game,
        mode=choices.mode,
        map=choices.map if map_file is None else None,
        map_text=map_file,
        map_name=choices.map_name,
        options=msgspec.json.decode(choices.options),
        # A given seed makes the run unranked.
        seed=secrets.token_hex(16),
    )
    plan = plan_run(new, services, 1 if is_race else players)
    game, played, _ = await plan.built(services)
    run = replace(
        plan.new_run(None, played, private=False, owner="", now=0),
        private=0,
        owner=None,
        room=room.code,
        racing=int(is_race),
        turn_seconds=choices.turn_seconds,
        seats=() if is_race else (SeatRow("", ""),) * players,
    )
    world = World(run, game, services, paused=True, on_state_change=lambda _: None)
    assert world.simulation.persistence
    with failing_to_start(plan.entry):
        first = world.simulation.persistence.first_progress()
    return Opening(room.match + 1, players, run, first, map_file)
