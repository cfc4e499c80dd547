"""docs/protocol.md misses nothing, and its conversation is real."""

import json
import re

import pytest

from tests.docs.blocks import ROOT, block
from tests.support.schemas import bundled_games, schemas
from tests.support.wire import Wire
from tickhold_protocol import ByeCode, ErrorCode, decode, encode, frame
from tickhold_protocol.errors import DetachReason
from tickhold_protocol.pushes import PUSHES
from tickhold_protocol.requests import REQUESTS

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")


def section(title):
    return re.search(rf"^(#+) {title}\n(.*?)(?=^#{{1,2}} |^\1 |\Z)", PAGE, re.M | re.S)[2]


def names(text):
    return re.findall(r"`([^`]+)`", text)


def table(heading, text=PAGE):
    """Each name in the first column of the tables with this heading -> its row's other cells."""
    rows = {}
    for body in re.findall(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)+)", text, re.M):
        for line in body.splitlines():
            first, *cells = line.strip("|").split("|")
            rows |= dict.fromkeys(names(first), cells)
    return rows


def fields(file, name):
    """As the page writes them, with `?` after the optional ones."""
    definitions = schemas()[file]["$defs"]
    schema = definitions[definitions[name]["$ref"].rpartition("/")[2]]
    own = schema["properties"].keys() - {"t", "id", "do"}
    return {field + ("" if field in schema["required"] else "?") for field in own}


def test_every_request_with_its_fields_and_its_reply():
    rows = table("Request")
    assert {name: (set(names(row[0])), set(names(row[1]))) for name, row in rows.items()} == {
        name: (fields("requests", name), fields("replies", name)) for name in REQUESTS
    }


def test_every_request_has_advice_for_when_it_is_unanswered():
    assert set(table("Unanswered", section("Reconnecting"))) == set(REQUESTS)


def test_every_feature(server):
    with Wire(server) as client:
        assert list(table("Feature")) == client.hello["features"]


def test_features_in_hello_change_only_the_list_of_games(server):
    def modes(*features):
        with Wire(server, hello=False) as client:
            client.ok("hello", protocol=1, features=list(features))
            client.register().ok("host", game="loop", kind="shared")
            games = client.ok("games")["games"]
        return {mode["id"]: "seats" in mode for game in games for mode in game["modes"]}

    assert modes() == modes("unknown", *table("Feature").keys() - {"rooms"})
    assert modes() == {mode: seats for mode, seats in modes("rooms").items() if not seats}
    assert any(modes("rooms").values())


def test_the_merge_passes_the_vectors():
    defined = {}
    exec(block("docs/protocol.md", "def merge").text, defined)
    cases = json.loads((ROOT / "protocol/vectors/merge_patches.json").read_bytes())
    assert cases
    for case in cases:
        assert defined["merge"](case["view"], case["diff"]) == case["result"], case["name"]


def test_every_push_with_its_fields():
    documented = {name: set(names(row[0])) for name, row in table("Push").items()}
    assert documented == {name: fields("pushes", name) for name in PUSHES}


@pytest.mark.parametrize(
    ("heading", "codes"),
    [("Code", ErrorCode), ("`code` of `bye`", ByeCode), ("`reason` of `detached`", DetachReason)],
)
def test_every_code(heading, codes):
    assert set(table(heading)) == set(codes)


def test_every_nested_field():
    definitions = [*schemas()["replies"]["$defs"].values(), *schemas()["pushes"]["$defs"].values()]
    needed = {field for schema in definitions for field in schema.get("properties", ())}
    assert needed - {name.rstrip("?") for name in re.findall(r"`(\w+\??)`", PAGE)} == set()


@pytest.mark.parametrize(("name", "game"), bundled_games().items())
def test_every_action_and_all_that_a_game_describes(server, name, game):
    description = game.description
    text, legend = section(description.name), description.legend
    actions = [kind.__struct_config__.tag for kind in description.actions]
    assert {action: set(names(row[0])) for action, row in table("Action", text).items()} == {
        action: fields(f"actions-{name}", action) for action in actions
    }
    with Wire(server) as client:
        client.ok("new", game=name, seed="page", practice=True, paused=True)
        client.ok("abandon")
    needed = {*client.view, *client.view["stats"], *description.options.__struct_fields__}
    needed |= {each["key"] for each in [*legend.stats, *legend.slots]}
    needed |= {key for look in legend.kinds.values() for key in look}
    assert needed - {each.rstrip("?") for each in names(text + section("The view"))} == set()
    assert set(legend.tiles) <= set(names(text))


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) >= len(part) and all(map(holds, whole, part))
    return whole == part


def test_the_first_conversation_byte_for_byte(server):
    steps = re.findall(
        r"^([<>]) (.*(?:\n +[\"{].*)*)((?:\n {4}[0-9a-f ]+$)*)",
        block("docs/protocol.md", '> {"t": "hello"').text,
        re.M,
    )
    assert len(steps) == 12
    with Wire(server, hello=False) as client:
        for sender, text, digits in steps:
            shown, data = json.loads(text.replace(", ...", "")), bytes.fromhex(digits)
            if sender == ">":
                assert decode(data[4:]) == shown
                client.write(data)
            else:
                message = client.read()
                assert holds(message, shown), message
                assert frame(encode(message)) == data or ", ..." in text
