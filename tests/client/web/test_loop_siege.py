from playwright.sync_api import expect

from tests.support.browser import press, start_run, take_over
from tests.support.wire import Wire


def test_a_siege_shows_its_costs_its_rules_and_the_games_refusal(page, server):
    start_run(page, server, "loop", choose=["The challenge"])
    costs = page.get_by_role("region", name="Cost to build")
    expect(costs.get_by_role("listitem").filter(has_text="Village")).to_contain_text("200 gold")
    press(page, "3")
    expect(page.get_by_text("The next tower costs 100 gold")).to_be_visible()
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Only a win scores")


def test_a_cards_button_shows_its_price(signed_out_page, server):
    with Wire(server).register() as wire:
        run = wire.ok("new", game="loop", mode="siege", seed="a", paused=True)["run"]
        while not any("5 gold" in offer["label"] for offer in building_offers(wire)):
            if not wire.ok("step", ticks=5)["ticks"]:
                wire.act("depart")
        take_over(signed_out_page, server, wire, run)
        expect(signed_out_page.locator(".item", has_text="Trap card")).to_contain_text("5 gold")


def building_offers(wire):
    return [offer for offer in wire.ok("actions")["actions"] if offer["action"]["do"] == "place"]
