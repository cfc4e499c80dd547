"""Playing one run with a bot, over the SDK."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from tickhold_client.bots import Player, Stuck
from tickhold_client.bots.paces import Stepped
from tickhold_client.sdk.blocking import Client
from tickhold_client.sdk.errors import (
    BadRequest,
    ConnectionLost,
    IllegalAction,
    OutcomeUnknown,
    Refused,
)
from tickhold_protocol import View

GAMES = ("loop", "dungeon", "sweeper")


def bot_for(game: str) -> type[Player]:
    bot: type[Player] = import_module(f"{__package__}.{game}").Bot
    return bot


@dataclass(frozen=True)
class Outcome:
    run: str
    # `won`, `lost`, `stuck`, or `stopped` at the limit of ticks.
    status: str
    score: int
    ticks: int
    summary: str
    seed: str | None


def play(
    client: Client,
    bot_type: type[Player],
    pace: Stepped,
    max_ticks: int,
    on_turn: Callable[[View], None] = lambda view: None,
) -> Outcome:
    """Play the attached run to its end. One that the bot cannot finish is abandoned."""
    run = client.run
    assert run is not None
    given_up = None
    try:
        _take_turns(client, bot_type(client.legend), pace, max_ticks, on_turn)
    except Stuck as stuck:
        given_up = "stuck", str(stuck)
    except Refused:
        if client.run == run:
            raise
    if client.run != run:
        raise ConnectionLost(f"The run {run} was taken over, deleted or lost with the connection.")
    if client.playing:
        given_up = given_up or ("stopped", f"Still going after {max_ticks:,} ticks.")
        with contextlib.suppress(IllegalAction):
            client.abandon(run)
    view, result = client.view, client.view["result"]
    status, summary = given_up or (view["status"], result["summary"])
    return Outcome(run, status, result["score"], view["tick"], summary, result.get("seed"))


def _take_turns(
    client: Client, bot: Player, pace: Stepped, max_ticks: int, on_turn: Callable[[View], None]
) -> None:
    refusals = 0
    # Turns are counted too, since a game's tick may stand still or go back.
    for _ in range(10 * max_ticks):
        with contextlib.suppress(IllegalAction):
            pace.begin_turn(client)
        view = client.view
        if not client.playing or view["tick"] >= max_ticks:
            return
        on_turn(view)
        action = bot.choose(view)
        if callable(action):
            action = action(client.request("actions")["actions"])
        try:
            _perform(client, action, pace)
            refusals = 0
        except (IllegalAction, BadRequest) as refusal:
            refusals += 1
            if client.playing and pace.gives_up(client, refusals):
                raise Stuck(f"The server refused {action}: {refusal}") from refusal


def _perform(client: Client, action: dict[str, Any] | None, pace: Stepped) -> None:
    if action is not None:
        client.act(action)
        return
    try:
        pace.pass_time(client)
    except OutcomeUnknown:
        # Whether the tick passed does not matter, once we see the world again.
        client.ping()
