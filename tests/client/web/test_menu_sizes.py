"""The screens, dialogs and end screen on a phone, held either way."""

import pytest

from tests.client.web.steps import finish, fits, forget_accounts, hand_over, link
from tests.support.browser import button, settle, visit
from tests.support.wire import Wire


@pytest.mark.parametrize("held", ["upright", "sideways"])
def test_every_control_is_on_the_screen_and_large_enough(borrow_page, server, held):
    with borrow_page(held) as page, Wire(server).register(f"{held[0]:W<24}") as wire:
        forget_accounts(page, server)
        dialog = page.get_by_role("dialog")
        finish(wire, game="sweeper")
        wire.ok("new", game="sweeper")
        hand_over(page, server, wire)
        fits(page.locator("body"), whole=False)
        for address, heading in [
            ("new/loop", "Loop"),
            ("together", "Play together"),
            ("host/dungeon", "Host"),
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
