"""A run on a phone, upright and sideways, judged by measuring boxes."""

import pytest
from playwright.sync_api import expect

from tests.client.web.maps import LEFT, RIGHT, SWEEPER_SEED, TO_THE_MERCHANT, start_dungeon
from tests.client.web.steps import abandon, forget_accounts
from tests.support.browser import (
    button,
    cell,
    press,
    settle,
    start_run,
    take_over,
    visit,
)
from tests.support.wire import Wire

GAMES = ["loop", "dungeon", "sweeper", "lights"]
# Keys after which the log has a line, and the request that each makes.
OPENINGS = {"loop": ["."] * 30, "dungeon": [RIGHT] * 4, "sweeper": [RIGHT] * 4, "lights": ["Space"]}
REQUESTS = {
    ".": {"t": "step", "ticks": 1},
    RIGHT: {"t": "act", "action": {"do": "move", "dir": "right"}},
    "Space": {"t": "act", "action": {"do": "press"}},
}
ALWAYS_SEEN = [".stats dd", ".goals li", ".log p:last-child", ".inspector", ".grid .player"]
TARGETS = ".run :is(button, a, .field, [type=range])"
# What is wrong with each match: partly off the screen, cut off or covered, or too small.
FAULTS = """([selector, least]) => [...document.querySelectorAll(selector)]
    .filter((element) => least === 0 || element.checkVisibility())
    .flatMap((element) => {
        const {left, top, right, bottom, width, height} = element.getBoundingClientRect();
        const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
        const seen = corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
        const name = `${selector} ${element.textContent}`;
        if (!seen) return `${name} is out of sight`;
        return Math.min(width, height) < least ? `${name} is ${width} by ${height}` : [];
    })"""


@pytest.fixture(params=["upright", "sideways"])
def page(request, borrow_page):
    with borrow_page(request.param) as page:
        yield page


def faults(page, selector, least=0):
    assert page.locator(selector).count(), selector
    return page.evaluate(FAULTS, [selector, least])


def assert_all_in_sight(page):
    settle(page)
    found = [fault for selector in ALWAYS_SEEN for fault in faults(page, selector)]
    assert found + faults(page, TARGETS, 44) + faults(page, ".grid .player", 44) == []
    size = "({width: document.body.scrollWidth, height: document.documentElement.scrollHeight})"
    assert page.evaluate(size) == page.viewport_size
    board = page.locator(".map-view").bounding_box()
    assert min(board["width"], board["height"]) >= 5 * 44


def start_after(page, server, game, keys):
    """Open a run in which a wire has done what these keys do, which is faster than the page."""
    forget_accounts(page, server)
    with Wire(server).register() as wire:
        run = wire.ok("new", game=game, seed="1", paused=game == "loop")["run"]
        for key in keys:
            wire.ok(**REQUESTS[key])
        take_over(page, server, wire, run)


def tap(page, target):
    target.tap()
    settle(page)


@pytest.mark.parametrize("game", GAMES)
def test_a_player_sees_everything_at_once(page, server, game):
    *earlier, last = OPENINGS[game]
    start_after(page, server, game, earlier)
    press(page, last)
    assert_all_in_sight(page)


@pytest.mark.parametrize("game", GAMES)
def test_so_does_a_spectator_and_one_who_replays(page, server, game):
    with Wire(server).register() as wire:
        run = wire.ok("new", game=game, seed="1", paused=game == "loop")["run"]
        visit(page, server, f"watch/{run}")
        expect(page.locator(".badges")).to_contain_text(wire.name)
        for key in OPENINGS[game]:
            wire.ok(**REQUESTS[key])
        expect(page.locator(".run")).to_have_attribute("data-seq", str(wire.mirror.seq))
        assert_all_in_sight(page)
        wire.ok("abandon")
    skipped = max(0, len(OPENINGS[game]) - 4)
    visit(page, server, f"replay/{run}?at={skipped}")
    expect(page.locator(".badges")).to_contain_text("replay")
    press(page, *[RIGHT] * (len(OPENINGS[game]) - skipped))
    assert_all_in_sight(page)


def test_a_refusal_the_merchant_and_the_ending_are_in_sight(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED, choose=["Blood Pact"])
    press(page, *TO_THE_MERCHANT, *"t" * 15, LEFT)
    assert faults(page, ".remark") == []
    assert_all_in_sight(page)
    tap(page, button(page, "For sale"))
    assert faults(page, ".slots button", 44) == []
    tap(page, button(page, "Buy Healing"))
    expect(page.locator(".remark")).to_contain_text("merchant heals")
    abandon(page)
    assert_all_in_sight(page)


@pytest.mark.parametrize(("game", "name"), [("loop", "barrows"), ("dungeon", "counting-house")])
def test_the_longest_goals_fit(page, server, game, name):
    visit(page, server, f"new/{game}?map={name}")
    button(page, "Start").click()
    settle(page)
    assert page.locator(".goals li").count() >= 4
    assert faults(page, ".goals li") + faults(page, TARGETS, 44) == []


def test_a_large_map_follows_the_player(page, server):
    start_dungeon(page, server, "@" + "." * 14 + "w", *["."] * 12, ">")
    for key in [RIGHT] * 15 + ["ArrowDown"] * 12:
        press(page, key)
        assert faults(page, ".grid .player", 44) == []


def test_a_far_tile_can_be_flagged(page, server):
    start_run(page, server, "sweeper", seed=SWEEPER_SEED)
    tap(page, button(page, "Flag or unflag"))
    tap(page, cell(page, 0, 0))
    tap(page, cell(page, 0, 0))
    expect(cell(page, 0, 0)).to_have_text("F")


def test_a_far_site_can_be_built_on_while_the_hero_walks(page, server):
    start_after(page, server, "loop", OPENINGS["loop"])
    tap(page, button(page, "Items"))
    tap(page, page.locator("[data-slot=hand] button").first)
    expect(page.locator(".slots")).to_be_hidden()
    site = page.locator(".target").last
    tap(page, site)
    place = site.bounding_box()
    press(page, *"." * 8)
    assert site.bounding_box() == place
    tap(page, site)
    expect(page.locator(".log p").last).to_contain_text("Built")
