"""Whatever a game raises or returns, clients get only the protocol and other worlds play on."""

import asyncio
import logging
import math
import tempfile
from collections import Counter, OrderedDict
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TypedDict

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.rig import Rig
from tests.support.sweeps import sized
from tests.support.toy_games import Abacus, Tally, variant
from tickhold_protocol import ErrorCode, FrameError, RequestError, apply, encode, replies, views
from tickhold_protocol.values import normalise
from tickhold_server.games import BadMap, IllegalAction, Legend, Mode, Offer, Result
from tickhold_server.games.checks import ContractError, checked_diff
from tickhold_server.store import StorageError, progress
from tickhold_server.worlds import persistence
from tickhold_server.worlds.catalogue import Entry

METHODS = [
    *("start", "restore", "snapshot", "act", "actions", "tick", "waiting"),
    *("view", "summary", "result", "abandon"),
]
LOOP = []
LOOP.append(LOOP)
exceptions = st.sampled_from(
    [
        *(RuntimeError("a bug"), SystemExit(1), KeyboardInterrupt(), GeneratorExit()),
        *(StopIteration(), asyncio.CancelledError(), MemoryError(), RecursionError()),
        *(IllegalAction("No."), IllegalAction("\ud800"), BadMap("\ud800"), ValueError("\x1b[2J")),
        *(RequestError(ErrorCode.FULL, "Forged.", x=b""), StorageError("forged")),
    ]
)
odd_scalars = st.sampled_from(
    [
        *(None, True, 0, -1, 1.5, "", "\0", "\ud800", "é", b"bytes", 2**53, 2**63, -(2**70)),
        *(math.nan, math.inf, object(), {1}, datetime(2030, 1, 1, tzinfo=UTC), LOOP),
    ]
)
keys = st.sampled_from(["tick", "status", "clock", "result", "kind", "new", 7, None, "\ud800"])
odd_values = st.recursive(
    odd_scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=3,
)
edits = st.tuples(st.sampled_from(["set", "add", "remove"]), keys, odd_values)
paths = st.lists(st.integers(0, 5), max_size=3)


def spoiled(value, path, edit):
    """A copy with one part edited. `path` picks the part by position."""
    if isinstance(value, msgspec.Struct) and path:
        name = value.__struct_fields__[path[0] % len(value.__struct_fields__)]
        return msgspec.structs.replace(
            value, **{name: spoiled(getattr(value, name), path[1:], edit)}
        )
    if isinstance(value, list) and value and path:
        return [spoiled(value[0], path[1:], edit), *value[1:]]
    if isinstance(value, dict) and value and path:
        key = list(value)[path[0] % len(value)]
        return value | {key: spoiled(value[key], path[1:], edit)}
    how, key, new = edit
    if how == "set" or not isinstance(value, dict):
        return new
    return value | {key: new} if how == "add" else dict(list(value.items())[1:])


def misbehaving(method, good_calls, fault):
    """Tally, of which one method raises `fault` or has its value spoiled by it after some calls."""
    calls = Counter()

    def faulty(self, *arguments):
        value = getattr(super(game, self), method)(*arguments)
        calls[method] += 1
        if calls[method] <= good_calls:
            return value
        if isinstance(fault, BaseException):
            raise fault
        return spoiled(value, *fault)

    game = variant(Tally, {method: classmethod(faulty) if method in METHODS[:2] else faulty})
    return game


def assert_protocol_only(client, messages):
    for message in messages:
        normalise(message)
        assert message.get("code") in (None, *set(ErrorCode) - {"full"})
        if "actions" in message:
            msgspec.convert(message, replies.ActionsOk)
        if "runs" in message:
            msgspec.convert(message, replies.RunsOk)
    if client.snapshot:
        msgspec.convert(client.view, views.View)
        assert normalise(client.view) == client.view


