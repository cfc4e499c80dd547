"""Buttons and aims while the game changes around them."""

import json
import time
from copy import deepcopy
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import RIGHT, RING, dungeon_cell, start_dungeon
from tests.support.browser import (
    button,
    cell,
    click,
    open_page,
    press,
    settle,
    start_run,
    stat,
    take_over,
)
from tests.support.wire import Wire

# The box of each button, by a mark that stays on its element.
BOXES = """Object.fromEntries([...document.querySelectorAll(".run button")]
    .filter((button) => button.checkVisibility())
    .map((button) => [button.mark ??= Math.random(), button.getBoundingClientRect().toJSON()]))"""


def slot(view, name):
    held = [item | {"id": key} for key, item in view["items"].items() if item["slot"] == name]
    return sorted(held, key=lambda item: item["order"])


def advance(wire):
    """One step of a Loop player who wears and drinks what he needs, and builds nothing."""
    view = wire.view
    for item in slot(view, "bag"):
        place = wire.snapshot["legend"]["kinds"][item["kind"]].get("slot")
        if place and not slot(view, place):
            return wire.act("equip", item=item["id"])
        if item["kind"] == "health_potion" and view["stats"]["hp"] < 40:
            return wire.act("drink")
    return wire.act("depart") if view["stats"]["phase"] == "castle" else wire.ok("step", ticks=1)


@pytest.fixture
def loop_before(signed_out_page, server):
    """Opens a paused Loop run just before the first step for which `wanted(before, after)`."""

    def new(wire):
        text = json.dumps({"path": RING})
        return wire.ok("new", game="loop", map_text=text, seed="1", paused=True)["run"]

    def prepare(wanted):
        with Wire(server).register() as wire:
            new(wire)
            for steps in count():  # noqa: B007
                before = deepcopy(wire.view)
                advance(wire)
                if wanted(before, wire.view):
                    break
            run = new(wire)
            for _ in range(steps):
                advance(wire)
        take_over(signed_out_page, server, wire, run)
        return signed_out_page

    return prepare


def loses_a_card_of_a_kind_still_held(before, after):
    hand = slot(before, "hand")
    kinds = [card["kind"] for card in slot(after, "hand")]
    return hand and hand[0]["id"] not in after["items"] and hand[0]["kind"] in kinds


def loses_the_last_of_a_kind(name):
    def wanted(before, after):
        held, kinds = slot(before, name), [item["kind"] for item in slot(after, name)]
        return after["tick"] > before["tick"] and held and held[0]["kind"] not in kinds

    return wanted


def shops_with_a_full_bag(before, _):
    stats = before["stats"]
    return stats["phase"] == "castle" and len(slot(before, "bag")) == 16 and stats["gold"] >= 20


def row_that_goes_next(page, name):
    region = page.get_by_role("region", name=name)
    kind = region.locator(".next").inner_text().removeprefix("Next out: ")
    assert kind
    return region.locator(".item").filter(has_text=kind).first


def held(page, name):
    return int(page.get_by_role("region", name=name).locator("h2 small").inner_text().split()[0])


def test_an_aim_stays_while_that_kind_of_card_is_held(loop_before):
    page = loop_before(loses_a_card_of_a_kind_still_held)
    click(page, row_that_goes_next(page, "Hand").get_by_role("button"))
    banner = page.locator(".cursor-banner").inner_text()
    press(page, ".")
    expect(page.locator(".log")).to_contain_text("Hand full")
    expect(page.locator(".cursor-banner")).to_have_text(banner, use_inner_text=True)
    click(page, page.locator(".target").first)
    assert held(page, "Hand") == 7


def test_an_aim_ends_with_the_last_card_of_its_kind(loop_before):
    page = loop_before(loses_the_last_of_a_kind("hand"))
    click(page, row_that_goes_next(page, "Hand").get_by_role("button"))
    expect(page.locator(".cursor-banner")).to_contain_text("choose")
    press(page, ".")
    expect(page.locator(".cursor-banner")).to_be_empty()


def test_no_frame_has_a_button_for_an_item_that_has_gone(loop_before):
    def loses_gear(before, after):
        bag = slot(before, "bag")
        gone = len(bag) == 16 and bag[0]["id"] not in after["items"]
        return gone and after["tick"] > before["tick"] and bag[0]["kind"] != "health_potion"

    page = loop_before(loses_gear)
    page.evaluate("""window.seen = new Set(), new MutationObserver(() => {
        for (const {title} of document.querySelectorAll(".actions button")) seen.add(title);
    }).observe(document.querySelector(".actions"), {childList: true, subtree: true})""")
    press(page, "Space")
    expect(page.locator(".log")).to_contain_text("Bag full")
    assert not [title for title in page.evaluate("[...seen]") if title.startswith("Equip ")]


