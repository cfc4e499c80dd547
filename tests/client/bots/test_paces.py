"""What a bot may do with the clock of a shared run, and when refusals make it give up."""

from unittest import mock

import pytest

from tickhold_client.bots import paces


def client_with(*present, tick=0, paused=True):
    statuses = {"ada": "playing", "bob": "lost", "bot-1": "playing", "bot-2": "playing"}
    seats = [{"player": name, "present": name in present} for name in statuses]
    members = [{"player": name, "status": status} for name, status in statuses.items()]
    view = {"tick": tick, "clock": {"paused": paused, "speed": 2}}
    client = mock.Mock(view=view, snapshot={"seats": seats}, room={"members": members}, seq=0)
    client.name = "bot-1"
    return client


@pytest.mark.parametrize(
    ("earlier", "present", "unpauses"),
    [
        ({}, ["ada", "bot-1"], True),
        ({"paused": False}, ["ada", "bot-1"], False),
        ({"tick": 5}, ["ada", "bot-1"], False),
        ({"tick": 5}, ["bot-1"], True),
        ({"tick": 5}, ["bot-1", "bot-2"], True),
        ({"tick": 5}, ["bob", "bot-1"], True),
    ],
)
def test_it_unpauses_at_the_start_and_when_no_person_is_there(earlier, present, unpauses):
    pace, client = paces.Sharing(speed=8), client_with(*present)
    pace.notice_clock(client_with(**earlier))
    pace.begin_turn(client)
    assert client.clock.call_args_list == [mock.call(paused=False)] * unpauses


def test_refusals_that_another_seat_may_have_caused_are_no_reason_to_give_up():
    pace, client = paces.Sharing(speed=8), client_with(paused=False)
    pace.begin_turn(client)
    assert (pace.gives_up(client, 1), pace.gives_up(client, 100)) == (False, True)
    client.seq += 1
    assert not pace.gives_up(client, 100)
