"""Spectators, links and replays."""

from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.client.web.steps import from_menu
from tests.support.browser import button, drawn_map, press, run_id, start_run, visit
from tests.support.wire import Wire

CORRIDOR = dungeon("@.......>")


def walk(wire, steps):
    for _ in range(steps):
        wire.act("move", dir="right")


def at_seq(page, seq):
    expect(page.locator(".run")).to_have_attribute("data-seq", str(seq))


def test_a_live_run_is_watched_read_only_with_its_title_as_text(page, server):
    title = "<img src=x><b>hi</b>"
    with Wire(server).register() as wire:
        run = wire.ok("new", game="dungeon", map_text=dungeon("@....>", name=title))["run"]
        visit(page, server, "live")
        row = page.get_by_role("listitem").filter(has_text=wire.name)
        expect(row).to_contain_text(title)
        row.get_by_role("link", name="Watch").click()
        assert wire.until("audience")["count"] == 1
        walk(wire, 2)
        at_seq(page, 2)
        expect(page.locator(".run-header")).to_contain_text(title)
        press(page, "ArrowRight")
        assert "@..>" in drawn_map(page)
        wire.ok("privacy", run=run, private=True)
        expect(page.locator(".ending")).to_contain_text("private")


def test_the_player_sees_the_audience_shares_a_link_and_shuts_it_out(page, server):
    start_run(page, server, "sweeper")
    with Wire(server) as wire:
        wire.ok("watch", run=run_id(page))
        expect(page.locator(".run-header")).to_contain_text("1 watching")
        press(page, "Escape")
        button(page, "Share a link").click()
        shared = f"{server.http_url}/#/watch/{run_id(page)}?player={wire.snapshot['player']}"
        expect(page.get_by_label("Link")).to_have_value(shared)
        press(page, "Escape", "Escape")
        button(page, "Make private").click()
        expect(page.locator(".badges")).to_have_text("private")
        assert wire.until("detached")["reason"] == "private"
    from_menu(page, "Share a link")
    expect(page.get_by_role("dialog")).to_contain_text("This run is private")


def test_the_replay_of_an_unfinished_run_has_no_link(page, server):
    start_run(page, server, "sweeper")
    visit(page, server, f"replay/{run_id(page)}")
    expect(page.locator(".run-header")).to_contain_text("replay of")
    from_menu(page, "Share a link")
    expect(page.get_by_role("dialog")).to_contain_text("Only you can replay")


def test_a_replay_steps_seeks_plays_and_is_shared_at_a_moment(page, server):
    with Wire(server).register() as wire:
        run = wire.ok("new", game="dungeon", map_text=CORRIDOR, seed="1")["run"]
        walk(wire, 8)
        wire.ok("leave")
    visit(page, server, f"watch/{run}")
    at_seq(page, 0)
    assert page.url.endswith(f"#/replay/{run}")
    press(page, ".", "ArrowRight", ".", ",")
    at_seq(page, 2)
    page.get_by_role("slider").fill("5")
    at_seq(page, 5)
    assert "@..>" in drawn_map(page)

    press(page, "Escape")
    button(page, "Share a link").click()
    page.goto(page.get_by_label("Link").input_value())
    page.reload()
    at_seq(page, 5)
    press(page, "+", "Space")
    expect(button(page, "Speed 2")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".ending")).to_contain_text("Victory")
    expect(page.locator(".toggle")).to_contain_text("Play")


def test_a_link_to_no_run_says_so(page, server):
    visit(page, server, "replay/nothing")
    expect(page.get_by_role("heading", name="That cannot be opened")).to_be_visible()
    expect(page.locator(".notice")).to_contain_text("an unfinished run")
