"""One's own account: guests, names, signing out, switching and deleting."""

import json

import pytest
from playwright.sync_api import expect

from tests.client.web.steps import abandon, enter, hand_over, link, sign_out, signed_in_as
from tests.support.browser import button, run_id, settle, start_run, visit
from tests.support.wire import Wire

FORBID_WRITING = """Storage.prototype.setItem = () => {
    throw new DOMException("Full", "QuotaExceededError");
}"""


@pytest.fixture
def page(signed_out_page):
    return signed_out_page


def become_guest(page, server):
    start_run(page, server, "sweeper")
    return page.locator("#account").inner_text()


def record_requests(page, sent):
    def listen(socket):
        socket.on("framesent", lambda frame: sent.append(json.loads(frame)["t"]))

    page.on("websocket", listen)


def test_a_guest_takes_a_name_and_a_password_and_keeps_runs_and_scores(page, server):
    become_guest(page, server)
    run = run_id(page)
    abandon(page)
    link(page, "Main menu").click()
    link(page, "Take a name").click()
    with Wire(server).register() as other:
        page.get_by_label("New name").fill(other.name)
    button(page, "Take this name").click()
    expect(page.get_by_role("alert").filter(has_text="name")).to_be_visible()
    page.get_by_label("New name").fill("Dora")
    button(page, "Take this name").click()
    page.get_by_role("dialog", name="Set a password").get_by_label("New password").fill("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_text("This account has a password.")).to_be_visible()
    visit(page, server, "scores/sweeper")
    page.reload()
    expect(page.locator("tr.mine")).to_contain_text("Dora")
    with Wire(server) as wire:
        wire.ok("login", name="Dora", password="secret")
        assert [row["run"] for row in wire.ok("runs")["runs"]] == [run]


def test_signing_out_warns_without_a_password_and_kills_the_token_in_every_tab(page, server):
    with Wire(server).register() as wire:
        wire.ok("new", game="sweeper")
        hand_over(page, server, wire)
    other_tab = page.context.new_page()
    visit(other_tab, server, "runs")
    expect(other_tab.locator(".rows li")).to_have_count(1)
    link(page, wire.name).click()
    button(page, "Sign out").click()
    expect(page.get_by_role("dialog")).to_contain_text("has no password")
    button(page, "Sign out anyway").click()
    signed_in_as(page, "Sign in")
    signed_in_as(other_tab, "Sign in")
    expect(other_tab.locator(".rows li")).to_have_count(0)
    with Wire(server) as again:
        assert again.refused("login", token=wire.token) == "unauthorized"


def test_a_guest_who_logs_in_can_go_back_even_after_signing_out(page, server):
    guest = become_guest(page, server)
    with Wire(server).register(password="secret") as wire:
        visit(page, server, "account")
        button(page, "Switch account").click()
        enter(page, wire.name, "secret")
        signed_in_as(page, wire.name)
    page.reload()
    button(page, f"Go back to {guest}").click()
    signed_in_as(page, guest)
    button(page, f"Go back to {wire.name}").click()
    expect(page.get_by_role("heading", name=wire.name)).to_be_visible()
    sign_out(page)
    signed_in_as(page, "Sign in")
    start_run(page, server, "sweeper")
    button(page, f"Go back to {guest}").click()
    expect(page.locator(".run")).to_be_visible()
    visit(page, server, "runs")
    expect(page.locator(".rows li")).to_have_count(2)


def test_a_link_replaces_a_guest_only_if_agreed_and_leaves_a_way_back(page, server):
    guest = become_guest(page, server)
    page.goto(f"{server.http_url}/#token=wrong")
    expect(page.locator(".toast")).to_contain_text("not valid")
    with Wire(server).register() as wire:
        page.goto(f"{server.http_url}/#token={wire.token}")
        expect(page.get_by_role("dialog")).to_contain_text(guest)
        assert wire.token not in page.url
        button(page, "Stay").click()
        page.reload()
        signed_in_as(page, guest)
        page.goto(f"{server.http_url}/#token={wire.token}")
        button(page, "Switch").click()
        expect(page.locator(".toast")).to_contain_text(wire.name)
        page.reload()
        link(page, wire.name).click()
    button(page, f"Go back to {guest}").click()
    signed_in_as(page, guest)


def test_a_token_stored_by_release_0_1_still_logs_in(new_page, server):
    page = new_page
    with Wire(server).register() as wire:
        held = json.dumps({"name": wire.name, "token": wire.token})
        slot = f"tickhold.account.{wire.hello['instance']}"
    page.add_init_script(f"localStorage.setItem({slot!r}, {held!r})")
    visit(page, server)
    signed_in_as(page, wire.name)


def test_a_link_to_play_asks_to_log_in_and_makes_no_guest(new_page, server):
    page = new_page
    record_requests(page, sent := [])
    with Wire(server).register(password="secret") as wire:
        run = wire.ok("new", game="sweeper")["run"]
    visit(page, server, f"play/{run}")
    expect(page.get_by_role("heading", name="Log in to play this run")).to_be_visible()
    enter(page, wire.name, "secret")
    settle(page)
    assert run_id(page) == run
    assert "login" in sent
    assert "register" not in sent
    visit(page, server, "play/another")
    expect(page.get_by_text(f"{wire.name} has no such run")).to_be_visible()


def test_two_tabs_that_start_at_once_make_one_account(new_page, server):
    page = new_page
    tabs, sent = [page, page.context.new_page()], []
    for tab in tabs:
        record_requests(tab, sent)
        visit(tab, server, "new/sweeper")
        button(tab, "Start").evaluate(
            "start => { new BroadcastChannel('cue').onmessage = () => start.click() }"
        )
    page.evaluate("new BroadcastChannel('cue').postMessage('')")
    for tab in tabs:
        settle(tab)
    assert sent.count("register") == 1
    visit(page, server, "runs")
    expect(page.locator(".rows li")).to_have_count(2)


def test_no_name_is_taken_where_its_token_cannot_be_kept(new_page, server):
    page = new_page
    record_requests(page, sent := [])
    page.add_init_script(FORBID_WRITING)
    visit(page, server, "new/sweeper")
    button(page, "Start").click()
    expect(page.locator("form .notice")).to_contain_text("could not keep it")
    link(page, "Sign in").click()
    enter(page, "Eve", "", "Create account")
    expect(page.locator("form .notice")).to_contain_text("could not keep it")
    assert "hello" in sent
    assert "register" not in sent


def test_deleting_an_account_takes_its_password_and_frees_its_name(page, server):
    with Wire(server).register(password="secret") as wire:
        hand_over(page, server, wire)
    link(page, wire.name).click()
    button(page, "Delete account").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("runs, replays and scores")
    dialog.get_by_label("Password").fill("wrong")
    button(page, "Delete for good").click()
    expect(dialog.locator(".notice")).to_contain_text("password")
    dialog.get_by_label("Password").fill("secret")
    page.keyboard.press("Enter")
    signed_in_as(page, "Sign in")
    Wire(server).register(wire.name).close()


def switch_to(page, server, name):
    visit(page, server, "account")
    button(page, "Switch account").click()
    enter(page, name, "secret")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("This account has a password.")).to_be_visible()


