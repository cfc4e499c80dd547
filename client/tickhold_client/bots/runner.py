"""Playing one run with a bot, over the SDK."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from tickhold_client.bots import Player, Stuck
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
# A running world may move on between the bot's view and its action, but not this often in a row.
_MAX_REFUSALS = 20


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


class Stepped:
    """As fast as the bot thinks: a real-time world stays paused, and moves by `step`."""

    refusals = 0

    def begin_turn(self, client: Client) -> None:
        pass

    def pass_time(self, client: Client) -> None:
        if client.step(1)["ticks"] == 0:
            raise Stuck("The game waits for an action, and the bot has none.")


class Watchable(Stepped):
    """At a pace that people can follow."""

    refusals = _MAX_REFUSALS
    MOVES_A_SECOND = 4

    def __init__(self, speed: int) -> None:
        self._speed = speed
        self._seen = 0

    def begin_turn(self, client: Client) -> None:
        clock = client.view.get("clock")
        if clock is None:
            with contextlib.suppress(TimeoutError):
                client.wait_until(lambda: not client.playing, 1 / self.MOVES_A_SECOND / self._speed)
        elif clock["paused"] or clock["speed"] != self._speed:
            # At the start, and again after a reconnection.
            client.clock(paused=False, speed=self._speed)
        self._seen = client.seq

    def pass_time(self, client: Client) -> None:
        client.wait_until(
            lambda: client.seq != self._seen or not client.playing or client.view["clock"]["paused"]
        )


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
            if refusals > pace.refusals and client.playing:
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
