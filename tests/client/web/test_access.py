"""Getting in: passwords, closed and revoked doors, origins and TLS."""

import subprocess
import sys

import pytest
import trustme
from playwright.sync_api import Error, expect

from tests.client.web.steps import enter, sign_out
from tests.support.browser import (
    DESKTOP,
    FAR_HOST,
    button,
    open_page,
    run_id,
    settle,
    start_run,
    visit,
)
from tests.support.server import ServerProcess
from tests.support.wire import Wire


@pytest.fixture
def page(signed_out_page):
    return signed_out_page


def configured(folder, settings, *flags):
    (folder / "settings.toml").write_text(settings)
    return ServerProcess(folder / "data", "--config", folder / "settings.toml", *flags)


def test_a_guest_sets_a_password_and_needs_it_to_change_it(page, server):
    def change_password(new, present):
        page.get_by_label("New password").fill(new)
        page.get_by_label("Present password").fill(present)
        button(page, "Change password").click()

    start_run(page, server, "sweeper")
    name = page.locator("#account").inner_text()
    visit(page, server, "account")
    expect(page.get_by_text("This account has no password")).to_be_visible()
    page.get_by_label("New password").fill("first")
    button(page, "Set password").click()
    expect(page.get_by_text("This account has a password.")).to_be_visible()
    expect(page.locator(".toast")).to_have_text("Your password is set.")
    with Wire(server) as elsewhere:
        elsewhere.ok("login", name=name, password="first")
        change_password("second", "wrong")
        expect(page.get_by_role("alert").filter(has_text="password")).to_be_visible()
        change_password("second", "first")
        assert elsewhere.until("bye")["code"] == "revoked"
    page.reload()
    expect(page.locator("#account")).to_have_text(name)
    with Wire(server) as elsewhere:
        assert elsewhere.ok("login", name=name, password="second")["name"] == name


def test_with_registration_closed_members_log_in_and_no_guest_is_made(new_page, tmp_path):
    page = new_page
    with ServerProcess(tmp_path / "data") as server, Wire(server) as wire:
        wire.ok("register", name="ada", password="secret")
    with configured(tmp_path, "registration = false") as server:
        start_run(page, server, "sweeper")
        expect(page.get_by_role("dialog")).to_contain_text("takes no new accounts")
        expect(button(page, "Create account")).to_have_count(0)
        enter(page, "ada", "wrong")
        expect(page.locator("dialog .notice")).to_contain_text("password")
        enter(page, "ada", "secret")
        expect(page.locator(".run")).to_be_visible()


def test_a_revoked_token_ends_play_and_a_password_brings_the_run_back(page, server):
    with Wire(server) as wire:
        token = wire.ok("register", name="bea", password="secret")["token"]
    page.goto(f"{server.http_url}/#token={token}")
    expect(page.locator("#account")).to_have_text("bea")
    start_run(page, server, "sweeper")
    run = run_id(page)
    revoke = ["-m", "tickhold_server", "account", "--data", server.data_dir, "revoke", "bea"]
    subprocess.run([sys.executable, *revoke], check=True)
    expect(page.locator(".ending")).to_contain_text("no longer signed in")
    expect(page.locator("#account")).to_have_text("Sign in")
    button(page, "Play it here").click()
    enter(page, "bea", "secret")
    expect(page.locator(".ending")).to_have_count(0)
    settle(page)
    assert run_id(page) == run


def test_a_refused_origin_is_named_and_told_from_a_server_that_is_down(new_page, tmp_path):
    page = new_page
    with ServerProcess(tmp_path) as server:
        origin = f"http://{FAR_HOST}:{server.http_port}"
        page.goto(origin)
        expect(page.locator("#connection")).to_contain_text(f"add {origin} to allowed_origins")
    expect(page.locator("#connection")).to_contain_text("Reconnecting")


def test_a_password_for_another_machine_waits_for_a_warning(new_page, server):
    page = new_page
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"http://{FAR_HOST}:{server.http_port}/#/new/sweeper")
    button(page, "Start").click()
    page.get_by_role("textbox", name="Name").fill("Zoë")
    page.get_by_label("Password").fill("open sesame")
    button(page, "Create account").click()
    warning = page.get_by_role("dialog", name="Send your password in clear?")
    warning.get_by_role("button", name="Cancel").click()
    button(page, "Create account").click()
    expect(warning).to_be_visible()
    assert sent
    assert not any("sesame" in frame for frame in sent)
    button(page, "Send it").click()
    expect(page.locator(".run")).to_be_visible()

    visit(page, server, "account")
    page.get_by_role("textbox", name="Name").fill("Zoë")
    page.get_by_label("Password").fill("open sesame")
    button(page, "Log in").click()
    page.get_by_role("link", name="Zoë").click()
    sign_out(page)
    expect(page.locator("#account")).to_have_text("Sign in")


def test_over_tls_the_page_uses_wss_and_sends_a_password_unasked(chromium, new_page, tmp_path):
    page = new_page
    both = tmp_path / "both.pem"
    trustme.CA().issue_cert(FAR_HOST).private_key_and_cert_chain_pem.write_to_path(both)
    tls = ["--tls-cert", both, "--tls-key", both]
    with configured(tmp_path, 'allowed_origins = ["*"]', *tls) as server:
        place, sockets = f"{FAR_HOST}:{server.http_port}", []
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(f"https://{place}")
        with open_page(chromium, DESKTOP | {"ignore_https_errors": True}) as trusting:
            trusting.on("websocket", lambda socket: sockets.append(socket.url))
            trusting.goto(f"https://{place}/#/new/sweeper")
            button(trusting, "Start").click()
            enter(trusting, "cleo", "secret", "Create account")
            expect(trusting.locator(".run")).to_be_visible()
        assert sockets == [f"wss://{place}/ws"]
