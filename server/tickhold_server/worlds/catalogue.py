"""The games and maps that this server offers."""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec

from tickhold_protocol import ErrorCode, RequestError, encode
from tickhold_protocol.text import printable
from tickhold_server.games import Level, Map, Mode
from tickhold_server.games.checks import check_description, check_value
from tickhold_server.games.contract import BaseGame
from tickhold_server.games.registry import game_entry_points
from tickhold_server.store.runs import Run
from tickhold_server.store.scores import Leaderboard
from tickhold_server.worlds.mapcheck import CheckedMap

log = logging.getLogger(__name__)

_T = TypeVar("_T")

# The id of every map that a player brings.
CUSTOM_MAP = "custom"


class Entry:
    """One game, with the maps that this server has for it."""

    def __init__(self, game_id: str, game: type[BaseGame]) -> None:
        check_description(game)
        self.id = game_id
        self.game = game
        self.description = game.description
        self.modes = {mode.id: mode for mode in game.description.modes}
        self.maps = self.own_maps()
        # By the id of the map whose file holds them.
        self.levels: dict[str, Sequence[Level]] = {}
        self.legend = msgspec.Raw(encode(game.description.legend))
        self.options_schema = _flat_schema(game.description.options)
        check_value(self.options_schema, "description", "options")

    def own_maps(self) -> dict[str, Map]:
        return {each.id: each for each in self.description.maps}

    def modes_of_kind(self, *, shared: bool) -> list[Mode]:
        return [mode for mode in self.modes.values() if bool(mode.seats) == shared]

    def mode(self, mode_id: str | None, *, shared: bool = False) -> Mode:
        """The default is the first of that kind, if there is one."""
        if mode_id is None and (of_kind := self.modes_of_kind(shared=shared)):
            return of_kind[0]
        return _look_up(self.modes, mode_id, f"{self.description.name} has no mode")

    def map(self, map_id: str | None) -> Map:
        return _look_up(self.maps, map_id, f"{self.description.name} has no map")

    def board(self, mode: Mode, played: Map, day: str | None) -> Leaderboard:
        # A file that was only saved another way is the same map.
        digest = hashlib.sha256("".join((played.text or "").split()).encode()).hexdigest()
        return Leaderboard(
            self.id, mode.id, played.id, day or "", digest, self.description.rules_version
        )


class Catalogue:
    def __init__(self, games: Mapping[str, type[BaseGame]]) -> None:
        self.games = games
        self.entries = {game_id: Entry(game_id, game) for game_id, game in games.items()}

    def entry(self, game_id: str) -> Entry:
        return _look_up(self.entries, game_id, "This server has no game")

    def legends(self) -> dict[str, msgspec.Raw]:
        return {game_id: entry.legend for game_id, entry in self.entries.items()}

    def rules_have_changed(self, run: Run) -> bool:
        """Whether an unfinished run would go on under other rules than it began with."""
        entry = self.entries.get(run.game)
        version = entry.description.rules_version if entry else run.rules_version
        return run.status == "playing" and version != run.rules_version

    def offer_maps(self, files: Iterable[CheckedMap]) -> None:
        """Offer these beside the games' own maps, in place of any that were offered before."""
        offered = {game_id: entry.own_maps() for game_id, entry in self.entries.items()}
        levels: dict[str, dict[str, Sequence[Level]]] = {game_id: {} for game_id in offered}
        for file in files:
            maps, map_id = offered[file.game], file.map.id
            while map_id in maps or map_id == CUSTOM_MAP:
                map_id += "+"
            maps[map_id] = msgspec.structs.replace(file.map, id=map_id)
            levels[file.game][map_id] = file.levels
        for game_id, maps in offered.items():
            self.entries[game_id].maps = maps
            self.entries[game_id].levels = levels[game_id]


def installed_games() -> dict[str, type[BaseGame]]:
    """A game that cannot be imported is left out, so that it does not take the others with it."""
    games = {}
    for point in game_entry_points():
        try:
            game = point.load()
            Entry(point.name, game)
        except (Exception, SystemExit):
            log.exception("Could not load the game %s", point.name)
        else:
            games[point.name] = game
    return dict(sorted(games.items(), key=lambda each: each[1].description.menu_order))


def _look_up(choices: Mapping[str, _T], key: str | None, complaint: str) -> _T:
    """The choice called `key`, or the first."""
    if key is None:
        return next(iter(choices.values()))
    if key not in choices:
        raise RequestError(ErrorCode.NOT_FOUND, f"{complaint} `{printable(key, 60)}`.")
    return choices[key]


def _flat_schema(options: type) -> dict[str, Any]:
    """A JSON Schema with `properties` at the top, where a small client looks for them."""
    schema = msgspec.json.schema(options)
    definitions = schema["$defs"]
    top: dict[str, Any] = definitions.pop(schema["$ref"].rpartition("/")[2])
    # These two come from the class, and speak to programmers.
    top = {key: value for key, value in top.items() if key not in ("title", "description")}
    return top | {"$defs": definitions} if definitions else top
