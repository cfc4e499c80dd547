"""From a `new` request to a run's setup: what is played, from which seed, and for which board."""

import hashlib
import hmac
import secrets

from msgspec import Struct

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.requests import New
from tickhold_server.config.settings import Limits
from tickhold_server.games import BadMap, BadOptions, Map, Mode, Options, Setup
from tickhold_server.games.contract import MapLimits
from tickhold_server.games.mapfile import titled_map
from tickhold_server.store.accounts import Account
from tickhold_server.store.runs import Run
from tickhold_server.store.scores import Leaderboard
from tickhold_server.worlds.catalogue import CUSTOM_MAP, Entry
from tickhold_server.worlds.loading import LoadedGame
from tickhold_server.worlds.runner import GameRunner
from tickhold_server.worlds.services import Services


class Plan(Struct, frozen=True):
    entry: Entry
    mode: Mode
    setup: Setup
    daily: str | None
    # None for an unranked run.
    board: Leaderboard | None

    def start(self) -> tuple[LoadedGame, str, list[str]]:
        """The game, its map's name and its warnings. This is slow, so a thread does it."""
        played = self.setup.map
        if played.id == CUSTOM_MAP and played.text is not None:
            played = titled_map(CUSTOM_MAP, played.text, "Untitled map")
        try:
            runner = GameRunner.start(self.entry.game, self.setup)
        except BadMap as error:
            raise RequestError(ErrorCode.BAD_MAP, str(error)) from error
        except BadOptions as error:
            raise RequestError(ErrorCode.BAD_REQUEST, str(error)) from error
        view, _ = runner.view({})
        return LoadedGame(runner, view), played.name, runner.warnings()

    def new_run(
        self, account: Account | None, map_name: str, *, private: bool, owner: str, now: int
    ) -> Run:
        return Run(
            id=secrets.token_hex(8),
            account=account.id if account else "",
            player=account.name if account else "",
            game=self.entry.id,
            mode=self.setup.mode,
            map=self.setup.map.id,
            map_name=map_name,
            seed=self.setup.seed,
            daily=self.daily,
            private=int(private or account is None),
            board=self.board.id if self.board else None,
            rules_version=self.entry.description.rules_version,
            owner=owner,
            attached_at=now,
        )


def map_limits(limits: Limits) -> MapLimits:
    return MapLimits(limits.map_side, limits.map_entities, limits.goal_depth)


def plan_run(request: New, services: Services) -> Plan:
    entry = services.catalogue.entry(request.game)
    mode = entry.mode(request.mode)
    options = GameRunner.read_options(entry.game, request.options or {})
    daily = services.calendar.today() if request.daily else None
    played = _map(entry, request)
    if daily:
        seed = _daily_seed(services.store.identity.daily_secret, entry.id, daily)
    else:
        seed = secrets.token_hex(16) if request.seed is None else request.seed
    own_choice = request.seed is not None or request.map_text is not None or request.practice
    ranked = not own_choice and _is_ordinary(entry, options)
    limits = map_limits(services.limits)
    setup = Setup(seed=seed, mode=mode.id, map=played, options=options, limits=limits)
    return Plan(entry, mode, setup, daily, entry.board(mode, played, daily) if ranked else None)


def _map(entry: Entry, request: New) -> Map:
    if request.map_text is None:
        return entry.map(entry.description.daily_map if request.daily else request.map)
    if not entry.description.map_words:
        raise RequestError(ErrorCode.BAD_REQUEST, f"{entry.description.name} takes no map files.")
    return Map(CUSTOM_MAP, CUSTOM_MAP, "", request.map_text)


def _daily_seed(secret: str, game: str, day: str) -> str:
    return hmac.new(secret.encode(), f"{game} {day}".encode(), hashlib.sha256).hexdigest()[:32]


def _is_ordinary(entry: Entry, options: Options) -> bool:
    default = GameRunner.read_options(entry.game, {})
    fixed = set(default.__struct_fields__) - set(entry.description.ranked_options)
    return all(getattr(options, name) == getattr(default, name) for name in fixed)
