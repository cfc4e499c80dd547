"""Retry, Restart and the end screen."""

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.client.web.steps import abandon, finish, from_menu, hand_over, link
from tests.support.browser import (
    button,
    drawn_map,
    press,
    run_id,
    settle,
    start_run,
    visit,
)
from tests.support.wire import Wire


@pytest.fixture
def page(signed_out_page):
    return signed_out_page


def next_run(page, step):
    """Take a step that starts another run, and wait for its screen."""
    old = page.locator(".run").element_handle()
    step()
    old.wait_for_element_state("hidden")
    settle(page)


def seed_after_abandoning(page):
    abandon(page)
    return page.locator(".seed code").inner_text()


def test_a_run_from_another_client_is_retried_whole_with_either_seed(page, server):
    with Wire(server).register() as wire:
        run = finish(wire, game="sweeper", options={"treasure": "bomb"}, private=True)
        seed = wire.view["result"]["seed"]
        hand_over(page, server, wire)
        visit(page, server, f"play/{run}")
        expect(page.locator(".seed code")).to_have_text(seed)
        next_run(page, button(page, "Same seed").click)
        assert seed_after_abandoning(page) == seed
        page.reload()
        settle(page)
        next_run(page, lambda: page.keyboard.press("r"))
        assert seed_after_abandoning(page) != seed
        wire.ok("resume", run=run_id(page))
        assert (wire.snapshot["private"], wire.snapshot["ranked"]) == (True, True)
        assert "bomb" in [item["kind"] for item in wire.view["items"].values()]


def test_a_map_file_has_its_files_name_and_is_retried_from_the_list_of_runs(page, server):
    start_run(page, server, "dungeon", map_file=dungeon("@.$.>").encode())
    abandon(page)
    visit(page, server, "runs")
    page.reload()
    button(page, "Retry").click()
    button(page, "New seed").click()
    expect(page.locator(".run-header")).to_contain_text("map.json")
    assert "@.$.>" in drawn_map(page)


def test_restart_asks_and_then_ends_the_run_and_starts_it_again(page, server):
    start_run(page, server, "dungeon", map_file=dungeon("@...>").encode(), seed="mine")
    press(page, "ArrowRight")
    from_menu(page, "Restart")
    press(page, "Enter")
    assert "@..>" in drawn_map(page)
    from_menu(page, "Restart")
    next_run(page, button(page, "Same seed").click)
    assert "@...>" in drawn_map(page)
    assert seed_after_abandoning(page) == "mine"
    visit(page, server, "runs")
    expect(page.get_by_text("lost", exact=True)).to_have_count(2)


def test_practice_is_restarted_with_no_account_and_never_said_to_be_saved(page, server):
    visit(page, server, "new/sweeper")
    page.get_by_text("More choices").click()
    page.get_by_role("checkbox", name="Practice").check()
    button(page, "Start").click()
    settle(page)
    seed = seed_after_abandoning(page)
    next_run(page, button(page, "Same seed").click)
    from_menu(page, "Restart")
    next_run(page, button(page, "Same seed").click)
    for entry, advice in [
        ("Abandon", "Nothing of a practice run is saved"),
        ("Exit", "cannot come back"),
        ("Share", "never stored or shown"),
    ]:
        from_menu(page, entry)
        expect(page.get_by_role("dialog")).to_contain_text(advice)
        expect(page.get_by_role("dialog")).not_to_contain_text("carry on later")
        press(page, "Escape")
    assert seed_after_abandoning(page) == seed
    page.reload()
    expect(page.locator(".notice")).to_contain_text("That was a practice run")
    expect(link(page, "Sign in")).to_be_visible()
