"""A double click is one action, and the menus' controls keep their places and the focus."""

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.client.web.steps import finish, from_menu, hand_over, link
from tests.support.browser import button, press, settle, visit
from tests.support.wire import Wire

DIRECTIONS = {"U": "Up", "D": "Down", "L": "Left", "R": "Right"}
FIRST_STEPS = "RDDRRRRURDDDRUURRRUR"


@pytest.fixture
def wire(server):
    with Wire(server).register() as wire:
        yield wire


@pytest.fixture
def page(signed_out_page, server, wire):
    hand_over(signed_out_page, server, wire)
    return signed_out_page


def second_click(page, target):
    """The second half of a double click, on what has come to be under the pointer."""
    target.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def statuses(wire):
    return sorted(row["status"] for row in wire.ok("runs")["runs"])


def test_a_double_click_or_press_starts_one_run(page, server, wire):
    visit(page, server, "new/dungeon")
    button(page, "Start").dblclick()
    settle(page)
    second_click(page, button(page, "Wait"))
    settle(page)
    expect(page.locator(".run")).to_have_attribute("data-seq", "0")
    assert statuses(wire) == ["playing"]
    for start_again in (
        lambda: button(page, "Retry").dblclick(),
        lambda: button(page, "Retry").evaluate("retry => { retry.click(); retry.click() }"),
    ):
        from_menu(page, "Abandon")
        button(page, "Abandon").click()
        second_click(page, link(page, "Main menu"))
        start_again()
        expect(page.locator(".ending")).to_have_count(0)
        settle(page)
    assert statuses(wire) == ["lost", "lost", "playing"]


def test_a_double_click_on_continue_or_next_map_does_nothing_more(page, wire):
    wire.ok("new", game="dungeon", map="first-steps", seed="1")
    for letter in FIRST_STEPS[:-1]:
        wire.act("move", dir=DIRECTIONS[letter].lower())
    page.reload()
    link(page, "Continue").dblclick()
    settle(page)
    second_click(page, button(page, "Menu"))
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, f"Arrow{DIRECTIONS[FIRST_STEPS[-1]]}")
    button(page, "Next").dblclick()
    expect(page.locator(".run-header")).to_contain_text("Lock and key")
    assert statuses(wire) == ["playing", "won"]


def test_a_second_click_neither_answers_nor_closes_the_dialog_of_the_first(page, server, wire):
    for _ in range(2):
        finish(wire, game="sweeper")
    visit(page, server, "runs")
    button(page, "Delete").dblclick()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("its score go for good")
    second_click(page, dialog.get_by_role("button", name="Delete"))
    dialog.get_by_role("button", name="Delete").click()
    expect(page.locator(".rows li")).to_have_count(1)
    second_click(page, button(page, "Delete"))
    expect(dialog).to_have_count(0)
    expect(page.locator(".rows li")).to_be_focused()
    assert statuses(wire) == ["lost"]


def test_making_a_run_private_keeps_its_button_in_place_and_in_focus(page, server, wire):
    finish(wire, game="sweeper")
    visit(page, server, "runs")
    place = button(page, "Make private").bounding_box()
    button(page, "Make private").press("Enter")
    expect(button(page, "Make public")).to_be_focused()
    assert button(page, "Make public").bounding_box() == place


def test_a_leaderboards_filters_keep_the_focus(page, server, wire):
    finish(wire, game="loop", mode="survival", paused=True)
    visit(page, server, "scores/loop")
    page.get_by_label("Mode").press("ArrowDown")
    expect(page.get_by_role("row", name=wire.name)).to_be_visible()
    expect(page.get_by_label("Mode")).to_be_focused()
    page.get_by_label("Board").press("ArrowDown")
    expect(page.get_by_text("No ranked run")).to_be_visible()
    expect(page.get_by_label("Board")).to_be_focused()
    assert "?daily=" in page.url


def test_the_live_list_keeps_its_rows_in_place_while_it_is_used(page, server, wire):
    def refresh():
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    with Wire(server).register() as leaver, Wire(server).register() as newcomer:
        for each in (wire, leaver):
            each.ok("new", game="dungeon", map_text=dungeon("@..>"))
        link(page, "Live").click()
        page.get_by_role("heading", name="Live").wait_for()
        watch = page.get_by_role("listitem").filter(has_text=wire.name).get_by_role("link")
        watch.focus()
        place = watch.bounding_box()
        wire.act("move", dir="right")
        leaver.ok("leave")
        newcomer.ok("new", game="sweeper")
        refresh()
        expect(page.get_by_role("listitem").last).to_contain_text(newcomer.name)
        expect(page.get_by_role("listitem").filter(has_text=leaver.name)).to_contain_text("away")
        expect(watch).to_be_focused()
        assert watch.bounding_box() == place
        watch.blur()
        refresh()
        expect(page.get_by_role("listitem")).to_have_count(2)
