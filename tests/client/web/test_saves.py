"""Saved runs and lost connections."""

import json

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.client.web.steps import hand_over, link
from tests.support.browser import (
    button,
    drawn_map,
    press,
    run_id,
    settle,
    start_run,
    visit,
)
from tests.support.server import ServerProcess
from tests.support.wire import Wire

CORRIDOR = dungeon("@......>")


@pytest.fixture
def page(signed_out_page):
    return signed_out_page


def test_a_run_saved_over_tcp_continues_in_the_page_and_back(page, server):
    with Wire(server).register() as wire:
        run = wire.ok("new", game="dungeon", map_text=CORRIDOR)["run"]
        wire.act("move", dir="right")
        wire.ok("leave")
        hand_over(page, server, wire)
        link(page, "Continue").click()
        settle(page)
        assert "@.....>" in drawn_map(page)
        assert "@......>" not in drawn_map(page)
        press(page, "ArrowRight")
        history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")
        assert [entry for entry in history["entries"] if wire.token in entry["url"]] == []

        wire.ok("resume", run=run)
        assert wire.view["entities"]["player"]["x"] == 2
        expect(page.locator(".ending")).to_contain_text("played somewhere else")
        button(page, "Play it here").click()
        assert wire.until("detached")["reason"] == "taken_over"


def test_exit_continue_reload_and_delete_need_no_sign_up(page, server):
    start_run(page, server, "dungeon", map_file=CORRIDOR.encode())
    press(page, "ArrowRight")
    drawn = drawn_map(page)
    press(page, "Escape")
    button(page, "Exit to main menu").click()
    link(page, "Continue").click()
    settle(page)
    page.reload()
    settle(page)
    assert drawn_map(page) == drawn
    visit(page, server, "runs")
    button(page, "Delete").click()
    page.keyboard.press("y")
    expect(page.locator(".rows li")).to_have_count(0)
    page.reload()
    expect(page.locator(".rows")).to_be_empty()


def test_continue_finds_its_run_behind_a_full_page_of_finished_ones(page, server):
    with Wire(server).register() as wire:
        wire.ok("new", game="dungeon", map_text=CORRIDOR)
        for _ in range(200):
            wire.ok("new", game="dungeon", map_text=CORRIDOR)
            wire.ok("abandon")
        hand_over(page, server, wire)
        expect(page.locator(".continue")).to_contain_text("Dungeon · Untitled map")


def test_a_move_whose_answer_is_lost_is_made_once(new_page, server):
    page = new_page
    acts = []

    def relay(near):
        far = near.connect_to_server()

        def outward(text):
            if json.loads(text)["t"] == "act":
                acts.append(json.loads(text)["n"])
            far.send(text)

        def inward(text):
            if json.loads(text)["t"] == "patch" and acts == [1]:
                far.on_message(lambda text: None)
                near.close()
                far.close()
            else:
                near.send(text)

        near.on_message(outward)
        far.on_message(inward)

    page.route_web_socket("**/ws", relay)
    start_run(page, server, "dungeon", map_file=CORRIDOR.encode())
    press(page, "ArrowRight", "ArrowRight")
    # The resumed run has the first, so it is not sent again.
    assert acts == [1, 2]
    expect(page.locator(".run")).to_have_attribute("data-seq", "2")
    assert "..@....>" in drawn_map(page)


def test_play_goes_on_after_the_server_is_killed(new_page, tmp_path):
    page = new_page
    with ServerProcess(tmp_path) as server:
        start_run(page, server, "dungeon", map_file=CORRIDOR.encode())
        run = run_id(page)
        press(page, "ArrowRight")
        server.kill()
        expect(page.locator("#connection")).to_contain_text("Reconnecting")
        server.start()
        expect(page.locator("#connection")).to_be_empty()
        press(page, "ArrowRight")
        assert "..@....>" in drawn_map(page)
        assert run_id(page) == run
