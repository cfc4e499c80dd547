"""Watching stays with the player."""

from playwright.sync_api import expect

from tests.client.web.maps import dungeon
from tests.support.browser import open_page, visit
from tests.support.server import ServerProcess
from tests.support.wire import Wire


def start(wire, title):
    return wire.ok("new", game="dungeon", map_text=dungeon("@..>", name=title))["run"]


def shows(page, title, seq):
    expect(page.locator(".run-header")).to_contain_text(title)
    expect(page.locator(".ending")).to_have_count(0)
    expect(page.locator(".run")).to_have_attribute("data-seq", str(seq))


def waits(page, wire):
    expect(page.get_by_text(f"Waiting for {wire.name}")).to_be_visible()


def test_a_watcher_stays_for_the_next_map_a_reload_and_a_new_name(page, server):
    with Wire(server).register() as wire:
        visit(page, server, f"watch/{start(wire, 'First')}")
        shows(page, "First", 0)
        wire.ok("abandon")
        waits(page, wire)
        second = start(wire, "Second")
        shows(page, "Second", 0)
    waits(page, wire)
    with Wire(server).login(wire.token) as wire:
        wire.ok("resume", run=second)
        wire.act("move", dir="right")
        shows(page, "Second", 1)
        wire.ok("rename", name="Fay")
        start(wire, "Third")
        shows(page, "Third", 0)
        page.reload()
        shows(page, "Third", 0)
        assert page.url.endswith("#/follow/Fay")


def test_a_link_to_a_run_that_was_left_waits_for_its_player(page, server):
    with Wire(server).register("Gus") as wire:
        run = start(wire, "First")
        wire.ok("leave")
        visit(page, server, f"watch/{run}?player=gus")
        waits(page, wire)
        start(wire, "Second")
        shows(page, "Second", 0)
    visit(page, server, "follow/nobody")
    expect(page.get_by_role("heading", name="That cannot be opened")).to_be_visible()


def test_a_watcher_stays_while_the_server_restarts(chromium, tmp_path):
    with ServerProcess(tmp_path) as server, open_page(chromium) as page:
        wire = Wire(server).register()
        run = start(wire, "Only")
        visit(page, server, f"watch/{run}")
        shows(page, "Only", 0)
        # The first restart finds the page watching a run, and the second following its player.
        for seq in (1, 2):
            server.kill()
            wire.close()
            server.start()
            waits(page, wire)
            wire = Wire(server).login(wire.token)
            wire.ok("resume", run=run)
            wire.act("move", dir="right")
            shows(page, "Only", seq)
        wire.close()


def test_a_watcher_of_one_run_goes_on_under_the_players_new_name(page, server):
    with Wire(server).register() as wire, Wire(server) as stranger:
        visit(page, server, f"watch/{start(wire, 'First')}")
        shows(page, "First", 0)
        wire.ok("rename", name=f"{wire.name}-2")
        start(stranger.register(wire.name), "Stranger's")
        start(wire, "Second")
        shows(page, "Second", 0)


def test_the_wait_ends_when_the_player_cannot_be_followed(chromium, tmp_path):
    with ServerProcess(tmp_path) as server, open_page(chromium) as page:
        with Wire(server).register() as wire:
            visit(page, server, f"follow/{wire.name}")
            waits(page, wire)
            wire.ok("rename", name="Hal")
        server.kill()
        server.start()
        expect(page.get_by_text("There is no such player.")).to_be_visible()
        with Wire(server).login(wire.token) as wire:
            visit(page, server, f"watch/{start(wire, 'Last')}")
            shows(page, "Last", 0)
            wire.ok("unregister")
        expect(page.get_by_text("There is no such player.")).to_be_visible()
