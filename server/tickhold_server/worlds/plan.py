"""From a `new` request to a run's setup: what is played, from which seed, and for which board."""

import hashlib
import hmac
import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.requests import New
from tickhold_server.config.settings import Limits
from tickhold_server.games import BadMap, BadOptions, Level, Map, Mode, Options, Setup
from tickhold_server.games.checks import ContractError
from tickhold_server.games.contract import MapLimits
from tickhold_server.games.mapfile import titled_map
from tickhold_server.scheduling.shares import Payer
from tickhold_server.store.accounts import Account
from tickhold_server.store.runs import Run
from tickhold_server.store.scores import Leaderboard
from tickhold_server.worlds.catalogue import CUSTOM_MAP, Entry
from tickhold_server.worlds.levels import is_collection, level_id, read_levels, titled_level
from tickhold_server.worlds.loading import LoadedGame, collector_paused_for, with_views
from tickhold_server.worlds.runner import GameRunner
from tickhold_server.worlds.services import Services, is_large
from tickhold_server.worlds.setup import read_setup
from tickhold_server.worlds.shared_runner import runner_for

log = logging.getLogger(__name__)


class Plan(Struct, frozen=True):
    entry: Entry
    mode: Mode
    setup: Setup
    daily: str | None
    # None for an unranked run.
    board: Leaderboard | None
    # As the player gave them.
    options: dict[str, Any]
    # Those of a listed map. A player's own file is read when the run starts.
    levels: Sequence[Level] = ()

    @property
    def map_file(self) -> str | None:
        """The map's text, if it is the player's own."""
        return self.setup.map.text if self.setup.map.id == CUSTOM_MAP else None

    @property
    def _text(self) -> str:
        return self.setup.map.text or ""

    async def built(
        self, services: Services, payer: Payer | None = None, *, is_saved: bool = False
    ) -> tuple[LoadedGame, Map, list[str]]:
        """The game, its map with its titles, and its warnings. This is slow: a thread does it."""

        def build() -> tuple[LoadedGame, Map, list[str]]:
            # Maps that were ahead of it in the queue may have taken the payer's memory.
            if payer and is_large(self.map_file or ""):
                payer.check_memory()
            game, played, warnings = self.start()
            if is_saved:
                game = replace(game, snapshot=game.runner.snapshot())
            return game, played, warnings

        with failing_to_start(self.entry):
            return await services.builder_for(self._text).run(build)

    def start(self) -> tuple[LoadedGame, Map, list[str]]:
        with collector_paused_for(self._text):
            runner, played = self._read_map()
        return with_views(runner), played, runner.warnings()

    def _read_map(self) -> tuple[GameRunner, Map]:
        game = self.entry.game
        try:
            setup = self._with_level_titled()
            runner = runner_for(game, setup.seats).start(game, setup)
        except BadMap as error:
            # The traceback holds all that was read, and a refusal waits for the collector.
            raise RequestError(ErrorCode.BAD_MAP, str(error)) from error.with_traceback(None)
        except BadOptions as error:
            raise RequestError(ErrorCode.BAD_REQUEST, str(error)) from error
        played = setup.map
        if self.map_file is not None and setup is self.setup:
            played = titled_map(CUSTOM_MAP, self.map_file, played.name)
        return runner, played

    def _with_level_titled(self) -> Setup:
        setup, levels = self.setup, self.levels
        if self.map_file is not None:
            levels = read_levels(self.entry.game, self.map_file, setup.limits)
        if not levels:
            return setup
        return replace(setup, map=titled_level(setup.map, levels, setup.options.level))

    def new_run(
        self, account: Account | None, played: Map, *, private: bool, owner: str, now: int
    ) -> Run:
        is_level = is_collection(self.levels)
        return Run(
            id=secrets.token_hex(8),
            account=account.id if account else "",
            player=account.name if account else "",
            game=self.entry.id,
            mode=self.setup.mode,
            map=level_id(played.id, self.setup.options.level) if is_level else played.id,
            map_name=played.name,
            map_about=played.about if played.id == CUSTOM_MAP or is_level else "",
            options=msgspec.json.encode(self.options).decode(),
            seed=self.setup.seed,
            daily=self.daily,
            private=int(private or account is None),
            board=self.board.id if self.board else None,
            rules_version=self.entry.description.rules_version,
            owner=owner,
            attached_at=now,
        )


@contextmanager
def failing_to_start(entry: Entry) -> Iterator[None]:
    """A game that breaks its contract is the operator's to mend, and the player's `internal`."""
    try:
        yield
    except ContractError as error:
        log.exception("A run of %s failed to start. %s", entry.id, error)
        raise RequestError(ErrorCode.INTERNAL, "The game failed to start.") from error


def map_limits(limits: Limits) -> MapLimits:
    # An operator who sets `map_side` sets it for every game.
    dense_side = MapLimits().dense_side if limits.map_side == Limits().map_side else limits.map_side
    return MapLimits(limits.map_side, limits.map_entities, limits.goal_depth, dense_side)


def plan_run(request: New, services: Services, seats: int = 1) -> Plan:
    assert request.game is not None, "`again` is spelt out first."
    entry = services.catalogue.entry(request.game)
    setup = read_setup(entry, request, map_limits(services.limits), seats)
    mode, played, options = entry.modes[setup.mode], setup.map, setup.options
    daily = services.calendar.today() if request.daily else None
    if daily:
        seed = _daily_seed(services.store.identity.daily_secret, entry.id, daily)
        setup = replace(setup, seed=seed)
    own_choice = request.seed is not None or request.map_text is not None or request.practice
    levels = entry.levels.get(played.id, ())
    # A board has one map, and collections are published with their solutions.
    ranked = not own_choice and not is_collection(levels) and _is_ordinary(entry, options)
    board = entry.board(mode, played, daily) if ranked else None
    return Plan(entry, mode, setup, daily, board, request.options or {}, levels)


def _daily_seed(secret: str, game: str, day: str) -> str:
    return hmac.new(secret.encode(), f"{game} {day}".encode(), hashlib.sha256).hexdigest()[:32]


def _is_ordinary(entry: Entry, options: Options) -> bool:
    default = GameRunner.read_options(entry.game, {})
    fixed = set(default.__struct_fields__) - set(entry.description.ranked_options)
    return all(getattr(options, name) == getattr(default, name) for name in fixed)