def test_controls_keep_their_places_and_the_focus(loop_before):
    page = loop_before(lambda before, _: slot(before, "bag") and slot(before, "hand"))
    focused = page.get_by_role("region", name="Hand").get_by_role("button").first
    focused.focus()
    places = page.evaluate(BOXES)
    for _ in range(60):
        press(page, "g" if stat(page, "Phase").inner_text() == "castle" else ".")
        now = page.evaluate(BOXES)
        assert now == {mark: places.get(mark, box) for mark, box in now.items()}
        places |= now
    assert held(page, "Hand") > 3
    expect(focused).to_be_focused()


def test_a_double_click_sells_one_and_cannot_answer_the_question_of_a_purchase(loop_before):
    page = loop_before(shops_with_a_full_bag)
    gold = stat(page, "Gold").inner_text()
    click(page, button(page, "Buy sword"))
    expect(page.get_by_role("dialog")).to_contain_text("Buy sword")
    box = button(page, "Go ahead").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "n")
    expect(stat(page, "Gold")).to_have_text(gold)
    bag = page.get_by_role("region", name="Bag")
    for left in range(15, 11, -1):
        bag.get_by_role("button", name="Sell").first.dblclick()
        settle(page)
        assert held(page, "Bag") == left
    button(page, "Buy sword").dblclick()
    settle(page)
    assert held(page, "Bag") == 13


def test_a_late_click_on_an_item_that_has_gone_hits_nothing(loop_before):
    page = loop_before(loses_the_last_of_a_kind("bag"))
    box = row_that_goes_next(page, "Bag").get_by_role("button").first.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    press(page, ".")
    seq = page.locator(".run").get_attribute("data-seq")
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    settle(page)
    expect(page.locator(".run")).to_have_attribute("data-seq", seq)


def test_a_double_click_drinks_one_potion_and_takes_one_step(page, server):
    start_dungeon(page, server, "@!!!..>")
    press(page, RIGHT, RIGHT)
    button(page, "Drink").dblclick()
    settle(page)
    assert held(page, "Bag") == 1
    dungeon_cell(page, 5, 0).dblclick()
    settle(page)
    expect(dungeon_cell(page, 5, 0)).to_have_text("@")


def test_a_double_tap_is_one_action_but_two_moves(phone, server):
    def double_tap(target):
        box = target.bounding_box()
        # The times are given, so that a slow machine makes the same gesture.
        session, start = phone.context.new_cdp_session(phone), time.time()
        for index, kind in enumerate(["touchStart", "touchEnd"] * 2):
            points = [{"x": box["x"] + 20, "y": box["y"] + 20}] * (kind == "touchStart")
            touch = {"type": kind, "touchPoints": points, "timestamp": start + index * 0.05}
            session.send("Input.dispatchTouchEvent", touch)
        settle(phone)

    start_dungeon(phone, server, "@....>")
    double_tap(button(phone, "Move right"))
    expect(stat(phone, "Tick")).to_have_text("2")
    double_tap(button(phone, "Wait"))
    press(phone, RIGHT)
    expect(dungeon_cell(phone, 3, 0)).to_have_text("@")
    expect(stat(phone, "Tick")).to_have_text("4")


# Taps as a browser sends them that does not count them. All are made before any is sent, so that
# a slow machine makes the same gesture.
UNCOUNTED_TAPS = """(target, count) => Array.from({ length: count }, () => [
    new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }),
    new MouseEvent("mousedown", { bubbles: true, cancelable: true, detail: 1 }),
    new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }),
]).flat().forEach((event) => target.dispatchEvent(event))"""


def test_steady_tapping_counts_once_for_each_double_tap(phone, server):
    start_dungeon(phone, server, "@....>")
    button(phone, "Wait").evaluate(UNCOUNTED_TAPS, 6)
    settle(phone)
    press(phone, RIGHT)
    expect(dungeon_cell(phone, 1, 0)).to_have_text("@")
    expect(stat(phone, "Tick")).to_have_text("4")


def test_a_question_is_asked_for_an_aimed_action_too(chromium, server):
    def add_a_question(socket):
        def relay(text):
            message = json.loads(text)
            for offer in message.get("actions", []):
                offer["confirm"] = f"Really {offer['action']['do']}?"
            socket.send(json.dumps(message))

        socket.connect_to_server().on_message(relay)

    with open_page(chromium) as page:
        page.route_web_socket(server.ws_url, add_a_question)
        start_run(page, server, "sweeper", seed="1")
        click(page, cell(page, 0, 0), button="right")
        expect(page.get_by_role("dialog")).to_contain_text("Really flag?")
        expect(cell(page, 0, 0)).to_have_text("?")
        press(page, "y")
        expect(cell(page, 0, 0)).to_have_text("F")
