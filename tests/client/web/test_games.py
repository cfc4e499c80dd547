"""Playing each game in the page."""

import json

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import (
    LEFT,
    MARGIN,
    RIGHT,
    RING,
    SWEEPER_SEED,
    TO_THE_MERCHANT,
    dungeon,
    dungeon_cell,
    start_dungeon,
)
from tests.support.browser import (
    PHONE,
    button,
    cell,
    click,
    drawn_map,
    hold,
    press,
    start_run,
    stat,
    take_over,
    visit,
)
from tests.support.wire import Wire


def test_dungeon_is_won_by_keys_and_travel_with_crafting_on_the_way(page, server):
    start_dungeon(page, server, "@ww$#>", "......")
    press(page, RIGHT, "d")
    expect(page.locator(".recipes")).to_contain_text("Missing: 1 treasure or 1 key")
    press(page, "l")
    click(page, button(page, "Build a shield"))
    expect(page.get_by_role("region", name="Bag")).to_contain_text("Shield")
    dungeon_cell(page, 5, 0).click()
    expect(page.locator(".ending")).to_contain_text("Victory")
    page.keyboard.press("r")
    expect(page.locator(".ending")).to_be_hidden()
    assert "@ww$#>" in drawn_map(page)


def test_a_fatal_step_asks_first_and_enter_declines(page, server):
    start_dungeon(page, server, "####", "#@Z#", "####", "...>")
    dungeon_cell(page, 2, 1).hover()
    expect(page.locator(".inspector")).to_contain_text("a fight costs")
    press(page, RIGHT)
    expect(page.get_by_role("dialog")).to_contain_text("would kill you")
    press(page, "Enter")
    expect(page.locator(".run")).to_have_attribute("data-seq", "0")
    press(page, RIGHT, "y")
    expect(page.locator(".ending")).to_contain_text("Defeat")


def test_dungeon_shows_its_tick_a_pressed_switch_and_what_the_map_file_says(page, server):
    start_dungeon(page, server, "@O_.>", "O....", about="Push <b>first</b>.")
    expect(page.locator(".goals")).to_contain_text("Push <b>first</b>.")
    press(page, RIGHT)
    expect(stat(page, "Tick")).to_have_text("1")
    pushed, plain = dungeon_cell(page, 2, 0), dungeon_cell(page, 0, 1)
    assert (pushed.inner_text(), plain.inner_text()) == ("0", "O")
    assert pushed.get_attribute("data-colour") != plain.get_attribute("data-colour")


def test_loop_shows_what_the_map_file_says(page, server):
    text = json.dumps({"path": RING, "about": "Mind the slugs."})
    start_run(page, server, "loop", map_file=text.encode())
    expect(page.locator(".goals")).to_contain_text("Mind the slugs.")


def test_a_continued_run_shows_its_earlier_log(page, server):
    start_dungeon(page, server, "@w$>")
    press(page, RIGHT, RIGHT)
    lines = page.locator(".log p").all_inner_texts()
    assert len(lines) == 2
    page.reload()
    expect(page.locator(".log p")).to_have_text(lines)


def test_the_private_badge_follows_a_change_made_elsewhere(signed_out_page, server):
    with Wire(server).register() as wire:
        run = wire.ok("new", game="sweeper")["run"]
        take_over(signed_out_page, server, wire, run)
        for private in (True, False):
            wire.ok("privacy", run=run, private=private)
            expect(signed_out_page.locator(".badges")).to_have_text("private" * private)


def test_sweeper_says_its_goal_at_once_and_answers_a_purchase(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED, choose=["Blood Pact"])
    expect(page.locator(".goals")).to_contain_text("Find the stair on each floor")
    press(page, *TO_THE_MERCHANT, *"t" * 15)
    click(page, button(page, "Buy Healing"))
    expect(page.locator(".inspector")).to_contain_text("The merchant heals 12 HP for 15 gold.")


