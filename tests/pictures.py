"""Takes the README's pictures again: python -m tests.pictures. It needs Chromium."""

import asyncio
import io
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import MONOKAI

from tests.client.terminal.harness import playing
from tests.support.browser import DESKTOP, PHONE, open_page, take_over
from tests.support.node import require
from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_client.bots import loop, sweeper

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SEED = "picture"
_TERMINAL_PAGE = """<pre style="display: inline-block; margin: 0; padding: 12px;
    font: 16px/19px 'DejaVu Sans Mono', monospace; color: {foreground}; background: {background}"
    >{code}</pre>"""


async def into_a_battle(client):
    bot = loop.Bot(client.legend)
    while client.view["stats"]["loops"] < 5 or client.view["stats"]["phase"] != "battle":
        action = bot.choose(client.view)
        await (client.act(action) if action else client.step())


async def terminal_html(server):
    async with playing(server, "loop", prepare=into_a_battle, seed=SEED) as user:
        lines = [segment for row in user.rows for segment in (*row, Segment.line())]
    console = Console(record=True, file=io.StringIO(), color_system="truecolor", width=80)
    console.print(Segments(lines))
    return console.export_html(theme=MONOKAI, code_format=_TERMINAL_PAGE, inline_styles=True)


def half_swept(wire):
    run = wire.ok("new", game="sweeper", seed=SEED)["run"]
    bot = sweeper.Bot(wire.snapshot["legend"])
    while wire.view["stats"]["floor"] < 2 or wire.view["stats"]["moves"] < 150:
        wire.ok("act", action=bot.choose(wire.view))
    return run


def main():
    with tempfile.TemporaryDirectory() as data, ServerProcess(data) as server:
        html = asyncio.run(terminal_html(server))
        with sync_playwright() as playwright, Wire(server) as wire:
            chromium = playwright.chromium.launch(executable_path=require("chromium"))
            with open_page(chromium) as page:
                page.set_content(html)
                page.locator("pre").screenshot(path=FOLDER / "terminal.png")
                dungeon = wire.register("ada").ok("new", game="dungeon", map="counting-house")[
                    "run"
                ]
                for name, run, device in (
                    ("browser", half_swept(wire), DESKTOP),
                    ("phone", dungeon, PHONE),
                ):
                    with open_page(chromium, device) as played:
                        take_over(played, server, wire, run)
                        played.locator(".toast").evaluate_all("all => all.map(t => t.remove())")
                        played.screenshot(path=FOLDER / f"{name}.png")


if __name__ == "__main__":
    main()
