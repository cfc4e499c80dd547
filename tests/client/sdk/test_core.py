import random

import pytest

import tickhold_client
from tests.client.sdk.model import Model
from tickhold_client import (
    BadRequest,
    IllegalAction,
    OutcomeUnknown,
    Refused,
    State,
    StorageError,
    TakenOver,
    Unauthorized,
)
from tickhold_client.sdk.errors import refusal
from tickhold_protocol import ErrorCode


def playing(**settings):
    model = Model(**settings)
    model.call("login", token="secret")
    model.call("new", game="g")
    model.settle()
    model.requests.clear()
    return model


def sent(model):
    return [request["t"] for request in model.requests]


@pytest.mark.parametrize("seed", range(5))
def test_pipelined_actions_take_effect_once_and_in_order_whenever_the_connection_is_cut(seed):
    dice, model = random.Random(seed), playing()
    wanted, accepted, refused = [], [], []
    for number in range(3000):
        match dice.choices(["act", "illegal", "other", "serve", "deliver"], [4, 1, 1, 20, 20])[0]:
            case "act":
                accepted.append(model.call("act", action={"do": f"act {number}"}))
                wanted.append(f"act {number}")
            case "illegal":
                refused.append(model.call("act", action={"do": "illegal"}))
            case "other":
                accepted.append(model.call("privacy", run=f"other {number}"))
                wanted.append(f"other {number}")
            case "serve":
                model.serve_one()
            case "deliver":
                model.deliver_one()
        if dice.random() < 0.02:
            model.drop()
            model.connect()
    model.settle()
    # A repeatable request may take effect twice, but never early.
    assert list(dict.fromkeys(model.effects)) == wanted
    assert model.acts == sum(each.startswith("act") for each in wanted)
    assert all(future.result(0)["t"] == "ok" for future in accepted)
    assert all(isinstance(future.exception(0), IllegalAction) for future in refused)


def test_actions_do_not_wait_for_each_other():
    model = playing()
    for _ in range(3):
        model.call("act", action={"do": "wait"})
    while model.serve_one():
        pass
    assert [(each["run"], each["n"]) for each in model.requests] == [("r", 1), ("r", 2), ("r", 3)]


def test_a_reconnection_logs_in_and_resumes_with_the_last_attachment():
    model = playing()
    attachment = model.core.snapshot["attachment"]
    model.reconnect()
    assert sent(model) == ["hello", "login", "resume"]
    assert (model.requests[1]["token"], model.requests[2]["attachment"]) == ("secret", attachment)
    assert model.core.state is State.CONNECTED


@pytest.mark.parametrize(("kind", "place"), [("watch", None), ("replay", 1)])
def test_a_reconnection_watches_or_replays_again(kind, place):
    model = Model()
    model.call(kind, run="r")
    model.settle()
    model.push(t="patch", seq=1, diff={})
    model.reconnect()
    assert (model.requests[-1]["t"], model.requests[-1].get("from")) == (kind, place)


def test_a_run_that_was_left_is_not_resumed():
    model = playing()
    model.call("leave")
    model.settle()
    model.reconnect()
    assert sent(model) == ["leave", "hello", "login"]


def test_what_cannot_be_repeated_fails_and_the_client_goes_on():
    model = playing()
    step, games = model.call("step", ticks=1), model.call("games")
    model.reconnect()
    assert isinstance(step.exception(0), OutcomeUnknown)
    assert games.result(0)["t"] == "ok"
    assert "step" not in sent(model)


def test_a_run_played_elsewhere_meanwhile_is_not_taken_back():
    model = playing()
    action = model.call("act", action={"do": "wait"})
    model.refusals["resume"] = "taken_over"
    model.reconnect()
    assert isinstance(action.exception(0), TakenOver)
    assert model.pushes[-1] == {"t": "detached", "run": "r", "reason": "taken_over"}
    assert (model.core.state, model.core.snapshot, model.effects) == (State.CONNECTED, None, [])