def test_a_large_map_scrolls_with_the_player(page, server):
    start_dungeon(page, server, ">" + "." * 100 + "@")
    expect(page.locator(".player")).to_be_in_viewport()
    expect(dungeon_cell(page, 0, 0)).not_to_be_in_viewport()


def test_sweeper_never_turns_an_ambush_into_a_fight_unasked(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED)
    hold(page, RIGHT, repeats=3)
    expect(stat(page, "Moves")).to_have_text("1")
    press(page, RIGHT, RIGHT)
    hold(page, RIGHT, repeats=3)
    expect(cell(page, 14, 8)).to_have_text("E")
    expect(page.get_by_role("dialog")).to_be_hidden()
    hold(page, RIGHT, repeats=3)
    expect(page.get_by_role("dialog")).to_contain_text("A fight costs")
    press(page, "y")
    expect(cell(page, 14, 8)).to_have_text("@")


def test_sweeper_flags_by_key_cursor_and_mouse(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED, choose=["Blood Pact"])
    press(page, f"Shift+{LEFT}", "f", RIGHT, RIGHT, "f")
    click(page, cell(page, 0, 8), button="right")
    assert drawn_map(page).splitlines()[8] == "F????????F@?F???????"
    press(page, LEFT)
    expect(page.locator(".inspector")).to_contain_text("cannot go that way")
    expect(page.locator(".near")).to_have_count(9)
    press(page, "T")
    expect(stat(page, "Gold")).to_have_text("1")


def test_sweeper_travels_to_the_stair_and_asks_before_climbing(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED)
    press(page, *TO_THE_MERCHANT)
    expect(page.get_by_role("region", name="For sale")).to_contain_text("Healing")
    press(page, ">")
    assert "@U" in drawn_map(page)
    expect(page.get_by_role("dialog")).to_contain_text("no way back")
    press(page, "y")
    expect(stat(page, "Floor")).to_have_text("2")
    press(page, "Escape")
    button(page, "Abandon").click()
    button(page, "Abandon").click()
    expect(page.get_by_role("table", name="Score")).to_contain_text("1 × 100")  # noqa: RUF001
    assert "?" not in drawn_map(page)


def test_a_finger_inspects_first_and_flags_by_a_long_press(phone, server):
    start_run(phone, server, "sweeper", seed=SWEEPER_SEED)
    cell(phone, 11, 8).tap()
    expect(phone.locator(".inspector")).to_contain_text("Dark")
    expect(stat(phone, "Moves")).to_have_text("0")
    cell(phone, 11, 8).tap()
    expect(cell(phone, 11, 8)).to_have_text("@")
    button(phone, "Move up").tap()
    expect(cell(phone, 11, 7)).to_have_text("@")
    cell(phone, 3, 3).scroll_into_view_if_needed()
    box = cell(phone, 3, 3).bounding_box()
    touch = {"type": "touchStart", "touchPoints": [{"x": box["x"] + 9, "y": box["y"] + 9}]}
    session = phone.context.new_cdp_session(phone)
    session.send("Input.dispatchTouchEvent", touch)
    expect(cell(phone, 3, 3)).to_have_text("F")
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_loop_is_walked_equipped_built_and_traded(page, server):
    start_run(page, server, "loop", map_file=json.dumps({"path": RING}).encode(), seed="1")
    press(page, ".")
    expect(page.locator(".grid .player")).to_have_count(1)
    click(page, button(page, "Speed 8"))
    press(page, "Space")
    shop = page.get_by_role("region", name="Castle shop")
    expect(shop).to_be_visible()

    press(page, "e", "1")
    expect(page.locator(".slot.single .item")).to_have_count(1)

    hand = page.get_by_role("region", name="Hand")
    cards = int(hand.locator("h2 small").inner_text()[0])
    click(page, hand.get_by_role("button").first)
    click(page, page.locator(".target").first)
    expect(hand.locator("h2 small")).to_have_text(f"{cards - 1} / 8")
    press(page, hand.locator("kbd").first.inner_text(), "Tab", "Enter")
    expect(hand.locator("h2 small")).to_have_text(f"{cards - 2} / 8")

    gold = int(stat(page, "Gold").inner_text())
    sale = page.get_by_role("region", name="Bag").get_by_role("button", name="Sell").first
    while sale.count():
        gold += int(sale.inner_text().split()[1])
        click(page, sale)
    click(page, shop.get_by_role("button", name="Buy health potion"))
    expect(stat(page, "Gold")).to_have_text(str(gold - 10))

    press(page, "Space", "g")
    expect(shop).to_be_hidden()