@contextmanager
def logged_errors():
    """The server's errors, kept from pytest, which cannot report text that holds a surrogate."""
    log, handler = logging.getLogger("tickhold_server"), BufferingHandler(capacity=10**6)
    handler.setLevel(logging.ERROR)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(log, "handlers", [handler])
        patch.setattr(log, "propagate", False)
        yield handler.buffer


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=sized(20, 40))
@given(good_calls=st.integers(0, 4), fault=exceptions | st.tuples(paths, edits))
def test_no_method_can_misbehave_so_as_to_harm_others(method, good_calls, fault):
    with tempfile.TemporaryDirectory() as folder, logged_errors() as logged:
        games = {"faulty": misbehaving(method, good_calls, fault), "tally": Tally}
        rig = Rig(Path(folder, "store.db"), games)
        victim, spectator, bystander = rig.player(), rig.connect(), rig.player("tally")
        run = victim.ask("new", game="faulty").get("run", "none")
        spectator.ask("watch", run=run)
        add, win = {"action": {"do": "add", "amount": 1}}, {"action": {"do": "win"}}
        script = [
            *(("act", add), ("actions", {}), ("save", {}), ("sync", {}), ("act", add)),
            *(("leave", {}), ("resume", {"run": run}), ("step", {"ticks": 2}), ("abandon", {})),
            *(("new", {"game": "faulty"}), ("act", win), ("replay", {"run": run})),
            *(("step", {"ticks": 99}), ("runs", {})),
        ]
        for kind, fields in script:
            # Sent together, so that the two worlds share a commit.
            bystander.send("act", **add)
            victim.send(kind, **fields)
            rig.run(0.25)
            assert bystander.reply()["t"] == "ok"
            messages = victim.arrived()
            assert sum(message["t"] in ("ok", "error") for message in messages) == 1
            assert_protocol_only(victim, messages)
            assert_protocol_only(spectator, spectator.arrived())
        for client in (victim, bystander):
            client.close()
        assert rig.host.worlds == {}
        assert rig.services.saver.failures == 0
        assert rig.database.rows("SELECT acts FROM runs WHERE game = 'tally'") == [(len(script),)]
        rig.database.close()
    # Each fault was caught at the game, and none by a later safety net.
    assert {type(record.exc_info[1]) for record in logged} <= {ContractError}


GOOD_VIEW = {
    "tick": 1,
    "map": {"left": 0, "top": 0, "width": 1, "height": 1, "rows": {"0": "."}},
    "entities": {"player": {"kind": "you", "x": 0, "y": 0, "next": [0, 1], "hp": 1.5}},
    "items": {"1": {"kind": "key", "slot": "bag", "order": 0}},
    "stats": {"hp": 1, "phase": "day"},
    "goal": {"0": {"text": "Add", "met": False}},
}


class Goal(TypedDict):
    """Its optional keys are not checked."""

    text: str
    met: bool


GoodView = TypedDict("GoodView", views.View.__annotations__ | {"goal": dict[str, Goal]})


def is_a_good_view(view):
    """Judged whole, as a client would get it, and with none of the server's short cuts."""
    try:
        sent = msgspec.msgpack.decode(encode(view))
        msgspec.convert(normalise(sent) | {"status": "playing"}, GoodView)
    except (FrameError, msgspec.MsgspecError, TypeError, ValueError, OverflowError, RecursionError):
        return False
    return apply({}, sent) == sent and not view.keys() & {"status", "clock", "result"}


@settings(max_examples=sized(400, 1000))
@given(path=st.lists(st.integers(0, 5), min_size=1, max_size=4), edit=edits)
def test_checking_only_what_changed_gives_the_same_answer_as_checking_it_all(path, edit):
    view = spoiled(GOOD_VIEW, path, edit)
    for previous in (GOOD_VIEW, {}):
        if is_a_good_view(view):
            assert apply(previous, checked_diff(previous, view)) == view
        else:
            with pytest.raises(ContractError):
                checked_diff(previous, view)


