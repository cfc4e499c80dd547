"""Races and shared runs, with the page as one player and a wire as the other."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import RIGHT, dungeon
from tests.client.web.steps import fits, from_menu, hand_over, link
from tests.support import example_game
from tests.support.browser import (
    PHONE,
    PHONE_SIDEWAYS,
    button,
    cell,
    drawn_map,
    open_page,
    press,
    visit,
)
from tests.support.countdown import SHORT_COUNTDOWN
from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_client.terminal.seats import seat_colour

HIDE_THE_TAB = """Object.defineProperty(document, "hidden", {value: true, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
    delete document.hidden"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = example_game.install(tmp_path_factory.mktemp("fleets"), "fleets")
    data = tmp_path_factory.mktemp("server")
    with ServerProcess(data, env=env, module=SHORT_COUNTDOWN) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@pytest.fixture(scope="module")
def ada(server):
    """The page's account."""
    with Wire(server).register("ada") as wire:
        return wire


@pytest.fixture(scope="module")
def page(chromium, server, ada):
    with open_page(chromium) as page:
        hand_over(page, server, ada)
        yield page


@pytest.fixture(scope="module")
def token(server):
    with Wire(server).register("bea") as bea:
        return bea.token


@contextmanager
def room_with_bea(page, server, token, **setup):
    """Bea hosts and has the first seat. The page is in the room, and is ready."""
    with Wire(server).login(token) as bea:
        bea.code = bea.ok("host", **setup)["room"]
        visit(page, server, f"join/{bea.code}")
        button(page, "Ready").click()
        button(page, "Not ready").wait_for()
        yield bea


def start(bea):
    bea.ok("ready", ready=True)
    room = next(push for push in reversed(bea.pushes) if push["t"] == "room")
    while room["status"] != "playing":
        room = bea.until("room")
    bea.ok("resume", run=room["members"][0]["run"])


def after_the_countdown(page):
    page.locator(".countdown").wait_for(state="attached")
    page.locator(".countdown").wait_for(state="hidden")


def fire_until_a_miss(bea):
    while offers := bea.ok("actions")["actions"]:
        x, y = offers[0]["targets"][0]
        bea.act("fire", x=x, y=y)


def player(page, name):
    return page.locator(".players li", has_text=name)


def test_a_race_from_a_half_typed_line_to_the_rematch(page, server, token):
    setup = {"game": "dungeon", "kind": "race", "map_text": dungeon("@.>")}
    with room_with_bea(page, server, token, **setup) as bea:
        message = page.get_by_label("Message", exact=True)
        page.keyboard.type("/good ")
        start(bea)
        after_the_countdown(page)
        expect(message).to_be_focused()
        page.keyboard.type("dddd?")
        bea.ok("say", text="hurry")
        expect(page.get_by_label("Messages")).to_contain_text("hurry")
        expect(message).to_have_value("good dddd?")
        press(page, "Enter", "Escape")
        expect(page.get_by_label("Messages")).to_contain_text("ada good dddd?")
        assert "@.>" in drawn_map(page)

        page.reload()
        expect(page.get_by_label("Time left")).to_contain_text(":")
        press(page, RIGHT, RIGHT)
        expect(player(page, "ada")).to_contain_text("1st")
        expect(button(page, "Rematch")).to_be_disabled()
        link(page, "Watch bea").click()
        expect(page.locator(".run-header")).to_contain_text("watching bea")
        for _ in range(2):
            bea.act("move", dir="right")
        expect(page.locator(".ending h2")).to_have_text("You won")
        expect(page.locator(".standings .place")).to_have_text(["1st", "2nd"])
        page.keyboard.press("r")
        button(page, "Not ready").wait_for()
        start(bea)
        expect(page.locator(".run-header")).not_to_contain_text("watching")
        from_menu(page, "Leave the room")
        page.keyboard.press("y")
        expect(page.locator("h1")).to_have_text("Play together")


def test_a_match_opens_only_in_the_window_that_got_ready(page, server, token, ada):
    with room_with_bea(page, server, token, game="fleets", kind="shared") as bea:
        page.reload()
        button(page, "Not ready").wait_for()
        start(bea)
        page.locator(".run").wait_for()
        bea.ok("abandon")
        expect(page.locator(".ending h2")).to_have_text("You won")
        visit(page, server, f"join/{bea.code}")
        page.locator(".room").wait_for()
        with Wire(server).login(ada.token) as phone:
            phone.ok("join", room=bea.code)
            phone.ok("ready", ready=True)
            start(bea)
            bea.ok("say", text="where are you?")
            expect(page.get_by_label("Messages")).to_contain_text("where are you?")
            assert page.url.endswith(bea.code)
        button(page, "Back to the match").click()
        page.locator(".run").wait_for()
        from_menu(page, "Leave the room")
        page.keyboard.press("y")
        expect(page.locator("h1")).to_have_text("Play together")


def test_a_council_starts_its_clock_which_no_menu_stops_and_outlasts_a_restart(page, server, token):
    with room_with_bea(page, server, token, game="loop", kind="shared") as bea:
        start(bea)
        expect(button(page, "Pause")).to_be_visible()
        expect(player(page, "bea")).to_contain_text("card")
        expect(button(page, "Step")).to_have_count(0)
        page.evaluate(HIDE_THE_TAB)
        press(page, "Escape")
        expect(button(page, "Restart")).to_have_count(0)
        # The page's requests take effect in order, so any pause would have come before this.
        button(page, "Make private").click()
        bea.until("privacy")
        assert {"paused": True} not in [push.get("diff", {}).get("clock") for push in bea.pushes]
        assert not bea.view["clock"]["paused"]
        server.stop()
    server.start()
    with Wire(server).login(token) as back:
        back.ok("join", room=bea.code)
        back.ok("say", text="still here")
        expect(page.get_by_label("Messages")).to_have_text("bea still here")
        expect(player(page, "bea")).to_contain_text("away")


def test_a_party_shows_companions_by_name_and_chat_beside_the_map(page, server, token):
    with room_with_bea(page, server, token, game="sweeper", kind="shared") as bea:
        start(bea)
        expect(page.locator(".names")).to_have_text("bea")
        expect(page.locator(".names bdi")).to_have_attribute("data-colour", seat_colour(0))
        expect(player(page, "bea")).to_contain_text(f"/{bea.view['stats']['max_hp']} HP")
        visit(page, server)
        page.reload()
        link(page, "Continue").click()
        bea.ok("say", text="over here")
        desktop = page.viewport_size
        for phone in (PHONE, PHONE_SIDEWAYS):
            page.set_viewport_size(phone["viewport"])
            expect(page.locator(".last-line")).to_have_text("bea over here")
            button(page, "Chat").click()
            fits(page.locator(".chat button").first)
            chat, board = (page.locator(name).bounding_box() for name in (".chat", ".map-area"))
            assert chat["y"] >= board["y"] + board["height"] or (
                chat["x"] + chat["width"] <= board["x"]
            )
            press(page, "/", "Escape")
        page.set_viewport_size(desktop)


def test_a_game_that_the_page_does_not_know_is_played_and_replayed(page, server, token):
    visit(page, server, "scores")
    expect(page.get_by_label("Games").locator("a")).to_have_count(3)
    visit(page, server, "new/sweeper")
    expect(page.get_by_role("radio", name="Party")).to_have_count(0)
    with room_with_bea(page, server, token, game="fleets", kind="shared", turn_seconds=600) as bea:
        start(bea)
        after_the_countdown(page)
        fire_until_a_miss(bea)
        expect(player(page, "ada")).to_contain_text("your move")
        cell(page, 0, 0).click()
        expect(page.get_by_label("Log")).to_contain_text("ada ")
        fire_until_a_miss(bea)
        expect(page.get_by_label("Time left")).to_be_visible()
        bea.ok("abandon")
        expect(page.locator(".ending h2")).to_have_text("You won")
        expect(page.get_by_label("Time left")).to_be_hidden()
        expect(page.get_by_label("Log")).to_contain_text("bea gives up.")
        assert "#" in drawn_map(page)
        visit(page, server, f"replay/{bea.snapshot['run']}")
        expect(page.locator(".run-header")).to_contain_text("replay of 2 players")
        assert "#" not in drawn_map(page)