def test_help_stops_the_clock_and_explains_the_symbols(page, server):
    start_run(page, server, "loop")
    press(page, "Space", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Vampire castle")
    expect(page.locator(".toggle")).to_contain_text("Play")
    press(page, "Escape")
    expect(page.locator(".toggle")).to_contain_text("Pause")


def test_options_come_from_the_schema_and_unrank_the_run(page, server):
    visit(page, server, "new/dungeon?map=maze")
    expect(page.locator(".ranking")).to_contain_text("Ranked")
    page.get_by_text("More choices").click()
    page.get_by_role("spinbutton", name="Width").fill("9")
    expect(page.locator(".ranking")).to_have_text("Unranked, because you changed an option.")
    page.get_by_role("radio", name="First steps").check()
    expect(page.get_by_role("spinbutton", name="Width")).to_be_hidden()
    expect(page.locator(".ranking")).to_contain_text("Ranked")
    page.get_by_role("radio", name="The maze").check()
    page.get_by_role("textbox", name="Start").fill("one")
    button(page, "Start unranked").click()
    expect(page.locator("form .notice")).to_contain_text("must be a list")
    page.get_by_role("textbox", name="Start").fill("3, 1")
    button(page, "Start unranked").click()
    expect(dungeon_cell(page, 3, 1)).to_have_text("@")
    assert len(drawn_map(page).splitlines()[0]) == 9 + 2 * MARGIN


def test_a_locked_mode_says_how_to_open_it(page, server):
    visit(page, server, "new/sweeper?mode=doom")
    expect(page.get_by_role("radio", name="Doom")).to_be_disabled()
    expect(page.get_by_role("radio", name="Normal").first).to_be_checked()
    expect(page.locator(".unlock")).to_contain_text("Win a run")


@pytest.mark.parametrize(
    ("mark", "encoding", "name"),
    [
        ("", "utf-8", "Café €"),
        ("\ufeff", "utf-8", "Café €"),
        ("\ufeff", "utf-16-le", "Café €"),
        ("\ufeff", "utf-16-be", "Café €"),
        ("", "cp1252", "Caf\ufffd \ufffd"),
    ],
)
def test_a_map_file_loads_however_it_was_saved(page, server, mark, encoding, name):
    text = dungeon("@.>", name="NAME").replace("NAME", "Café €")
    start_run(page, server, "dungeon", map_file=f"{mark}{text}\r\n".encode(encoding))
    assert "@.>" in drawn_map(page)
    expect(page.locator(".run-header bdi")).to_have_text(name)


def test_a_map_files_warnings_are_shown_before_play(page, server):
    start_run(page, server, "dungeon", map_file=dungeon("@.").encode("utf-16"))
    expect(page.get_by_role("dialog", name="Before you play")).to_contain_text("exit")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{\n"a" 1}', "ine 2"), (b" " * 2**21, "bytes")],
    ids=["broken", "large"],
)
def test_a_bad_map_file_keeps_the_form_and_names_the_cause(page, server, content, cause):
    visit(page, server, "new/dungeon")
    upload = {"name": "map.json", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("Or open a map file").set_input_files(upload)
    button(page, "Start unranked").click()
    expect(page.locator("form .notice")).to_contain_text(cause)
    button(page, "Use a listed map").click()
    expect(page.locator(".ranking")).to_contain_text("Ranked")
