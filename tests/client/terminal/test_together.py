"""Rooms and their matches, with the terminal as one member and the SDK as the others."""

import re
from contextlib import asynccontextmanager
from functools import partial
from itertools import count

import pytest
from textual import events

from tests.client.terminal.harness import async_test, terminal
from tests.support import example_game
from tests.support.server import ServerProcess
from tickhold_client import connect_async
from tickhold_client.terminal.menus import main_menu
from tickhold_client.terminal.room.links import Invitation

HOSTILE = "[bold red]x[/] \x1b[2J\u202e\nBo: y"
SERVER = f"{__package__}.rooms_server"
_numbers = count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    env = example_game.install(folder, "lights", "fleets")
    with ServerProcess(folder / "data", env=env, module=SERVER) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@asynccontextmanager
async def friend_on(server):
    async with connect_async(server.address, reconnect=True, features=["rooms"]) as friend:
        await friend.register(f"Bo{next(_numbers)}")
        yield friend


@asynccontextmanager
async def guest_of(server, game, kind, home=None, **fields):
    """The terminal in a friend's room, as after `tickhold join`."""
    async with friend_on(server) as friend:
        code = (await friend.host(game, kind, **fields))["room"]
        script = partial(main_menu.show, invitation=Invitation(code))
        async with terminal(server, script, home=home) as user:
            await user.sees(f"Room {code}")
            yield user, friend


async def start(user, friend):
    await friend.ready()
    await user.press("r")
    await friend.wait_until(lambda: friend.room["status"] == "playing")
    await friend.resume(friend.member["run"])
    await friend.wait_until(lambda: "starts_in" not in friend.room)
    await user.until(lambda: user.client.playing and "starts_in" not in user.client.room)
    await user.settle()


@async_test
async def test_modes_with_seats_are_only_under_play_together(server):
    async with terminal(server) as user:
        for key in "ntb":
            await user.press(key)
            await user.sees("Sweeper")
            assert "Fleets" not in user.screen
            await user.press("escape")
        await user.press("n")
        await user.choose("Sweeper")
        await user.choose("Mode")
        assert "Party" not in user.screen
        await user.press("escape", "escape", "escape", "g", "h")
        await user.choose("Party")
        await user.choose("Public")
        await user.choose("Open the room")
        await user.sees("Other computers cannot reach this server")
        room = user.client.room
        assert (room["mode"], room["size"], room["turn_seconds"]) == ("party", 4, 60)
        await user.sees(f"{server.http_url}/#/join/{room['room']}")

        async with friend_on(server) as friend:
            await friend.join(game="sweeper", kind="shared")
            await user.sees("Players 2/4")
            await user.press("x", "enter", "y")
            await friend.wait_until(lambda: friend.room is None)

        await user.press("b")
        await user.until(lambda: [each["ready"] for each in user.client.room["members"]][1:])
        [bot] = user.app.screen.room.bots.running
        await user.press("escape", "y")
        await user.sees("None now")
        await bot.wait()


@async_test
async def test_chat_is_text_and_a_mute_is_remembered(server, tmp_path):
    async with guest_of(server, "loop", "race", home=tmp_path, public=True) as (user, friend):
        heard = []
        friend.on_push(lambda push: push["t"] == "chat" and heard.append(push["text"]))
        await friend.say(HOSTILE)
        await user.sees(rf"{friend.name}: [bold red]x[/] \x1b[2J\u202e\nBo: y")
        await user.press("/", "r", "x", "backspace", "space")
        user.app.post_message(events.Paste("q\n界"))
        await user.sees("> r q 界")
        await user.press("enter")
        await friend.wait_until(lambda: heard[1:] == ["r q 界"])
        assert not user.client.member["ready"]

        await user.press("m", "enter", "escape")
        assert "bold red" not in user.screen
        await user.press("escape", "y", "g")
        await user.choose(friend.room["room"])
        await user.sees("r q 界")
        assert "bold red" not in user.screen
        await user.press("m", "enter", "escape")
        await user.sees("bold red")

        await user.press("m")
        await friend.kick(user.client.name)
        await user.sees("The host has removed you")
        await user.press("escape", "c")
        await user.type(f"http://other.example/#/join/{friend.room['room']}")
        await user.sees("That link is for a server at other.example")


@async_test
async def test_there_is_no_chat_where_the_server_has_it_off(tmp_path):
    with ServerProcess(tmp_path, env={"TICKHOLD_CHAT": "false"}) as server:
        async with guest_of(server, "loop", "race") as (user, _):
            await user.press("/", "r")
            await user.until(lambda: user.client.member["ready"])
            assert "chat" not in user.screen.lower()


