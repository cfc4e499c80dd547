"""The runner, with bots that do as the test says."""

import pytest

from tickhold_client import ConnectionLost, connect
from tickhold_client.bots import Stuck, paces, runner


def bot_that(choose):
    class Bot:
        def __init__(self, legend):
            self.choose = choose

    return Bot


@pytest.fixture
def client(server):
    with connect(server.address) as client:
        client.new("loop", seed="runner", practice=True, paused=True)
        yield client


def give_up(view):
    raise Stuck("No way on.")


def walk(view):
    return {"do": "depart"} if view["stats"]["phase"] == "castle" else None


@pytest.mark.parametrize(
    ("choose", "why"),
    [
        (give_up, "No way on."),
        (lambda view: None, "waits for an action"),
        (lambda view: {"do": "sell_coin"}, "The server refused"),
        (lambda view: {"do": "dance"}, "The server refused"),
    ],
)
def test_a_stuck_run_is_abandoned_with_the_reason(client, choose, why):
    outcome = runner.play(client, bot_that(choose), paces.Stepped(), 1000)
    assert (outcome.status, client.view["status"]) == ("stuck", "lost")
    assert why in outcome.summary


def test_a_long_run_is_stopped(client):
    outcome = runner.play(client, bot_that(walk), paces.Stepped(), 7)
    assert (outcome.status, outcome.ticks, outcome.seed) == ("stopped", 7, "runner")


def test_in_real_time_the_world_runs_by_itself(client):
    outcome = runner.play(client, bot_that(walk), paces.Watchable(8), 3)
    assert outcome.ticks >= 3
    assert client.view["clock"] == {"paused": False, "speed": 8}


def test_a_run_that_is_taken_over_is_an_error(server):
    with connect(server.address) as client, connect(server.address) as thief:
        thief.login(token=client.register("victim")["token"])
        run = client.new("loop", paused=True)["run"]

        def steal(view):
            thief.resume(run)

        with pytest.raises(ConnectionLost, match="taken over"):
            runner.play(client, bot_that(steal), paces.Stepped(), 100)
