"""The keys and buttons for undo and restart."""

from playwright.sync_api import expect

from tests.client.web.maps import LEFT, RIGHT, start_dungeon
from tests.client.web.test_again import next_run
from tests.support.browser import button, drawn_map, press, settle, start_run


def test_undo_says_once_that_the_run_is_unranked(page, server):
    start_run(page, server, "dungeon")
    before = drawn_map(page)
    press(page, RIGHT, RIGHT, "u")
    expect(page.locator(".badges")).to_have_text("unranked")
    expect(page.get_by_text("now unranked")).to_have_count(2)
    button(page, "Undo").click()
    settle(page)
    assert drawn_map(page) == before
    press(page, RIGHT)
    next_run(page, lambda: press(page, "R", "r"))
    assert drawn_map(page) == before
    expect(page.locator(".badges")).to_have_text("")


def test_undo_leaves_a_defeat(page, server):
    start_dungeon(page, server, "@Z>")
    press(page, RIGHT, "y")
    expect(page.locator(".ending")).to_contain_text("Defeat")
    button(page.locator(".ending"), "Undo").click()
    expect(page.locator(".ending")).to_have_count(0)
    press(page, RIGHT, "y")
    expect(page.locator(".ending")).to_contain_text("Defeat")
    press(page, "u", LEFT)
    expect(page.locator(".ending")).to_have_count(0)
    expect(button(page, "Undo")).to_be_visible()
