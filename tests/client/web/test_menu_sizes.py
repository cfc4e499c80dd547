"""The screens, dialogs and end screen on a phone, held either way."""

import pytest
from playwright.sync_api import expect

from tests.client.web.steps import finish, hand_over, link
from tests.support.browser import PHONE, button, open_page, settle, visit
from tests.support.wire import Wire

# The controls under a root that are too small to hit, or cut off. A page may scroll down.
FAULTS = """(root, whole) => [root, ...root.querySelectorAll("a, button, input, select, summary")]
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
    assert root.evaluate(FAULTS, whole) == []


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_every_control_is_on_the_screen_and_large_enough(chromium, server, width, height):
    phone = PHONE | {"viewport": {"width": width, "height": height}}
    with open_page(chromium, phone) as page, Wire(server).register(f"{width:W<24}") as wire:
        dialog = page.get_by_role("dialog")
        finish(wire, game="sweeper")
        wire.ok("new", game="sweeper")
        hand_over(page, server, wire)
        fits(page.locator("body"), whole=False)
        for address, heading in [
            ("new/loop", "Loop"),
            ("runs", "My runs"),
            ("live", "Live"),
            ("scores/sweeper", "Scores"),
            ("play/nothing", "Log in"),
            ("account", wire.name),
        ]:
            visit(page, server, address)
            page.get_by_role("heading", name=heading, level=1).wait_for()
            fits(page.locator("body"), whole=False)
        for opener in ("Switch account", "Sign out", "Delete account"):
            button(page, opener).tap()
            fits(dialog)
            page.keyboard.press("Escape")
        link(page, "Play").tap()
        link(page, "Continue").tap()
        settle(page)
        for entry in ("Help", "Share a link", "Restart", "Abandon"):
            page.keyboard.press("Escape")
            fits(dialog)
            dialog.get_by_role("button", name=entry).click()
            fits(dialog)
            page.keyboard.press("y" if entry == "Abandon" else "Escape")
            settle(page)
        fits(page.locator(".ending"))