def test_a_name_that_has_passed_to_another_account_costs_no_token(page, server):
    with Wire(server).register() as wire, Wire(server) as namesake:
        hand_over(page, server, wire)
        renamed = wire.ok("rename", name=f"{wire.name}-old")["name"]
        namesake.register(wire.name, password="secret")
    switch_to(page, server, wire.name)
    button(page, f"Go back to {renamed}").click()
    signed_in_as(page, renamed)


def test_signing_out_leaves_no_earlier_token_of_the_account(page, server):
    with Wire(server).register(password="secret") as wire:
        hand_over(page, server, wire)
        switch_to(page, server, wire.name)
        page.reload()
        sign_out(page)
        assert wire.until("bye")["code"] == "revoked"
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(button(page, "Go back")).to_have_count(0)


def test_a_name_and_a_password_from_elsewhere_reach_an_open_page(page, server):
    with Wire(server).register() as wire:
        hand_over(page, server, wire)
        start_run(page, server, "sweeper")
        name = wire.ok("rename", name=f"{wire.name}-new")["name"]
        signed_in_as(page, name)
        visit(page, server, "account")
        button(page, "Delete account").wait_for()
        wire.ok("password", password="secret")
        button(page, "Delete account").click()
        expect(page.get_by_role("dialog").get_by_label("Password")).to_be_visible()
