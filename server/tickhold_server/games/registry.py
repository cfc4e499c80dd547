"""The installed games, and the checks that stand between wire data and a game."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import msgspec
from msgspec.structs import asdict

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.text import printable
from tickhold_server.games.contract import Action, BaseGame, Offer, Options

ENTRY_POINT_GROUP = "tickhold.games"


def game_entry_points() -> list[EntryPoint]:
    """Each game's entry point, whose name is the game's id."""
    found = {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}
    return [found[name] for name in sorted(found)]


def game_entry_point(game_id: str) -> EntryPoint:
    points = {point.name: point for point in game_entry_points()}
    if game_id not in points:
        message = f"No game `{printable(game_id, 60)}` is installed, only {', '.join(points)}."
        raise RequestError(ErrorCode.NOT_FOUND, message)
    return points[game_id]


@cache
def _actions_by_name(game: type[BaseGame]) -> dict[str, type[Action]]:
    return {str(kind.__struct_config__.tag): kind for kind in game.description.actions}


def read_action(game: type[BaseGame], fields: dict[str, Any]) -> Action:
    name, known = fields.get("do"), _actions_by_name(game)
    if not isinstance(name, str) or name not in known:
        raise RequestError(
            ErrorCode.BAD_REQUEST, f"An action's `do` must be one of: {', '.join(known)}."
        )
    action: Action = _convert(fields, known[name], "action")
    return action


def read_options(game: type[BaseGame], fields: dict[str, Any]) -> Options:
    options: Options = _convert(fields, game.description.options, "options")
    return options


def offer_row(offer: Offer) -> Message:
    """As the reply to `actions` has it."""
    return {field: value for field, value in asdict(offer).items() if value is not None}


def _convert(fields: dict[str, Any], kind: Any, what: str) -> Any:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise RequestError(
            ErrorCode.BAD_REQUEST, f"Bad {what}: {printable(str(error), 200)}."
        ) from error
