"""Which game a map file is for, and what is wrong with it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from tickhold_protocol.text import decode_file
from tickhold_server.games import BadMap, BadOptions, Level, Map, Setup
from tickhold_server.games.checks import ContractError
from tickhold_server.games.contract import BaseGame, MapLimits
from tickhold_server.games.drawnfile import is_drawn, is_json
from tickhold_server.games.mapfile import plain, read_document, titled_map
from tickhold_server.monitoring.logs import fault_log
from tickhold_server.worlds.levels import is_collection, read_levels, titled_file
from tickhold_server.worlds.runner import GameRunner
from tickhold_server.worlds.shared_runner import runner_for

_NO_MAP = "This is no map of any installed game."


class CheckedMap(Struct, frozen=True):
    game: str
    map: Map
    warnings: Sequence[str]
    levels: Sequence[Level] = ()


class NoMap(BadMap):
    """A text file that was never meant as a map, such as a README."""


def check_file(
    path: Path, map_id: str, games: Mapping[str, type[BaseGame]], limits: MapLimits, max_bytes: int
) -> CheckedMap:
    """Try a file on each game. If none can play it, `BadMap` has the likeliest one's complaint."""
    text = _read(path, max_bytes)
    candidate = titled_map(map_id, text)
    clues = _clues(text, games)
    complaints: list[str] = []
    for game_id in sorted(clues, key=clues.__getitem__, reverse=True):
        game, has_levels = games[game_id], True
        try:
            has_levels = bool(levels := read_levels(game, text, limits))
            warnings = _warnings(game, candidate, levels, limits)
            return CheckedMap(game_id, titled_file(candidate, levels), warnings, levels)
        except (BadMap, BadOptions, ContractError) as error:
            if isinstance(error, ContractError):
                fault_log.debug("The game %s failed on %s", game_id, path, exc_info=error)
            complaint = f"A {game.description.name} map that cannot be played. {error}"
            if has_levels:
                raise BadMap(complaint) from error
            # Only a game with levels reads more than JSON, so a broken drawing is its own.
            if game.description.levels if is_drawn(text) else clues[game_id]:
                complaints.append(complaint)
    if path.suffix.lower() == ".txt" and not is_drawn(text) and not is_json(text):
        raise NoMap(_NO_MAP)
    if not complaints and (path.suffix.lower() == ".json" or is_json(text)):
        read_document(text)
    raise BadMap(complaints[0] if complaints else _NO_MAP)


def _warnings(
    game: type[BaseGame], file: Map, levels: Sequence[Level], limits: MapLimits
) -> list[str]:
    """A collection is playable if any level is, and its warnings are the faults of the others."""
    if is_collection(levels):
        faults = [f"level {n}: {each.fault}" for n, each in enumerate(levels, 1) if each.fault]
        if len(faults) == len(levels):
            raise BadMap(f"All its {len(levels):,} levels are broken, such as {faults[0]}")
        return faults
    mode, options = game.description.modes[0], GameRunner.read_options(game, {})
    seats = mode.seats[0] if mode.seats else 1
    setup = Setup(seed="check", mode=mode.id, map=file, options=options, limits=limits, seats=seats)
    return runner_for(game, seats).start(game, setup).warnings()


def _read(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            # The widest encoding takes four bytes where the wire takes one.
            text = decode_file(file.read(4 * max_bytes + 8))
    except OSError as error:
        raise BadMap(f"Cannot read it: {error.strerror}.") from error
    if len(text.encode()) > max_bytes:
        raise BadMap(f"The file is over the limit of {max_bytes:,} bytes.")
    return text


def _clues(text: str, games: Mapping[str, type[BaseGame]]) -> dict[str, int]:
    """For each game that takes files, how many of its typical words the text has."""
    words = {plain(word) for word in re.findall(r"[\w-]+", text)}
    return {
        game_id: sum(plain(word) in words for word in game.description.map_words)
        for game_id, game in games.items()
        if game.description.map_words
    }
