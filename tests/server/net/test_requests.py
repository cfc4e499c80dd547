"""What holds for every request: one reply, in order, and no change after an error."""

import pytest

from tickhold_protocol import encode, frame
from tickhold_protocol.requests import REQUESTS
from tickhold_server.net.handlers import HANDLERS


def test_every_request_has_a_handler():
    assert HANDLERS.keys() == set(REQUESTS.values())


def test_hello_comes_first_and_names_a_protocol_that_we_speak(rig):
    client = rig.connect(hello=False)
    assert client.refused("ping") == "bad_request"
    assert client.refused("hello", protocol=2) == "unsupported_protocol"
    limits = client.ok("hello", protocol=1.0, unheard_of=True)["limits"]
    assert limits == {"request_bytes": 2**20, "push_bytes": 2**24, "idle_seconds": 90}


@pytest.mark.parametrize(
    ("kind", "fields", "code"),
    [
        ("dance", {}, "bad_request"),
        ("new", {}, "bad_request"),
        ("new", {"game": 1}, "bad_request"),
        ("new", {"game": "chess"}, "not_found"),
        ("new", {"game": "tally", "mode": "x"}, "not_found"),
        ("new", {"game": "tally", "map": "../../etc/passwd"}, "not_found"),
        ("new", {"game": "tally", "map": "hill", "map_text": "x"}, "bad_request"),
        ("new", {"game": "tally", "map_text": "broken"}, "bad_map"),
        ("new", {"game": "abacus", "map_text": "x"}, "bad_request"),
        ("new", {"game": "tally", "seed": 7}, "bad_request"),
        ("new", {"game": "tally", "options": {"hut": "x"}}, "bad_request"),
        ("new", {"game": "tally", "mode": "hard"}, "locked"),
        ("new", {"game": "tally", "daily": True, "seed": "7"}, "bad_request"),
        ("act", {"action": {}}, "bad_request"),
        ("act", {"action": {"do": "fly"}}, "bad_request"),
        ("act", {"action": {"do": "add", "amount": True}}, "bad_request"),
        ("act", {"action": {"do": "add", "amount": 1.5}}, "bad_request"),
        ("act", {"action": {"do": "add", "amount": 0}}, "illegal_action"),
        ("act", {"action": {"do": "win"}, "n": 2}, "stale"),
        ("act", {"action": {"do": "win"}, "run": "another"}, "stale"),
        ("abandon", {"run": "another"}, "stale"),
        ("clock", {"speed": 3}, "bad_request"),
        ("clock", {"speed": True}, "bad_request"),
        ("step", {"ticks": 0}, "bad_request"),
        ("step", {"ticks": 1001}, "bad_request"),
        ("resume", {"run": "abc"}, "not_found"),
        ("delete", {"run": "\0"}, "not_found"),
        ("watch", {"run": "abc"}, "not_found"),
        ("replay", {"run": "abc"}, "not_found"),
        ("privacy", {"run": "abc", "private": True}, "not_found"),
        ("runs", {"before": "yesterday"}, "bad_request"),
        ("scores", {"game": "tally", "daily": "today"}, "bad_request"),
        ("scores", {"game": "tally", "map": "moon"}, "not_found"),
        ("login", {}, "bad_request"),
        ("login", {"token": "guess"}, "unauthorized"),
        ("register", {"name": "two words"}, "bad_request"),
    ],
)
def test_a_wrong_request_gets_its_error_and_changes_nothing(rig, kind, fields, code):
    client = rig.player("tally", paused=True)
    before, runs = client.snapshot, client.ok("runs")["runs"]
    error = client.ask(kind, **fields)
    assert error["code"] == code
    assert error["message"].endswith(".")
    client.ok("sync")
    assert client.pushes == [before, before]
    assert client.ok("runs")["runs"] == runs


@pytest.mark.parametrize("kind", ["actions", "clock", "sync", "save", "leave", "abandon"])
def test_some_requests_need_a_run(rig, kind):
    assert rig.player().refused(kind) == "not_attached"


