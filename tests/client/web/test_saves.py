"""Saved runs and lost connections."""

import json

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.support.browser import (
    button,
    drawn_map,
    open_page,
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
def page(chromium):
    """A browser that holds no account yet."""
    with open_page(chromium) as page:
        yield page


def hand_over(page, server, wire):
    page.goto(f"{server.http_url}/#token={wire.token}")


def link(page, name):
    return page.get_by_role("link", name=name).first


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


def test_a_link_replaces_another_account_only_if_agreed(page, server):
    with Wire(server).register() as first, Wire(server).register() as second:
        hand_over(page, server, first)
        expect(page.locator("#account")).to_have_text(first.name)
        page.goto(f"{server.http_url}/#token=wrong")
        expect(page.locator(".toast")).to_contain_text("not valid")
        hand_over(page, server, second)
        expect(page.get_by_role("dialog")).to_contain_text(first.name)
        assert second.token not in page.url
        button(page, "Stay").click()
        page.reload()
        expect(page.locator("#account")).to_have_text(first.name)
        hand_over(page, server, second)
        button(page, "Switch").click()
        expect(page.locator(".toast")).to_contain_text(second.name)
        page.reload()
        expect(page.locator("#account")).to_have_text(second.name)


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


def test_retrying_a_run_from_elsewhere_asks_only_for_what_is_not_known(page, server):
    def retry(**setup):
        run = wire.ok("new", private=True, **setup)["run"]
        wire.ok("abandon")
        visit(page, server, f"play/{run}")
        page.locator(".ending [data-key=r]").click()

    with Wire(server).register() as wire:
        hand_over(page, server, wire)
        expect(page.locator("#account")).to_have_text(wire.name)
        retry(game="loop", map="millpond", paused=True)
        expect(page.locator(".ending")).to_have_count(0)
        expect(page.locator(".where")).to_have_text("Millpond · Standard private")
        retry(game="sweeper", options={"treasure": "bomb"})
        expect(page.get_by_role("radio", name="Bomb")).to_be_visible()
        expect(page.get_by_role("checkbox", name="Private")).to_be_checked()


def test_a_move_whose_answer_is_lost_is_made_once(page, server):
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
    assert acts == [1, 1, 2]
    expect(page.locator(".run")).to_have_attribute("data-seq", "2")
    assert "..@....>" in drawn_map(page)


def test_play_goes_on_after_the_server_is_killed(page, tmp_path):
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