@pytest.mark.parametrize("stood", [False, True])
def test_after_a_storage_error_the_action_is_sent_again_only_if_it_was_lost(stood):
    model = playing()
    model.refusals = {"act": "storage", "resume": "storage"}
    action = model.call("act", action={"do": "wait"})
    model.acts += stood
    for _ in range(2):
        model.settle()
        assert (model.core.state, action.done()) == (State.RECONNECTING, False)
        model.connect()
    model.settle()
    assert (action.result(0)["t"], model.acts) == ("ok", 1)


def test_an_action_in_a_damaged_run_is_refused_and_not_sent_again():
    model = playing()
    model.refusals, model.damaged = {"act": "storage"}, True
    action = model.call("act", action={"do": "wait"})
    model.settle()
    assert isinstance(action.exception(0), StorageError)
    assert model.core.state is State.CONNECTED


def test_a_damaged_save_is_not_asked_for_again():
    model = playing()
    model.refusals, model.damaged = {"resume": "storage"}, True
    model.reconnect()
    assert (model.core.state, model.pushes[-1]["reason"]) == (State.CONNECTED, "lost")


def test_without_reconnecting_a_storage_error_is_raised_and_counting_recovers():
    model = playing(reconnect_seconds=0)
    model.refusals["act"] = "storage"
    model.acts += 1
    first, second = (model.call("act", action={"do": name}) for name in "ab")
    model.settle()
    third = model.call("act", action={"do": "c"})
    model.settle()
    assert isinstance(first.exception(0), StorageError)
    assert (second.exception(0), third.exception(0), model.effects) == (None, None, ["b", "c"])


def test_a_token_goes_to_no_other_server():
    model = playing()
    model.instance = "another"
    model.reconnect()
    assert (model.core.state, sent(model)) == (State.CLOSED, ["hello"])


def test_a_revoked_token_closes_the_client():
    model = playing()
    model.refusals["login"] = "unauthorized"
    model.reconnect()
    assert isinstance(model.call("ping").exception(0), Unauthorized)


@pytest.mark.parametrize(
    ("code", "state"),
    [("shutdown", "reconnecting"), ("later", "reconnecting"), ("revoked", "closed")],
)
def test_bye(code, state):
    model = playing()
    model.push(t="bye", code=code, message="Go.")
    assert (model.core.state, model.core.error.code, str(model.core.error)) == (state, code, "Go.")


def test_a_quiet_client_pings_and_notices_a_silent_server():
    model = playing()
    model.core.wake(2.9)
    assert not model.serve_one()
    model.core.wake(model.core.channel.deadline)
    assert model.serve_one()
    assert sent(model) == ["ping"]
    while model.core.channel:
        model.core.wake(now := model.core.channel.deadline)
    assert (model.core.state, now) == (State.RECONNECTING, 13)


def test_pauses_grow_to_a_limit_and_patience_runs_out():
    model = playing(reconnect_seconds=60)
    model.drop()
    assert [model.core.back_off() for _ in range(7)] == [0.1, 0.2, 0.4, 0.8, 1.6, 3, 3]
    model.connect()
    model.settle()
    assert model.core.back_off() == 0.1
    for model.now, state in [(100, "reconnecting"), (159, "reconnecting"), (160, "closed")]:
        model.drop()
        assert model.core.state == state


def test_a_request_over_the_limit_fails_without_costing_the_connection():
    model = playing()
    error = model.call("new", game="g", map_text="x" * 1000).exception(0)
    assert isinstance(error, BadRequest)
    assert not model.serve_one()


@pytest.mark.parametrize(
    "data", [b"HTTP/1.1 400", b"\0\0\0\x01\x01", b"\0\0\0\x09\x81\xa1t\xa5patch"]
)
def test_a_server_that_talks_nonsense_closes_the_client(data):
    model = playing()
    model.core.receive(data, 0)
    assert model.core.state is State.CLOSED
    assert "does not speak" in str(model.core.error)


def test_each_error_code_has_a_public_class_of_its_own():
    classes = {type(refusal({"code": code})) for code in ErrorCode}
    assert len(classes - {Refused}) == len(ErrorCode)
    assert {kind.__name__ for kind in classes} <= set(tickhold_client.__all__)
    assert type(refusal({"code": "later"})) is Refused
