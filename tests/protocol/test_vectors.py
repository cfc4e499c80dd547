"""The published files, read as another implementation would read them."""

import json

import pytest

from tests.protocol.extension_vectors import EXTENSIONS
from tests.protocol.generate import FOLDER, extension_file, files_without_a_server
from tests.support.schemas import bundled_games, check_conversation
from tests.support.server import ServerProcess
from tickhold_protocol import FrameError, FrameReader, Mirror, apply, decode
from tickhold_protocol.values import normalise


def load(name):
    return json.loads((FOLDER / "vectors" / f"{name}.json").read_text(encoding="utf-8"))


def each_case(name):
    return pytest.mark.parametrize("case", load(name), ids=lambda case: case["name"])


def test_the_files_are_current():
    files = files_without_a_server()
    stale = [name for name in files if (FOLDER / name).read_text("utf-8") != files[name] + "\n"]
    assert stale == [], "run python -m tests.protocol.generate"


@each_case("frames")
def test_frames(case):
    reader, messages, error = FrameReader(case["limit"]), [], None
    try:
        for chunk in case["chunks"]:
            reader.feed(bytes.fromhex(chunk))
            for payload in iter(reader.read, None):
                messages.append(decode(payload))
    except FrameError as refusal:
        error = refusal.code
    assert (messages, error) == (case["messages"], case.get("error"))


@each_case("merge_patches")
def test_merge_patches(case):
    assert json.dumps(apply(case["view"], case["diff"])) == json.dumps(case["result"])


@each_case("values")
def test_values(case):
    try:
        outcome = normalise(decode(bytes.fromhex(case["hex"])))
    except FrameError as refusal:
        outcome = refusal.code
    assert outcome == case.get("message", case.get("error"))


@pytest.mark.parametrize("game", bundled_games())
def test_conversations(game):
    vector = load(f"conversations/{game}")
    conversation = [(each["from"], each["message"]) for each in vector["messages"]]
    check_conversation(conversation)
    reader, mirror = FrameReader(1 << 20), Mirror()
    reader.feed(bytes.fromhex(vector["server_hex"]))
    received = [decode(payload) for payload in iter(reader.read, None)]
    assert received == [message for sender, message in conversation if sender == "server"]
    for message in received:
        if message["t"] in ("snapshot", "patch"):
            getattr(mirror, message["t"])(message)
    assert mirror.seq > 0
    assert mirror.view == vector["view"]


def test_the_extensions_conversations_are_what_the_server_says(tmp_path):
    with ServerProcess(tmp_path) as server:
        for talk in EXTENSIONS:
            vector = load(f"extensions/{talk.__name__}")
            check_conversation([(each["from"], each["message"]) for each in vector])
            assert json.loads(extension_file(server, talk)) == vector
