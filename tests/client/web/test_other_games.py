"""Games from other packages need no change to the page."""

from playwright.sync_api import expect

from tests.client.examples.test_lights import SEED, keys_that_win
from tests.support.browser import cell, click, drawn_map, press, start_run
from tests.support.wire import Wire


def test_lights_is_won(page, server):
    with Wire(server) as wire:
        wire.ok("new", game="lights", seed=SEED, practice=True)
        keys = keys_that_win(wire.view)
    start_run(page, server, "lights", seed=SEED)
    assert {"@", "*"} <= set(drawn_map(page))
    press(page, *["Space" if key == "space" else f"Arrow{key.title()}" for key in keys])
    expect(page.locator(".ending[data-status=won]")).to_contain_text("All is dark.")


def test_a_game_with_no_player_entity_is_played_by_keys_and_by_pointing(page, server):
    start_run(page, server, "coins")
    press(page, "f", "ArrowRight", "Enter")
    expect(cell(page, 1, 0)).to_have_text("H")
    click(page, cell(page, 3, 0))
    expect(cell(page, 3, 0)).to_have_text("H")
