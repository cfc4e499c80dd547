"""The choices of a `new` request, checked against a game's description."""

import secrets

from tickhold_protocol import ErrorCode, RequestError
from tickhold_protocol.requests import New
from tickhold_protocol.text import printable
from tickhold_server.games import Map, Mode, Setup
from tickhold_server.games.contract import MapLimits
from tickhold_server.games.mapfile import MAP_NAME_LENGTH
from tickhold_server.worlds.catalogue import CUSTOM_MAP, Entry
from tickhold_server.worlds.runner import GameRunner


def read_setup(entry: Entry, request: New, limits: MapLimits, seats: int) -> Setup:
    mode_id = entry.description.daily_mode if request.daily else request.mode
    mode = entry.mode(mode_id, shared=seats > 1)
    _check_seats(mode, seats)
    options = GameRunner.read_options(entry.game, request.options or {})
    seed = secrets.token_hex(16) if request.seed is None else request.seed
    played = _map(entry, request)
    return Setup(seed=seed, mode=mode.id, map=played, options=options, limits=limits, seats=seats)


def _check_seats(mode: Mode, seats: int) -> None:
    fewest, most = mode.seats or (1, 1)
    if not fewest <= seats <= most:
        players = f"{fewest} to {most} players" if fewest < most else f"{most} players"
        needs = f"{players}, in a room of the kind `shared`" if mode.seats else "one player"
        raise RequestError(ErrorCode.BAD_REQUEST, f"{mode.name} mode is for {needs}.")


def _map(entry: Entry, request: New) -> Map:
    if request.map_text is None:
        return entry.map(entry.description.daily_map if request.daily else request.map)
    if not entry.description.map_words:
        raise RequestError(ErrorCode.BAD_REQUEST, f"{entry.description.name} takes no map files.")
    name = printable((request.map_name or "").strip(), MAP_NAME_LENGTH) or "Untitled map"
    return Map(CUSTOM_MAP, name, "", request.map_text)
