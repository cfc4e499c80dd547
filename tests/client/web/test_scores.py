"""Leaderboards, on a server where nobody else has a score."""

import pytest
from playwright.sync_api import expect

from tests.client.web.steps import abandon, finish, link
from tests.support.browser import button, open_page, start_run, visit
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def page(chromium, plain_server):
    with open_page(chromium) as page:
        yield page


def test_a_leaderboard_row_leads_to_its_replay(page, plain_server):
    with Wire(plain_server).register() as wire:
        wire.ok("new", game="loop", mode="survival", paused=True)
        wire.ok("abandon")
    visit(page, plain_server, "scores/loop")
    expect(page.get_by_text("No ranked run")).to_be_visible()
    page.get_by_label("Mode").select_option("survival")
    page.get_by_role("row", name=wire.name).get_by_role("link", name="Replay").click()
    expect(page.locator(".run-header")).to_contain_text(f"replay of {wire.name}")


def test_the_sixtieth_on_a_board_has_a_row_and_a_page(page, plain_server):
    for _ in range(59):
        with Wire(plain_server).register() as wire:
            finish(wire, game="dungeon")
    start_run(page, plain_server, "dungeon")
    abandon(page)
    link(page, "Scores").click()
    expect(page.locator("tbody tr")).to_have_count(50)
    expect(page.locator("tr.mine td").first).to_have_text("60")
    expect(page.locator("tr.mine")).to_be_in_viewport()
    button(page, "Show more").press("Enter")
    expect(page.locator("tbody tr").nth(50)).to_be_focused()
    expect(page.locator("tbody tr")).to_have_count(60)
    expect(page.locator("tr.mine")).to_have_count(1)
    expect(button(page, "Show more")).to_have_count(0)