def test_each_changed_stat_is_checked_alone(monkeypatch):
    old, new = ({f"stat {n}": n + part for n in range(3)} for part in (0.25, 0.5))
    checked = []
    monkeypatch.setattr(msgspec, "convert", lambda value, shape: checked.append(value))
    checked_diff(GOOD_VIEW | {"stats": old}, GOOD_VIEW | {"stats": new})
    assert checked == [0.5, 1.5, 2.5]


def after_a_move(method, change):
    """Abacus, of which `change` alters what one method returns once something has been added."""

    def changed(self, *arguments):
        value = getattr(Abacus, method)(self, *arguments)
        return change(value) if self.state["total"] else value

    return {"abacus": variant(Abacus, {method: changed})}


@pytest.mark.parametrize(
    ("method", "change", "message"),
    [
        ("view", lambda view: None, "view(): It must be a dict, not NoneType."),
        ("view", lambda view: view | {"status": "won"}, "status: Only the host sets this key."),
        ("view", lambda view: view | {"hint": None}, "view() > hint: A view may not hold None."),
        ("view", lambda view: view | {"tick": "1"}, "view() > tick: Expected `int`, got `str`."),
        ("view", lambda view: view | {"stats": {"a": math.nan}}, "stats > a: A float is not fin"),
        ("view", lambda view: view | {"stats": {"a": [1]}}, "stats > a: Expected `bool | int"),
        ("view", lambda view: view | {"entities": {"player": {"x": 0}}}, "player: Object missing"),
        ("view", lambda view: view | {"map": {}}, "map: Object missing required field `left`."),
        ("view", lambda view: view | {"hint": "x" * 2**24}, "larger than `push_bytes`."),
        (
            "act",
            lambda events: [{"kind": "a"}],
            "events > 0: Object missing required field `text`.",
        ),
        (
            "act",
            lambda events: [events[0] | {"data": b""}],
            "act() > events > 0: A message may not",
        ),
        ("act", lambda events: 1 / 0, "act(): It raised ZeroDivisionError: division by zero."),
        ("summary", lambda text: "\ud800", "summary(): 'utf-8' codec can't encode"),
        (
            "result",
            lambda result: Result(True, 1.5, "Over."),
            "result() > score: Expected `int`, got `f",
        ),
    ],
)
def test_the_log_names_the_rule_and_the_place(rig, caplog, method, change, message):
    rig.restart(after_a_move(method, change))
    client = rig.player("abacus")
    assert client.refused("act", action={"do": "add", "amount": 1}) == "internal"
    assert [push["t"] for push in client.pushes] == ["snapshot", "detached"]
    assert message in caplog.records[-1].getMessage()
    caplog.clear()


@pytest.mark.parametrize("field", ["confirm", "warning"])
def test_an_offers_question_is_checked_too(rig, caplog, field):
    rig.restart(after_a_move("actions", lambda _: [Offer({"do": "win"}, "", **{field: "\ud800"})]))
    client = rig.player("abacus")
    client.act("add", amount=1)
    assert client.refused("actions") == "internal"
    assert "failed. actions()" in caplog.records[-1].getMessage()
    caplog.clear()


def test_values_that_the_wire_can_carry_are_no_fault(rig):
    kinds = StrEnum("Kinds", ["you"])
    extras = {"entities": {"player": {"kind": kinds.you, "x": 0, "y": 0, "at": (1, 2)}}, "é": "é"}
    rig.restart(after_a_move("view", lambda view: view | extras))
    client = rig.player("abacus")
    client.act("add", amount=1)
    assert client.view["entities"]["player"] == {"kind": "you", "x": 0, "y": 0, "at": [1, 2]}


