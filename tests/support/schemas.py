"""The JSON Schemas in protocol/schemas, as generated from the types, and checks against them."""

from functools import cache

import msgspec
from jsonschema import Draft202012Validator

from tickhold_protocol.pushes import PUSHES
from tickhold_protocol.replies import REPLIES, Error, Event
from tickhold_protocol.requests import REQUESTS
from tickhold_protocol.views import Entity, Item, Look, View
from tickhold_server.games.registry import game_entry_points

# Each game adds keys of its own to these.
OPEN_TYPES = {kind.__name__ for kind in (View, Entity, Item, Look, Event)}


def bundled_games():
    points = game_entry_points()
    return {each.name: each.load() for each in points if each.module.startswith("tickhold_server")}


def _schema(title, types):
    """Fits any of the types. `#/$defs/NAME` fits the one with that name on the wire."""
    references, definitions = msgspec.json.schema_components(types.values())
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Tickhold protocol 1: {title}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in types],
        "$defs": dict(zip(types, references, strict=True)) | definitions,
    }


@cache
def schemas():
    """File name, without `.json` -> schema."""
    found = {
        "requests": _schema("requests", REQUESTS),
        "replies": _schema("replies, by their request", REPLIES | {"error": Error}),
        "pushes": _schema("pushes", PUSHES),
    }
    for name, game in bundled_games().items():
        actions = {kind.__struct_config__.tag: kind for kind in game.description.actions}
        found[f"actions-{name}"] = _schema(f"actions of {game.description.name}", actions)
    return found


@cache
def _validator(file, name):
    # The published schemas allow unknown fields. Here one means that the types have missed it.
    definitions = {
        key: schema | {"additionalProperties": False}
        if "properties" in schema and key not in OPEN_TYPES
        else schema
        for key, schema in schemas()[file]["$defs"].items()
    }
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": definitions})


def check(file, name, message):
    _validator(file, name).validate(message)


def check_conversation(conversation):
    """Validate `(sender, message)` pairs, and return the `(file, name)` of each schema used."""
    asked, used = {}, set()
    for sender, message in conversation:
        if sender == "client":
            asked[message["id"]] = message["t"]
            which = "requests", message["t"]
        elif message["t"] in ("ok", "error"):
            which = "replies", asked[message["id"]] if message["t"] == "ok" else "error"
        else:
            which = "pushes", message["t"]
        check(*which, message)
        used.add(which)
    return used
