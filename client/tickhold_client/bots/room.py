"""Bots as members of a room: they get ready, play each match, and know when to go."""

import time
from collections.abc import Callable
from concurrent import futures
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

import click

from tickhold_client.bots import account, joining, paces, runner
from tickhold_client.bots.names import is_bot
from tickhold_client.bots.runner import Outcome
from tickhold_client.sdk.blocking import Client
from tickhold_client.sdk.errors import IllegalAction, NotAttached, OutcomeUnknown
from tickhold_protocol import Message
from tickhold_protocol.replies import RoomInfo
from tickhold_protocol.text import printable

# How long bots stay while every person in the room is offline, as all are after a restart.
PATIENCE_SECONDS = 30.0
_CHECK_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class Visit:
    """What the command was asked to do in a room."""

    game: str
    code: str
    bots: int = 1
    name: str | None = None
    # None for as many as the people want.
    matches: int | None = None
    speed: int = 1
    max_ticks: int


def play(connect: Callable[[], Client], visit: Visit) -> tuple[Message, list[Outcome]]:
    """Join, play until it is time to go or there is a `KeyboardInterrupt`, and part.

    Returns the room's game, mode and map, and how each bot's matches went.
    """
    setup: Message = {}
    outcomes: list[Outcome] = []
    # The clients close before the pool waits for its threads, and that is what ends them.
    with (
        suppress(KeyboardInterrupt),
        futures.ThreadPoolExecutor(visit.bots) as pool,
        ExitStack() as stack,
    ):
        # All join before any gets ready, or the match might start without the rest.
        clients = []
        for _ in range(visit.bots):
            client = stack.enter_context(connect())
            _check_server(client)
            stack.enter_context(joining.membership(client, visit.code, visit.name))
            setup = _checked_setup(client, visit)
            clients.append(client)
        _supervise(clients, [pool.submit(_play_matches, each, visit, outcomes) for each in clients])
    return setup, outcomes


def _check_server(client: Client) -> None:
    if "rooms" not in client.hello["features"]:
        raise click.ClickException(f"The server at {client.address} has no rooms.")


def _checked_setup(client: Client, visit: Visit) -> Message:
    if (room := client.room) is None:
        raise click.ClickException(f"{client.name} was removed from the room.")
    if room["game"] != visit.game:
        problem = f"The room {visit.code} plays {room['game']}, not {visit.game}."
        raise click.ClickException(printable(problem))
    return {"game": room["game"], "mode": room["mode"], "map": room["map"]}


def _supervise(clients: list[Client], playing: list[futures.Future[None]]) -> None:
    """Wait until every bot is done or no person is left. Raises what a bot raises."""
    last_company = time.monotonic()
    while True:
        done, busy = futures.wait(playing, _CHECK_SECONDS)
        for each in done:
            each.result()
        rooms = [room for client in clients if (room := client.room)]
        if not (busy and rooms):
            return
        people = [
            member
            for member in rooms[0]["members"]
            if not is_bot(member["player"]) and member["player"] != clients[0].name
        ]
        if any(person["online"] for person in people):
            last_company = time.monotonic()
        elif not people or time.monotonic() - last_company > PATIENCE_SECONDS:
            account.say("Nobody but bots is left in the room.")
            return


def _play_matches(client: Client, visit: Visit, outcomes: list[Outcome]) -> None:
    client.on_push(partial(_tell_of_removal, client))
    played: set[int] = set()
    while (room := client.room) and (member := client.member):
        if room["status"] == "waiting":
            if len(played) == visit.matches:
                return
            if not member["ready"]:
                # The next `room` says what became of it.
                with suppress(IllegalAction, NotAttached, OutcomeUnknown):
                    client.ready()
        elif member.get("status") == "playing" and room["match"] not in played:
            outcome = _play_match(client, room, member["run"], visit)
            account.say(f"{client.name}, match {room['match']}: {outcome.summary}")
            outcomes.append(outcome)
            played.add(room["match"])
        _await_change(client, room)


def _tell_of_removal(client: Client, push: Message) -> None:
    if push["t"] == "parted":
        account.say(f"{client.name} is no longer in the room: {push['reason']}.")


def _await_change(client: Client, room: RoomInfo) -> None:
    client.wait_until(lambda: client.room is not room)


def _play_match(client: Client, room: RoomInfo, run: str, visit: Visit) -> Outcome:
    client.resume(run)
    with ExitStack() as stack:
        pace = paces.racing(visit.game, visit.speed)
        if room["kind"] == "shared":
            pace = sharing = paces.Sharing(visit.speed)
            sharing.notice_clock(client)
            stack.callback(client.on_push(lambda push: sharing.notice_clock(client)))
        client.wait_until(lambda: "starts_in" not in (client.room or {}))
        return runner.play(client, runner.bot_for(visit.game), pace, visit.max_ticks)
