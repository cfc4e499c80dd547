"""Drives the terminal client with Textual's pilot, against a real server.

@async_test
async def test_it(server):
    async with playing(server, "sweeper", seed="1") as user:
        await user.press("right")
        await user.sees("Floor")
"""

import asyncio
import functools
import os
import tempfile
import time
from contextlib import asynccontextmanager
from unittest import mock

from textual.strip import Strip

from tickhold_client import connect_async
from tickhold_client.terminal.app import TickholdApp
from tickhold_client.terminal.menus import main_menu, play, sign_in
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.run import inputs
from tickhold_client.terminal.screens.dialogs import ChoiceBox
from tickhold_client.terminal.screens.menu import MenuScreen
from tickhold_client.terminal.screens.room import RoomScreen
from tickhold_client.terminal.screens.run import RunScreen

PATIENCE = 60


def async_test(test):
    """Lets pytest run an `async def` test."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class KeyClock:
    """Stands in for the time of key presses, so that no machine's speed makes one look held."""

    now = 0.0

    @classmethod
    def read(cls):
        return cls.now


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.client = pilot.app.client

    @property
    def run_screen(self):
        return next(s for s in reversed(self.app.screen_stack) if isinstance(s, RunScreen))

    @property
    def run(self):
        return self.run_screen.run

    @property
    def scene(self):
        return self.run.scene

    @property
    def screen(self):
        return "\n".join(row.text for row in self.rows)

    @property
    def rows(self):
        """The styled lines on screen: each widget's, drawn over those of its parents."""
        width, height = self.app.size
        rows = [Strip.blank(width)] * height
        for widget in self.app.screen.walk_children(with_self=True):
            if not (region := widget.region):
                continue
            for y, strip in enumerate(widget.render_lines(region.reset_offset), region.y):
                if 0 <= y < height:
                    parts = [rows[y].crop(0, region.x), strip, rows[y].crop(region.right)]
                    rows[y] = Strip.join(parts).crop(0, width)
        return rows

    @property
    def has_exited(self):
        return self.app.return_code is not None

    async def press(self, *keys):
        """Press each key once the one before has had all of its effect."""
        for key in keys:
            KeyClock.now += 1
            await self.pilot.press(key)
            await self.settle()

    async def hold(self, key):
        """One press and, after a delay, a dozen quick repeats, as a terminal reports a held key."""
        await self.press(key)
        for gap in [0.5, *[0.03] * 11]:
            KeyClock.now += gap
            self.app.screen.press(key)
        await self.settle()

    async def type(self, text):
        """Replace the text of the focused field, and press Enter."""
        await self.until(lambda: self.app.focused is not None)
        self.app.focused.value = text
        await self.press("enter")

    async def choose(self, label):
        """Highlight the first row of a menu or dialog that has this text, and press Enter."""
        await self.sees(label)
        selection = self.app.screen.selection
        selection.index = next(i for i, c in enumerate(selection.choices) if label in str(c.label))
        await self.press("enter")

    async def click(self, point, button=1, times=1):
        """Click a tile of the map."""
        viewport = self.run.viewport
        left, top = viewport.corner
        offset = (point[0] - left) * viewport.tile_width, point[1] - top
        await self.pilot.click(self.run_screen.map_view, offset, button=button, times=times)
        await self.settle()

    async def click_text(self, text, times=1):
        await self.sees(text)
        y, row = next((y, row) for y, row in enumerate(self.screen.splitlines()) if text in row)
        await self.pilot.click(offset=(row.index(text), y), times=times)
        await self.settle()

    async def sees(self, text):
        """Wait for text, which may be wrapped over lines of a dialog."""
        await self.until(lambda: text in self.screen or text in self._dialog_text())

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.app.is_running, f"The app has exited: {self.app.return_value}"
            assert time.monotonic() < deadline, f"Gave up waiting. The screen:\n{self.screen}"
            await asyncio.sleep(0.01)

    async def settle(self):
        """Wait until the client waits for the user, and has drawn what it knows."""
        await self.until(lambda: self.has_exited or self._is_waiting())
        if not self.has_exited:
            await self.pilot.pause(0)
            self.app.draw()

    def _is_waiting(self):
        screen = self.app.screen
        if isinstance(screen, MenuScreen | ChoiceBox):
            return screen.is_mounted and screen.question.open
        if isinstance(screen, RoomScreen):
            return screen.is_mounted and screen.inputs.idle
        if isinstance(screen, RunScreen):
            run = screen.run
            return screen.map_view.size.width and run.inputs.idle and not run.outcome.done()
        return screen.is_mounted

    def _dialog_text(self):
        boxes = [box.content_region for box in self.app.screen.query("#box")]
        rows = self.screen.splitlines()
        parts = [row[box.x : box.right] for box in boxes for row in rows[box.y : box.bottom]]
        return " ".join(" ".join(parts).split())


@asynccontextmanager
async def terminal(server, script=main_menu.show, size=(80, 24), home=None):
    """The client at its main menu. Each has a new account, unless they share a `home`."""
    address = getattr(server, "address", server)
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.dict(os.environ, TICKHOLD_DATA=str(home or scratch)),
        mock.patch.object(inputs, "monotonic", KeyClock.read),
    ):
        async with connect_async(address, reconnect=True, features=["rooms"]) as client:
            app = TickholdApp(client, functools.partial(script, client=client))
            async with app.run_test(size=size) as pilot:
                user = User(pilot)
                await user.settle()
                yield user
            assert not app.return_code, "The client crashed: see its standard error."


@asynccontextmanager
async def playing(server, game, size=(80, 24), prepare=None, **fields):
    """The client in a new run. `fields` are those of the request `new`.

    `await prepare(client)` plays the run through the SDK first; the terminal then resumes it.
    """

    async def script(ui, client):
        context = MenuContext(ui, client)
        await sign_in.sign_in(context)
        await context.load_games()
        if prepare:
            await client.new(game, paused=True, **fields)
            await prepare(client)
            await play.enter(context, {"t": "resume", "run": client.run})
        else:
            await play.enter(context, {"t": "new", "game": game, **fields})
        await main_menu.show(ui, client)

    async with terminal(server, script, size) as user:
        yield user
