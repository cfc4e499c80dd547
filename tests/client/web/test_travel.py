"""Questions, travel and held keys in the page, all of which follow the offers and the legend."""

from playwright.sync_api import expect

from tests.client.web.maps import RIGHT, SWEEPER_SEED, UP, dungeon_cell, start_dungeon
from tests.support.browser import button, cell, click, drawn_map, hold, press, start_run, stat


def question(page):
    return page.get_by_role("dialog")


def remark(page):
    return page.locator(".remark")


def test_a_fatal_wait_asks_by_key_button_and_list(page, server):
    start_dungeon(page, server, "#####", "#@Z##", "#####", "....>")
    for wait in (
        lambda: press(page, "Space"),
        lambda: click(page, button(page, "Wait")),
        lambda: press(page, "Enter", "1"),
    ):
        wait()
        expect(question(page)).to_contain_text("kill you")
        press(page, "n")
        expect(stat(page, "Tick")).to_have_text("0")
    press(page, "Space", "y")
    expect(page.locator(".ending")).to_contain_text("Defeat")


def test_a_step_to_where_an_enemy_would_kill_asks(page, server):
    start_dungeon(page, server, "#####", "#@.Z#", "#####", "....>")
    press(page, RIGHT)
    expect(question(page)).to_contain_text("kill you")
    press(page, "n")


def test_a_held_key_stops_at_a_wall_without_spending_a_turn(page, server):
    start_dungeon(page, server, "@..#>")
    hold(page, RIGHT, repeats=6)
    assert "@#>" in drawn_map(page)
    expect(stat(page, "Tick")).to_have_text("2")
    hold(page, RIGHT, repeats=6)
    expect(stat(page, "Tick")).to_have_text("3")


def test_a_held_key_stops_before_a_tile_to_avoid(page, server):
    start_dungeon(page, server, "@..k..#>")
    hold(page, RIGHT, repeats=6)
    assert "@k" in drawn_map(page)
    expect(remark(page)).to_contain_text("Key ahead")


def test_travel_passes_a_far_spider_and_a_hunter_who_cannot_reach(page, server):
    start_dungeon(page, server, "#########", "#@.....>#", "#########", "######M##", "#########...s")
    dungeon_cell(page, 7, 1).click()
    expect(page.locator(".ending")).to_contain_text("Victory")


def test_travel_stops_at_a_warning_and_asks_when_it_is_the_first_step(page, server):
    start_dungeon(page, server, "###########", "#@.......M#", "###########", ">")
    click(page, dungeon_cell(page, 8, 1))
    warning, tick = remark(page).inner_text(), stat(page, "Tick").inner_text()
    assert "mercenary close" in warning
    assert tick != "0"
    click(page, dungeon_cell(page, 8, 1))
    expect(question(page)).to_contain_text(warning)
    press(page, "n")
    expect(stat(page, "Tick")).to_have_text(tick)
    click(page, dungeon_cell(page, 8, 1))
    press(page, "y")
    expect(stat(page, "Tick")).to_have_text(str(int(tick) + 1))
    expect(remark(page)).to_contain_text("a fight")


def test_travel_goes_around_what_it_should_avoid_and_asks_if_it_cannot(page, server):
    start_dungeon(page, server, "#########", "#@k..k.>#", "#...#####", "#########")
    click(page, dungeon_cell(page, 4, 1))
    assert "#.k.@k.>#" in drawn_map(page)
    click(page, dungeon_cell(page, 6, 1))
    expect(question(page)).to_contain_text("crosses: Key")
    press(page, "y")
    assert "#.k...@>#" in drawn_map(page)


def test_travel_goes_through_a_portal_and_ends_beside_a_chosen_one(page, server):
    start_dungeon(page, server, "##########", "#@.X#X..>#", "##########")
    click(page, dungeon_cell(page, 7, 1))
    assert "#X.@>#" in drawn_map(page)
    click(page, dungeon_cell(page, 5, 1))
    assert "#X@.>#" in drawn_map(page)


def test_travel_ends_beside_a_dark_tile_and_says_when_there_is_no_way(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED)
    press(page, UP, UP, UP)
    click(page, cell(page, 10, 9))
    expect(cell(page, 10, 8)).to_have_text("@")
    expect(cell(page, 10, 9)).to_have_text("?")
    click(page, cell(page, 0, 0))
    expect(remark(page)).to_have_text("There is no way there.")


def test_any_key_stops_travel(page, server):
    start_dungeon(page, server, "#" * 15, "#@" + "." * 11 + ">#", "#" * 15)
    page.evaluate("""new MutationObserver((_, observer) => {
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Shift", bubbles: true}));
    }).observe(document.querySelector(".stats"), {childList: true, subtree: true})""")
    click(page, dungeon_cell(page, 13, 1))
    assert 0 < int(stat(page, "Tick").inner_text()) < 12
