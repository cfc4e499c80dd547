"""Spectators, replays, leaderboards and the daily challenge."""

from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.support.browser import button, drawn_map, press, run_id, settle, start_run, visit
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
        expect(page.get_by_label("Link")).to_have_value(f"{server.http_url}/#/watch/{run_id(page)}")
        press(page, "Escape", "Escape")
        button(page, "Make private").click()
        expect(page.locator(".badges")).to_have_text("private")
        assert wire.until("detached")["reason"] == "private"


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


def test_a_leaderboard_row_leads_to_its_replay(page, server):
    with Wire(server).register() as wire:
        wire.ok("new", game="loop", mode="survival", paused=True)
        wire.ok("abandon")
    visit(page, server, "scores/loop")
    expect(page.get_by_text("No ranked run")).to_be_visible()
    page.get_by_label("Mode").select_option("survival")
    page.get_by_role("row", name=wire.name).get_by_role("link", name="Replay").click()
    expect(page.locator(".run-header")).to_contain_text(f"replay of {wire.name}")


def test_the_daily_has_one_attempt_and_its_own_board(page, server):
    visit(page, server)
    card = page.get_by_role("article", name="Sweeper")
    card.get_by_role("button", name="Daily").click()
    expect(page.get_by_role("dialog")).to_contain_text("one attempt")
    button(page, "Start").click()
    expect(page.locator(".badges")).to_contain_text("daily")
    settle(page)
    press(page, "Escape")
    button(page, "Abandon").click()
    page.keyboard.press("y")
    page.get_by_role("link", name="Main menu").click()
    card.get_by_role("link", name="Daily scores").click()
    expect(page.locator("tr.mine")).to_contain_text("guest-")


def test_a_link_to_no_run_says_so(page, server):
    visit(page, server, "replay/nothing")
    expect(page.get_by_role("heading", name="That cannot be opened")).to_be_visible()
