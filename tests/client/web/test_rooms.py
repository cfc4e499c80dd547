"""Getting into a room, and what can be done there before a match."""

from playwright.sync_api import expect

from tests.client.web.steps import fits, hand_over, link
from tests.support.browser import FAR_HOST, PHONE, button, open_page, visit
from tests.support.wire import Wire
from tickhold_client.terminal.seats import seat_colour


def member(page, name):
    return page.locator(".members li", has_text=name)


def test_a_newcomer_on_a_phone_follows_a_link_chats_mutes_and_is_kicked(chromium, server):
    with open_page(chromium, PHONE) as page, Wire(server).register("W" * 24) as host:
        code = host.ok("host", game="sweeper", kind="shared")["room"]
        for text in ("<b>bold</b>", "a\u202eb\nc", "\uff37" * 300):
            host.ok("say", text=text)
        address = f"http://{FAR_HOST}:{server.http_port}/#/join/{code}"
        page.goto(address.lower())
        page.get_by_label("Your name").fill("Chloë")
        page.keyboard.press("Enter")
        lines = page.get_by_role("log").locator("p > bdi")
        expect(lines).to_have_text(["<b>bold</b>", r"a\u{202e}b\u{a}c", "\uff37" * 300])
        fits(page.locator("body"), whole=False)
        assert page.get_by_role("log").evaluate("log => log.scrollWidth <= log.clientWidth")
        expect(page.get_by_text(f"--server {FAR_HOST} bot sweeper --join {code}")).to_be_visible()
        expect(button(page, "Kick")).to_have_count(0)

        assert page.evaluate("navigator.clipboard") is None
        button(page, "Copy link").tap()
        page.get_by_label("Message", exact=True).press("Control+v")
        page.keyboard.press("Enter")
        while (line := host.until("chat"))["player"] != "Chloë":
            pass
        assert line["text"] == address

        button(page, "Mute").click()
        button(page, f"Mute {host.name}").click()
        expect(lines).to_have_text([address])
        page.reload()
        expect(member(page, host.name)).to_contain_text("muted")
        expect(lines).to_have_text([address])
        button(page, "Mute").click()
        button(page, "Unmute").click()
        expect(lines).to_have_count(4)

        host.ok("kick", player="Chloë")
        expect(page.locator(".notice").first).to_contain_text("The host has removed you")
        page.reload()
        expect(page.get_by_role("heading", name="You cannot join that room")).to_be_visible()


def test_hosting_the_lists_a_pasted_link_and_a_quick_match(signed_out_page, server):
    page = signed_out_page
    with Wire(server).register("ada") as ada, Wire(server).register("bob") as bob:
        code = bob.ok("host", game="dungeon", kind="race", public=True)["room"]
        visit(page, server, "together")
        expect(page.get_by_label("Public rooms")).to_contain_text(f"{code}1 of 8")
        hand_over(page, server, ada)
        link(page, "Play together").click()
        page.get_by_label("code or link").fill(f"{server.http_url}/#/join/{code}")
        button(page, "Join").click()
        expect(member(page, "bob")).to_contain_text("host")
        page.keyboard.press("r")
        expect(page.get_by_text("Waiting for bob to be ready.")).to_be_visible()
        button(page, "Leave").click()
        button(page.get_by_label("Dungeon"), "Quick race").click()
        expect(page.locator("h1")).to_contain_text(code)

        link(page, "Together").click()
        expect(page.get_by_label("Your rooms")).to_contain_text(code)
        link(page.get_by_label("Loop"), "Host").click()
        page.get_by_label("Most players").select_option("3")
        button(page, "Open the room").click()
        expect(page.locator(".room header")).to_contain_text("Council")
        bob.ok("join", room=page.locator("h1 code").inner_text())
        room = bob.pushes[-1]
        assert (room["kind"], room["size"], room["turn_seconds"]) == ("shared", 3, 60)
        button(page, "Kick bob").click()
        page.keyboard.press("y")
        assert bob.until("parted")["reason"] == "kicked"


def test_a_ready_member_who_is_offline_is_waited_for(signed_out_page, server):
    page = signed_out_page
    with Wire(server).register("gone") as gone:
        code = gone.ok("host", game="dungeon", kind="race")["room"]
        gone.ok("ready", ready=True)
    with Wire(server).register() as stays:
        hand_over(page, server, stays)
        visit(page, server, f"join/{code}")
        expect(member(page, "gone")).to_contain_text("offline")
        page.keyboard.press("r")
        expect(page.get_by_text("Waiting for gone to come back.")).to_be_visible()


def test_every_seat_has_the_colour_that_the_terminal_gives_it(page, server):
    visit(page, server, "together")
    colours = page.evaluate(
        "import('/rooms/seats.js').then((seats) => [...Array(8).keys()].map(seats.seatColour))"
    )
    assert colours == [seat_colour(seat) for seat in range(8)]
