"""What a person does in the page's menus."""

from playwright.sync_api import expect

from tests.support.browser import button, press, visit

# The controls under a root that are too small to hit, or cut off. A page may scroll down.
_FAULTS = """(root, whole) => [root, ...root.querySelectorAll("a, button, input, select, summary")]
    .filter((control) => control.checkVisibility())
    .map((control) => control.closest("label") ?? control)
    .filter((control) => {
        const { width, height, left, right, top, bottom } = control.getBoundingClientRect();
        if (whole && (top < 0 || bottom > innerHeight)) return true;
        return left < 0 || right > screen.width || Math.min(width, height) < 43.9;
    })
    .map((control) => control.outerHTML.slice(0, 120))"""


def fits(root, *, whole=True):
    expect(root).to_be_visible()
    assert root.evaluate(_FAULTS, whole) == []


def link(page, name):
    return page.get_by_role("link", name=name).first


def signed_in_as(page, name):
    expect(page.locator("#account")).to_have_text(name)


def hand_over(page, server, wire):
    """Arrive with the wire's token, as from the terminal client."""
    page.goto(f"{server.http_url}/#token={wire.token}")
    signed_in_as(page, wire.name)
    page.get_by_role("heading", name="Pick a world").wait_for()


def enter(page, name, password, how="Log in"):
    form = page.locator("form", has=page.get_by_role("button", name=how))
    form.get_by_role("textbox", name="Name").fill(name)
    form.get_by_label("Password").fill(password)
    button(page, how).click()


def sign_out(page):
    button(page, "Sign out").click()
    button(page.get_by_role("dialog"), "Sign out").click()


def open_my_runs(page, server):
    visit(page, server, "runs")
    page.get_by_role("heading", name="My runs").wait_for()


def forget_accounts(page, server):
    """Leave a loaded page as a newcomer would find it."""
    if page.locator("#account").text_content() != "Sign in":
        visit(page, server, "account")
        sign_out(page)
        page.get_by_role("heading", name="Sign in").wait_for()
    page.evaluate("localStorage.clear(), document.getElementById('toasts').replaceChildren()")


def from_menu(page, entry):
    press(page, "Escape")
    button(page, entry).click()


def abandon(page):
    from_menu(page, "Abandon")
    page.keyboard.press("y")
    expect(page.locator(".ending")).to_contain_text("Defeat")


def finish(wire, **setup):
    """Start a run and give it up, and return its id."""
    run = wire.ok("new", **setup)["run"]
    wire.ok("abandon")
    return run
