"""The SDK keeps its room through a lost connection."""

import uuid
from contextlib import ExitStack

import pytest

from tests.client.sdk.model import Model
from tickhold_client import OutcomeUnknown, connect


@pytest.fixture
def player(server):
    with ExitStack() as stack:

        def connected(**settings):
            client = stack.enter_context(connect(server.address, **settings))
            client.register(uuid.uuid4().hex[:12])
            return client

        yield connected


def test_only_a_program_that_asks_is_shown_shared_modes(player):
    def has_shared_modes(client):
        return any("seats" in mode for game in client.games()["games"] for mode in game["modes"])

    assert has_shared_modes(player(features=["rooms"]))
    assert not has_shared_modes(player())


def test_the_room_and_the_member_follow_the_pushes(player):
    ada, bob = player(), player()
    bob.join(ada.host("dungeon", "race")["room"])
    bob.ready()
    assert bob.member == {"player": bob.name, "ready": True, "online": True}
    ada.kick(bob.name)
    bob.wait_until(lambda: bob.room is None)
    ada.part()
    assert ada.room is ada.member is None


def test_a_rename_on_another_connection_keeps_the_member(player, server):
    ada = player()
    ada.host("dungeon", "race")
    with connect(server.address) as phone:
        phone.login(token=ada.token)
        name = phone.rename(f"{ada.name}-2")["name"]
    ada.wait_until(lambda: ada.room["host"] == name)
    assert ada.member["player"] == ada.name == name


def line(second):
    return {"room": "R", "player": "bob", "text": "Hi", "at": f"2030-01-01T12:00:0{second}.000Z"}


def in_a_room():
    model = Model()
    model.chat = [line(1)]
    model.call("login", token="secret")
    model.call("join", room="R")
    model.call("new", game="g")
    model.settle()
    model.requests.clear()
    model.pushes.clear()
    return model


def test_it_joins_again_and_passes_on_only_the_lines_that_were_missed():
    model = in_a_room()
    model.push(t="chat", **line(2))
    model.chat = [line(1), line(2), line(3)]
    model.reconnect()
    assert [request["t"] for request in model.requests] == ["hello", "login", "join", "resume"]
    assert [push["at"] for push in model.pushes if push["t"] == "chat"] == [
        each["at"] for each in model.chat[1:]
    ]


def test_a_place_that_has_gone_costs_only_the_room():
    model = in_a_room()
    model.refusals["join"] = "full"
    model.reconnect()
    assert model.pushes[0] == {"t": "parted", "room": "R", "reason": "lost"}
    assert (model.core.room, model.core.snapshot["run"]) == (None, "r")


def test_an_unanswered_part_is_not_undone():
    model = in_a_room()
    parting = model.call("part")
    model.serve_one()
    model.reconnect()
    assert isinstance(parting.exception(0), OutcomeUnknown)
    assert "join" not in [request["t"] for request in model.requests]
