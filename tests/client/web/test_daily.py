"""The daily challenge, on a server whose date the test sets."""

import pytest
from playwright.sync_api import expect

from tests.client.web.steps import abandon, from_menu, link
from tests.support.browser import button, open_page, press, run_id, settle, visit
from tests.support.server import ServerProcess


@pytest.fixture
def date_file(tmp_path):
    (tmp_path / "date").write_text("2030-01-01")
    return tmp_path / "date"


@pytest.fixture
def dated_server(tmp_path, date_file):
    module, env = f"{__package__}.dated_server", {"DATE_FILE": str(date_file)}
    with ServerProcess(tmp_path / "data", module=module, env=env) as server:
        yield server


@pytest.fixture
def page(chromium, dated_server):
    with open_page(chromium) as page:
        visit(page, dated_server)
        card(page).get_by_role("button", name="Daily").click()
        expect(page.get_by_role("dialog")).to_contain_text("2030-01-01, and one attempt")
        button(page, "Start").click()
        page.locator(".run").wait_for()
        settle(page)
        yield page


def card(page):
    return page.get_by_role("article", name="Sweeper")


def pass_midnight(date_file):
    (later := date_file.with_name("later")).write_text("2030-01-02")
    later.replace(date_file)


def test_nothing_offers_a_second_attempt_until_midnight(page, date_file):
    press(page, "Escape")
    expect(button(page, "Abandon")).to_be_visible()
    expect(button(page, "Restart")).to_have_count(0)
    press(page, "Escape")
    abandon(page)
    expect(page.locator(".ending")).to_contain_text("your one attempt")
    expect(page.locator(".ending button")).to_have_count(0)
    link(page, "Main menu").click()
    card(page).get_by_role("link", name="Daily scores").click()
    expect(page.locator("tr.mine")).to_contain_text("guest-")
    page.go_back()
    expect(card(page).get_by_role("link", name="Daily scores")).to_be_visible()
    pass_midnight(date_file)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    card(page).get_by_role("button", name="Daily").click()
    expect(page.get_by_role("dialog")).to_contain_text("2030-01-02")


def test_an_attempt_has_a_link_only_after_midnight(chromium, dated_server, page, date_file):
    abandon(page)
    from_menu(page, "Share a link")
    expect(page.get_by_role("dialog")).to_contain_text("before midnight UTC")
    press(page, "Escape")
    with open_page(chromium) as stranger:
        visit(stranger, dated_server, f"replay/{run_id(page)}")
        expect(stranger.locator(".notice")).to_contain_text(
            "a daily attempt before its day is over"
        )
        pass_midnight(date_file)
        from_menu(page, "Share a link")
        stranger.goto(page.get_by_role("textbox", name="Link").input_value())
        stranger.reload()
        expect(stranger.locator(".run-header")).to_contain_text("replay of guest-")
