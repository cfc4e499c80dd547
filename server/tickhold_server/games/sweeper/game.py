"""Sweeper's side of the Game contract."""

from typing import Annotated, Literal, Self, get_args

import msgspec

from tickhold_protocol import View
from tickhold_server.games.contract import (
    Description,
    Event,
    Game,
    Map,
    Mode,
    Offer,
    Options,
    Result,
    Setup,
    Snapshot,
)
from tickhold_server.games.snapshots import from_snapshot, to_snapshot
from tickhold_server.games.sweeper import balance, score
from tickhold_server.games.sweeper.actions import AnyAction, offers, perform
from tickhold_server.games.sweeper.legend import KINDS, LEGEND, name_of
from tickhold_server.games.sweeper.party import SweeperParty
from tickhold_server.games.sweeper.start import start_run
from tickhold_server.games.sweeper.state import Run
from tickhold_server.games.sweeper.view import build_view

StartingTreasure = Literal["second_wind", "bomb", "blood_pact"]

_TREASURE_CHOICE = msgspec.Meta(
    title="Starting treasure",
    description="What you carry from the first floor on.",
    extra_json_schema={
        "oneOf": [
            {"const": kind, "title": name_of(kind), "description": KINDS[kind]["about"]}
            for kind in get_args(StartingTreasure)
        ]
    },
)
_AS_WRITTEN = msgspec.Meta(
    description="The original rules, word for word, with none of our limits and mercies."
)


class SweeperOptions(Options, frozen=True):
    treasure: Annotated[StartingTreasure, _TREASURE_CHOICE] = "second_wind"
    as_written: Annotated[bool, _AS_WRITTEN] = False


class Sweeper(Game):
    description = Description(
        name="Sweeper",
        about="Minesweeper on foot: read the numbers and climb a dark tower. Start with Logic.",
        modes=[
            Mode(
                "normal",
                "Normal",
                "Monsters lie at random, so you must often guess. New? Try Logic.",
            ),
            Mode(
                "doom",
                "Doom",
                "The challenge: every floor brings a curse, or two.",
                needs_win="normal",
            ),
            Mode(
                "party",
                "Party",
                "Climb together, with no turns. The fallen come back on the next floor.",
                seats=balance.PARTY_SEATS,
            ),
            Mode("logic", "Logic", "Start here. No floor needs a guess, and mistakes cost dearly."),
        ],
        maps=[
            Map("tower", "The Tower", "Eight floors, built anew from each seed."),
            Map("short", "The Short Tower", "Three floors, for about ten minutes. Start here."),
        ],
        legend=LEGEND,
        actions=get_args(AnyAction),
        options=SweeperOptions,
        ranked_options=["treasure"],
        daily_mode="logic",
        daily_map="short",
        menu_order=3,
        shared=SweeperParty,
    )

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def start(cls, setup: Setup) -> Self:
        return cls(start_run(setup))

    @classmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        return cls(from_snapshot(snapshot, Run))

    def snapshot(self) -> Snapshot:
        return to_snapshot(self._run)

    def act(self, action: AnyAction) -> list[Event]:
        events = perform(self._run, action, self._run.floor.flags)
        self._run.tick += 1
        return events

    def actions(self) -> list[Offer]:
        return offers(self._run, self._run.floor.flags)

    def view(self) -> View:
        return build_view(self._run)

    def summary(self) -> str:
        run = self._run
        return f"Floor {run.floor.level}, {run.hp}/{run.max_hp} HP"

    def result(self) -> Result | None:
        return self._run.result

    def abandon(self) -> None:
        score.lose(self._run, "Gave up")
