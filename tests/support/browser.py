"""The browser client in a real, headless Chromium."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.node import require

# A name that is not loopback to the page, though Chromium is told to find it there.
FAR_HOST = "far.test"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PHONE_SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}

# Only a guard against a hang.
_PATIENCE_MS = 30_000
_FLAGS = [
    # Each click and key waits for frames, which would come only 60 times a second.
    "--disable-frame-rate-limit",
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {FAR_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`Violated ${event.violatedDirective}: ${event.blockedURI}`))"""
# Chromium logs this itself, at each try while a server is down.
_NO_SERVER = re.compile(
    r"WebSocket connection to .* failed|.*net::ERR_(CONNECTION_|SOCKET_|EMPTY_RESPONSE)"
)
_SETTLE = """async (patience) => {
    const deadline = performance.now() + patience;
    const ready = async () => {
        while (!document.querySelector(".run[aria-busy=false], dialog")?.checkVisibility()) {
            if (performance.now() > deadline) throw new Error("No run's screen became ready.");
            await new Promise((again) => setTimeout(again, 5));
        }
    };
    await ready();
    await new Promise(requestAnimationFrame);
    await ready();
}"""


@contextmanager
def launch():
    """Not to be kept for the session: meanwhile no other test could start an asyncio loop."""
    # The shell is the same engine, without the browser's own window to build for each profile.
    path = shutil.which("chromium-headless-shell") or require("chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def chromium():
    with launch() as browser:
        yield browser


@contextmanager
def open_page(chromium, device=DESKTOP):
    """A page in a new profile. A console error, exception or policy violation fails the test."""
    with chromium.new_context(**device) as context:
        problems = watch(context)
        yield context.new_page()
    assert not problems, problems


def watch(context):
    """The list to which a profile's pages will add what goes wrong in them."""
    problems = []

    def logged(message):
        if message.type == "error" and not _NO_SERVER.match(message.text):
            problems.append(message.text)

    context.set_default_timeout(_PATIENCE_MS)
    context.add_init_script(_REPORT_VIOLATIONS)
    context.on("console", logged)
    context.on("weberror", lambda failure: problems.append(failure.error.stack))
    return problems


@pytest.fixture
def page(chromium):
    with open_page(chromium) as page:
        yield page


def visit(page, server, route=""):
    page.goto(f"{server.http_url.rstrip('/')}/#/{route}")


def button(page, name):
    return page.get_by_role("button", name=name).first


def start_run(page, server, game, *, seed=None, map_file=None, choose=()):
    """Fill in the new-game form and start. `choose` names modes, maps or options to pick."""
    visit(page, server, f"new/{game}")
    for name in choose:
        page.get_by_role("radio", name=name).check()
    if map_file is not None:
        upload = {"name": "map.json", "mimeType": "application/json", "buffer": map_file}
        page.get_by_label("Or open a map file").set_input_files(upload)
    if seed is not None:
        page.get_by_text("More choices").click()
        page.get_by_role("textbox", name="Seed").fill(seed)
    button(page, "Start").click()
    settle(page)


def take_over(page, server, wire, run):
    """Go on with a wire's run, in a page that has no account."""
    page.goto(f"{server.http_url}/#token={wire.token}")
    expect(page.locator("#account")).to_have_text(wire.name)
    visit(page, server, f"play/{run}")
    settle(page)


def settle(page):
    """Wait until a run's screen has dealt with all input and drawn it, or asks a question."""
    page.evaluate(_SETTLE, _PATIENCE_MS)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def hold(page, key, repeats):
    for _ in range(1 + repeats):
        page.keyboard.down(key)
        settle(page)
    page.keyboard.up(key)


def click(page, target, **how):
    target.click(**how)
    settle(page)


def drawn_map(page):
    return "\n".join(page.locator(".grid > div").all_text_contents())


def cell(page, column, row):
    """A cell of the board, counted from its top left corner."""
    return page.locator(".grid > div").nth(row).locator("span").nth(column)


def stat(page, label):
    term = page.locator("dt", has_text=re.compile(f"^{re.escape(label)}$"))
    return page.locator(".stats dl > div", has=term).locator("dd").first


def run_id(page):
    return page.url.split("?")[0].rsplit("/", 1)[1]
