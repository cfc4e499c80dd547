"""A client of any release says the same to this server, and is answered in the same way."""

from contextlib import ExitStack

import pytest

from tests.releases.kept import RELEASES, losses, unpacked
from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_protocol import encode, frame

# The server chooses these, and the client sends them back.
CHOSEN = ("run", "token", "room")
# Words for people, what differs from server to server, and lists that may grow.
FREE = {
    *("message", "text", "label", "summary", "about", "name", "map_name"),
    *("server", "instance", "web", "saved_at", "at", "board"),
    *("features", "games", "legend", "events", "boards"),
    *CHOSEN,
}
# Offered beside those that a release knew, which must all still be there, in their order.
ADDED_ACTIONS = {"0.1.0": ["obvious"]}


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_conversation_replays(release, tmp_path):
    conversation = unpacked(release, "conversation.json")
    known = {message["t"] for _, sender, message in conversation if sender == "server"}
    renamed = {}
    with ServerProcess(tmp_path) as server, ExitStack() as stack:
        wires = [stack.enter_context(Wire(server, hello=False)) for _ in range(2)]
        for connection, sender, old in conversation:
            if sender == "client":
                chosen = {key: renamed[old[key]] for key in (*CHOSEN, "again") if key in old}
                wires[connection].write(frame(encode(old | chosen)))
                continue
            new = wires[connection].until(*known)
            if "actions" in new:
                added = ADDED_ACTIONS.get(release.name, ())
                new["actions"] = [row for row in new["actions"] if row["action"]["do"] not in added]
            assert losses(old, new, only_the_type_of=FREE) == [], old["t"]
            renamed |= {old[key]: new[key] for key in CHOSEN if key in old}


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