@pytest.mark.parametrize(
    "stats", [lambda total: Counter({f"at {total}": 1}), lambda total: {"half": total / 2}]
)
def test_what_is_accepted_in_play_is_shown_right_and_opens_again_at_the_same_seq(rig, stats):
    def view(self):
        total = self.state["total"]
        player = {"kind": "you", "x": total / 1, "y": 0, "at": (total, 0)}
        goal = {"0": {"text": "Add", "met": False, "op": "xor" if total else "or"}}
        parts = {"entities": {"player": player}, "stats": stats(total), "goal": goal}
        return OrderedDict(Abacus.view(self) | parts)

    rig.restart({"abacus": variant(Abacus, {"view": view})})
    client = rig.player("abacus")
    client.act("add", amount=3)
    played = client.view
    assert played["stats"] == stats(3)
    client.ok("leave")
    client.ok("resume", run=client.run)
    assert (client.view, client.mirror.seq) == (played, 1)


def test_a_whole_float_is_a_score(rig):
    rig.restart(after_a_move("result", lambda result: Result(True, 10 / 2, "Over.")))
    client = rig.player("abacus")
    client.act("add", amount=1)
    assert client.ok("scores", game="abacus")["scores"][0]["score"] == 5


def test_a_huge_summary_does_not_swell_other_peoples_lists(rig):
    rig.restart(after_a_move("summary", lambda text: "x" * 2**24))
    rig.player("abacus").act("add", amount=1)
    assert rig.connect().ok("live")["runs"][0]["summary"] == "x" * 1000


def test_a_snapshot_that_could_not_be_read_again_does_not_replace_the_save(rig, caplog):
    rig.restart(after_a_move("snapshot", lambda snapshot: snapshot | {1: 2}))
    client = rig.player("abacus")
    client.act("add", amount=5)
    client.ok("save")
    assert client.pushes[-1]["reason"] == "failed"
    assert "snapshot(): It must survive msgpack" in caplog.text
    caplog.clear()
    rig.restart()
    back = rig.again(client)
    back.ok("resume", run=client.run)
    assert back.view["stats"]["total"] == 5


def test_an_ending_that_could_not_be_stored_is_not_shown(rig, caplog):
    rig.restart(after_a_move("snapshot", lambda snapshot: None))
    client = rig.player("abacus")
    client.act("add", amount=5)
    assert client.refused("abandon") == "internal"
    assert client.view["status"] == client.ok("runs")["runs"][0]["status"] == "playing"
    caplog.clear()


@pytest.mark.parametrize(
    "fault",
    [
        {"name": None},
        {"modes": []},
        {"modes": [Mode("easy", "Easy", "Easy.", needs_win="none")]},
        {"daily_map": "moon"},
        {"daily_mode": "moon"},
        {"legend": Legend(tiles={1: {}}, kinds={})},
        {"legend": Legend(tiles={".": {"name": "Ground"}}, kinds={})},
        {"ticks_per_second": -1},
        {"rules_version": 2**63},
        {"menu_order": "first"},
    ],
)
def test_a_game_with_a_faulty_description_is_not_offered(fault):
    with pytest.raises(ContractError, match="description"):
        Entry("tally", variant(Tally, **fault))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda news: 1 / 0,
        lambda news: msgspec.structs.replace(news, summary=None),
        lambda news: msgspec.structs.replace(news, tick=2**63),
    ],
)
def test_progress_that_cannot_be_stored_fails_only_its_own_run(rig, monkeypatch, caplog, spoil):
    clients = [rig.player("abacus") for _ in range(5)]

    def gather(**fields):
        news = progress.Progress(**fields)
        return spoil(news) if news.run == clients[2].run else news

    monkeypatch.setattr(persistence, "Progress", gather)
    for client in clients:
        client.send("act", action={"do": "add", "amount": 1})
    codes = [client.reply().get("code") for client in clients]
    assert codes == [None, None, "storage", None, None]
    monkeypatch.undo()
    rig.run(0.25)
    for client in clients:
        client.act("add", amount=1)
    assert [client.view["stats"]["total"] for client in clients] == [2, 2, 1, 2, 2]
    caplog.clear()