@async_test
async def test_a_race_of_an_unknown_game_to_its_results_and_a_rematch(server):
    async with guest_of(server, "lights", "race") as (user, friend):
        await start(user, friend)
        await friend.act("press")
        await user.sees(f" {friend.view['stats']['lit']} lamps lit")
        await user.sees("Race, ")
        await user.press("escape")
        assert "Restart" not in user.screen
        await user.choose("Resign")
        await user.press("y", "w")
        await user.sees(f"Watching {friend.name}")
        await friend.abandon()
        await user.sees("A draw between")
        await user.press("r")
        await user.sees("The rematch starts when all are ready")
        await friend.ready()
        await user.until(lambda: user.client.playing)
        await user.sees("Race, ")
        # The real countdown may be over on a slow machine.
        await user.until(lambda: "starts_in" not in user.client.room)
        user.run.room.info = user.client.room | {"starts_in": 1000}
        await user.sees("The match starts in")


@async_test
async def test_an_unknown_shared_game_through_continue_a_restart_and_a_replay(server):
    async with guest_of(server, "fleets", "shared") as (user, friend):
        await start(user, friend)
        while offers := (await friend.actions())["actions"]:
            x, y = offers[0]["targets"][0]
            await friend.act("fire", x=x, y=y)
        await user.sees("WAITING FOR YOU")
        await user.until(lambda: user.run.known_offers)
        await user.press("right", "enter")
        await user.until(lambda: user.run.log.headline.plain.startswith(user.client.name))

        await user.press("escape", "q")
        await friend.wait_until(lambda: not friend.room["members"][1]["online"])
        await user.press("c")
        await user.sees("Players")
        server.kill()
        server.start()
        await friend.wait_until(lambda: friend.error)
        await friend.say("Back?")
        await user.sees(f"{friend.name}: Back?")
        await user.press("/", "f", "enter")
        await user.sees(f"{user.client.name}: f")
        await friend.abandon()
        await user.sees("You win!")
        assert "retry" not in user.screen
        await user.press("v")
        await user.sees(f"Replay of {friend.name}, {user.client.name}")
        await user.sees("shows it only to its players")
        await user.press("x", "right", "tab", "escape", "end")
        await user.sees("T H E   E N D")


@async_test
async def test_a_draw_and_then_a_place_that_is_given_up_elsewhere(server):
    async with guest_of(server, "fleets", "shared") as (user, friend):
        await start(user, friend)
        await user.press("escape")
        await user.choose("Resign")
        await user.press("y")
        await user.sees("D R A W")
        await user.sees("A draw.")
        async with connect_async(server.address, features=["rooms"]) as phone:
            await phone.login(token=user.client.token)
            await phone.join(friend.room["room"])
            await phone.part()
        await user.sees("You have left the room somewhere else")


@async_test
async def test_a_match_opens_only_in_the_window_that_got_ready(server):
    async with (
        guest_of(server, "fleets", "shared") as (user, friend),
        connect_async(server.address, features=["rooms"]) as phone,
    ):
        await phone.login(token=user.client.token)
        await phone.join(friend.room["room"])
        await phone.ready()
        await friend.ready()
        await user.sees("Enter play")
        await user.press("/", "h", "enter")
        await user.sees(f"{user.client.name}: h")
        assert user.client.run is None
        await user.press("enter")
        await user.until(lambda: user.client.playing)


@async_test
async def test_a_council_starts_by_itself_and_no_dialog_pauses_it(server):
    async with guest_of(server, "loop", "shared", turn_seconds=600) as (user, friend):
        await start(user, friend)
        await user.until(lambda: not user.run.clock[0])
        await user.sees("card")
        assert "step" not in user.screen
        await user.press("?")
        await friend.clock(speed=8)
        await friend.wait_until(lambda: friend.view["stats"]["phase"] == "castle")
        await user.press("escape")
        await user.until(lambda: re.search(r"WAITING FOR YOU .* \d+:\d\d left", user.screen))
        await user.press("space")
        await user.sees(f"The hero waits for {friend.name}.")
        await user.sees("departs")
        await user.press("enter")
        await user.sees("Castle, after loop")
        await friend.act("depart")
        await user.until(lambda: "Castle, after loop" not in user.screen)


@async_test
async def test_a_party_shows_companions_by_name(server):
    async with guest_of(server, "sweeper", "shared") as (user, friend):
        await start(user, friend)
        # Near the right edge, which depends on the seed, the name comes first.
        await user.until(lambda: re.search(f"[↑↓]{friend.name}|{friend.name}[↑↓]", user.screen))
        await friend.leave()
        await user.sees("away")
        await friend.part()
        await user.sees("resigned")
        assert "Player 1" not in user.screen


@async_test
async def test_a_room_says_why_it_waits_when_all_are_ready(server):
    async with guest_of(server, "dungeon", "race") as (user, friend):
        await friend.ready()
        await friend.close()
        await user.sees("offline")
        await user.press("r")
        await user.sees("starts when enough players are online")
