"""Progress in the list of maps, and the levels of a Sokoban file."""

import re

import pytest
from playwright.sync_api import expect

from tests.client.web.test_again import next_run
from tests.support.browser import button, press, settle, start_run, visit
from tests.support.sokoban import PACK


@pytest.fixture
def page(signed_out_page):
    return signed_out_page


@pytest.mark.parametrize("practice", [False, True])
def test_a_files_levels_are_listed_and_a_win_offers_the_next(page, server, practice):
    visit(page, server, "new/dungeon")
    upload = {"name": "mine.xsb", "mimeType": "text/plain", "buffer": PACK.encode()}
    page.get_by_label("Or open a map file").set_input_files(upload)
    levels = page.locator(".level option")
    expect(levels).to_contain_text(["1. Nudge", "2. Nobody home · Line 9", "3. Shove"])
    expect(levels.nth(1)).to_have_attribute("disabled", "")
    expect(page.locator(".level small")).to_have_text("By Ada")
    expect(page.locator(".level select")).to_be_in_viewport()
    page.get_by_text("More choices").click()
    page.get_by_role("checkbox", name="Practice").set_checked(practice)
    button(page, "Start").click()
    settle(page)
    press(page, "ArrowRight")
    if not practice:
        page.reload()
    next_run(page, button(page, "Next: 3. Shove").click)
    expect(page.locator(".goals")).to_contain_text("Level 3 of 3. By Grace.")
    press(page, "ArrowRight", "ArrowRight")
    button(page, "Choose a level").click()
    expect(button(page, "Next")).to_have_count(0)
    page.locator("dialog select").select_option(index=0)
    next_run(page, button(page, "Start").click)
    expect(page.locator(".goals")).to_contain_text("Level 1 of 3.")


def test_the_lists_show_what_is_won_and_open_at_the_first_that_is_not(page, server):
    for name in ("hall", "pack"):
        start_run(page, server, "dungeon", choose=[re.compile(f"^{name}")])
        press(page, "ArrowRight")
    visit(page, server, "new/dungeon")
    expect(page.locator(".progress.won")).to_have_text(["won in 1, par 1"])
    page.get_by_role("radio", name=re.compile("^pack")).check()
    expect(page.locator(".level option").first).to_have_text("1. Nudge · won in 1")
    expect(page.locator(".level select")).to_have_value("3. Shove")
    expect(page.locator(".ranking")).to_have_text(
        "Unranked, because the map is a collection of levels."
    )
    page.get_by_role("radio", name=re.compile("^Hard")).check()
    expect(page.locator(".progress.won")).to_have_count(0)
    expect(page.locator(".level select")).to_have_value("1. Nudge")
