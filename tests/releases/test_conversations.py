"""A client of any release says the same to this server, and is answered in the same way."""

from contextlib import ExitStack

import pytest

from tests.releases.conversing import WithoutProgress
from tests.releases.kept import RELEASES, losses, unpacked
from tests.releases.steady_server import SteadyServer
from tickhold_protocol import encode, frame

# The server chooses these, and the client sends them back.
CHOSEN = ("run", "token", "room")
# Words for people, and what differs from server to server or from time to time.
FREE = {
    *("message", "text", "label", "summary", "about", "name", "map_name", "map_about"),
    *("title", "description", "help", "unlock", "confirm", "warning"),
    *("server", "instance", "web", "board", "saved_at", "at", "date", "ends_in"),
    *CHOSEN,
}
# Lists that may gain rows anywhere.
GROWING = {
    *("features", "games", "modes", "maps", "ranked_options"),
    *("enum", "oneOf", "stats", "slots"),
}
# Offered beside those that a release knew, which must all still be there, in their order.
ADDED_ACTIONS = {"0.1.0": ["obvious"]}
# A client reads these to learn what the day's challenge is, and cannot send them with `daily`.
CHANGED_DAILIES = {
    "0.1.0": {
        "/games/dungeon/daily/map: 'maze' became 'boulder-puzzle'",
        "/games/sweeper/daily/mode: 'normal' became 'logic'",
        "/games/sweeper/daily/map: 'tower' became 'short'",
    }
}


def by_id(value, key=None):
    """With each growing list as a map, by its rows' ids."""
    if isinstance(value, dict):
        return {key: by_id(each, key) for key, each in value.items()}
    if isinstance(value, list) and key in GROWING:
        return {row_id(row): by_id(row) for row in value}
    return [by_id(each) for each in value] if isinstance(value, list) else value


def row_id(row):
    return row.get("id", row.get("key", row.get("const"))) if isinstance(row, dict) else row


def message_losses(old, new):
    return losses(by_id(old), by_id(new), only_the_type_of=FREE)


def chosen_values(message):
    rows = [message, *message.get("members", ())]
    return {(n, key): row[key] for n, row in enumerate(rows) for key in CHOSEN if key in row}


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_conversation_replays(release, tmp_path):
    conversation = unpacked(release, "conversation.json")
    known = {message["t"] for _, sender, message in conversation if sender == "server"}
    allowed = CHANGED_DAILIES.get(release.name, ())
    renamed = {}
    with SteadyServer(tmp_path) as server, ExitStack() as stack:
        wires = [stack.enter_context(WithoutProgress(server, hello=False)) for _ in range(2)]
        for number, (connection, sender, old) in enumerate(conversation):
            if sender == "client":
                chosen = {key: renamed[old[key]] for key in (*CHOSEN, "again") if key in old}
                wires[connection].write(frame(encode(old | chosen)))
                continue
            new = wires[connection].until(*known)
            if "actions" in new:
                added = ADDED_ACTIONS.get(release.name, ())
                new["actions"] = [row for row in new["actions"] if row["action"]["do"] not in added]
            lost = [loss for loss in message_losses(old, new) if loss not in allowed]
            assert lost == [], f"line {number}: {old!s:.200}"
            values = chosen_values(new)
            renamed |= {value: values[place] for place, value in chosen_values(old).items()}


@pytest.mark.parametrize(
    ("new", "lost"),
    [
        ({"a": [1, {"b": 2, "more": 0}], "text": "new", "more": 0}, []),
        ({"a": [1, {}], "text": "old"}, ["/a/1/b"]),
        ({"a": [True, {"b": 3}], "text": "old"}, ["/a/0", "/a/1/b"]),
        ({"a": [1], "text": 5}, ["/a", "/text"]),
    ],
)
def test_only_additions_and_new_words_are_no_loss(new, lost):
    found = losses({"a": [1, {"b": 2}], "text": "old"}, new, only_the_type_of={"text"})
    assert [loss.partition(":")[0] for loss in found] == lost


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ({"diff": {"e1": None}}, {"diff": {}}, ["/diff/e1"]),
        ({"features": ["b"]}, {"features": ["a", "b"]}, []),
        ({"features": ["a", "b"]}, {"features": ["a", "c"]}, ["/features/b"]),
        ({"games": [{"id": "b"}]}, {"games": [{"id": "a"}, {"id": "b"}]}, []),
        ({"games": [{"id": "a", "undo": True}]}, {"games": [{"id": "a"}]}, ["/games/a/undo"]),
        ({"events": [{"text": "Ow"}]}, {"events": [{"text": "Ouch"}]}, []),
        ({"events": [{"kind": "hit"}]}, {"events": [{"kind": "miss"}]}, ["/events/0/kind"]),
        ({"legend": {"stats": [{"key": "hp"}]}}, {"legend": {"stats": []}}, ["/legend/stats/hp"]),
    ],
)
def test_a_message_may_gain_rows_and_lose_nothing(old, new, lost):
    assert [loss.partition(":")[0] for loss in message_losses(old, new)] == lost