def test_some_requests_need_an_account(rig):
    client = rig.connect()
    assert client.refused("runs") == "unauthorized"
    assert client.refused("new", game="tally") == "unauthorized"
    assert [game["id"] for game in client.ok("games")["games"]] == ["tally", "abacus"]
    assert client.ok("live")["runs"] == client.ok("scores", game="tally")["scores"] == []


def test_a_games_options_are_a_flat_schema_without_programmers_notes(rig):
    schema = rig.connect().ok("games")["games"][0]["options"]
    assert list(schema["properties"]) == ["hat", "head_start"]
    assert not schema.keys() & {"$ref", "title", "description"}


def test_nil_is_absent_and_a_whole_float_is_an_integer(rig):
    client = rig.player("tally", mode=None, paused=True, options={"hat": None})
    client.ok("act", action={"do": "add", "amount": 2.0}, n=1.0, run=None)
    assert client.view["stats"]["total"] == 2


def test_a_whole_conversation_can_be_pipelined(rig):
    client = rig.connect(hello=False)
    requests = [
        {"t": "hello", "protocol": 1},
        {"t": "register", "name": "ada", "padding": "x" * 5000},
        {"t": "new", "game": "abacus"},
        {"t": "act", "action": {"do": "add", "amount": 3}},
        {"t": "act", "action": {"do": "win"}},
        {"t": "new", "game": "abacus", "mode": "hard"},
        {"t": "leave"},
        {"t": "runs"},
    ]
    client.write(b"".join(frame(encode({"id": n, **each})) for n, each in enumerate(requests)))
    replies = [client.reply() for _ in requests]
    assert [(reply["t"], reply["id"]) for reply in replies] == [("ok", n) for n in range(8)]
    assert [row["status"] for row in replies[-1]["runs"]] == ["playing", "won"]


def test_patches_leave_at_once_and_only_replies_wait_for_the_disk(rig):
    client = rig.player("abacus")
    rig.disk.held = True
    ids = [client.send("act", action={"do": "add", "amount": n}) for n in (1, 0, 2)]
    ids.append(client.send("ping"))
    rig.run(1)
    assert client.kinds_arrived() == ["patch", "patch"]
    rig.disk.held = False
    replies = [client.reply() for _ in ids]
    assert [reply["id"] for reply in replies] == ids
    assert [reply["t"] for reply in replies] == ["ok", "error", "ok", "ok"]


def test_resending_an_action_is_safe(rig):
    client = rig.player("abacus")
    client.ok("act", action={"do": "win"}, n=1)
    error = client.ask("act", action={"do": "win"}, n=1)
    assert (error["code"], error["acts"]) == ("stale", 1)


def test_a_bad_frame_ends_the_conversation_after_the_replies_before_it(rig):
    client = rig.player("abacus")
    client.send("act", action={"do": "add", "amount": 1})
    client.write(frame(encode({"t": "ping"})))
    rig.run(0.25)
    assert client.kinds_arrived() == ["patch", "ok", "bye"]
    assert client.pushes[-1]["code"] == "bad_frame"


def test_a_new_handler_gets_an_ok_that_means_stored(rig, monkeypatch):
    def careless(session, request):
        simulation, seat = session.playing()
        simulation.act(seat, {"do": "add", "amount": 1}, None)
        return {}

    monkeypatch.setitem(HANDLERS, REQUESTS["ping"], careless)
    client = rig.player("abacus")
    rig.disk.held = True
    client.send("ping")
    rig.run(1)
    assert client.kinds_arrived() == ["patch"]
    rig.disk.held = False
    assert client.reply()["t"] == "ok"
    assert rig.database.rows("SELECT acts FROM runs") == [(1,)]


@pytest.mark.parametrize("kind", ["ping", "actions", "sync"])
def test_a_request_that_changes_nothing_does_not_wait_for_ticks_to_be_stored(rig, kind):
    client = rig.player("tally")
    rig.disk.held = True
    rig.run(1)
    client.ok(kind)
