"""The Textual application: gives the client's logic the screens that it asks for."""

import asyncio
import os
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from tickhold_client import AsyncClient, State, TickholdError
from tickhold_client.credentials import CredentialsError, is_loopback
from tickhold_client.terminal.parts import Choice, Key, Update
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.run.controller import RunUi
from tickhold_client.terminal.run.inputs import Inputs
from tickhold_client.terminal.screens import theme
from tickhold_client.terminal.screens.base import KeyScreen
from tickhold_client.terminal.screens.dialogs import ChoiceBox, FieldBox, LinkPage, PageBox
from tickhold_client.terminal.screens.menu import MenuScreen
from tickhold_client.terminal.screens.room import RoomScreen
from tickhold_client.terminal.screens.run import RunScreen
from tickhold_client.terminal.selection import Selection
from tickhold_client.terminal.styled_text import paint
from tickhold_client.terminal.ui import Answer, Field, Menu, Paragraphs

Result = TypeVar("Result")

FRAME_SECONDS = 1 / 30
# How long Ctrl+Z waits for the server to pause.
PAUSE_SECONDS = 1


class TickholdApp(App[str]):
    """Implements `RunUi`. It exits with a sentence if something went wrong."""

    TITLE = "Tickhold"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+z", "pause_and_suspend", priority=True),
    ]

    def __init__(self, client: AsyncClient, script: Callable[[RunUi], Awaitable[None]]) -> None:
        """`script` shows the menus and runs. The app exits when it returns."""
        if not os.environ.get("NO_COLOR"):
            # An empty value means "unset" by the convention, but not to Textual.
            os.environ.pop("NO_COLOR", None)
        # If `ansi_color` is set after construction, Textual draws NO_COLOR as black on black.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.client = client
        self._script = script
        self._menus = MenuScreen(self._status)
        self._staying: ChoiceBox | None = None
        self._redraw_due = False
        self._drawn_at = 0.0
        self.ansi_theme_dark = theme.PALETTE
        self.register_theme(theme.THEME)
        self.theme = theme.PLAIN_THEME if self.no_color else theme.THEME.name

    def get_default_screen(self) -> MenuScreen:
        return self._menus

    def on_mount(self) -> None:
        self.client.on_state(self._on_state)
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.run_worker(self._run_script())

    async def action_pause_and_suspend(self) -> None:
        """A real-time game would go on without its player. A shared one is the others' too."""
        for screen in self.screen_stack:
            if isinstance(screen, RunScreen) and screen.run.online and not screen.run.shared:
                with suppress(TimeoutError):
                    await asyncio.wait_for(screen.run.pause(), PAUSE_SECONDS)
        self.action_suspend_process()

    async def _run_script(self) -> None:
        try:
            await self._script(self)
        except (TickholdError, CredentialsError) as error:
            self.exit(str(error))
        except Exception:
            # Textual's own report would list local variables, which may hold a password.
            self.exit(return_code=1, message=Text(traceback.format_exc()))
        else:
            self.exit()

    def _on_state(self, state: State) -> None:
        if state is State.CLOSED and self.client.error:
            self.exit(str(self.client.error))
        self.redraw()

    def _status(self) -> Text:
        if self.client.state is not State.CONNECTED:
            return paint("Connection lost. Trying again; Ctrl+C quits.", "bright_red", bold=True)
        address = self.client.address
        place = "this computer" if is_loopback(address) else address.host
        return paint(f"{self.client.name} on {place}" if self.client.name else place, "grey")

    def redraw(self) -> None:
        """Draw at once after a quiet moment, and otherwise with the next frame."""
        if not self._redraw_due:
            self._redraw_due = True
            loop = asyncio.get_running_loop()
            loop.call_at(self._drawn_at + FRAME_SECONDS, self.call_later, self.draw)

    def draw(self) -> None:
        self._redraw_due = False
        self._drawn_at = asyncio.get_running_loop().time()
        for screen in self.screen_stack:
            if isinstance(screen, KeyScreen) and screen.is_current:
                screen.redraw()

    async def menu(self, menu: Menu) -> Answer:
        return await self._menus.ask(menu)

    async def choose(
        self,
        title: str,
        choices: Sequence[Choice],
        *,
        intro: Paragraphs = (),
        start: int = 0,
        columns: bool = False,
        stay: bool = False,
        update: Update | None = None,
    ) -> Choice | None:
        staying = self._staying if self._staying and self._staying.heading == title else None
        box = staying or ChoiceBox(title)
        answer, choice = box.ask(Selection(choices, start, columns), intro, update), None
        if not staying:
            self.push_screen(box)
        try:
            choice = await answer
        finally:
            if stay and choice:
                self._staying = box
            else:
                self._remove(box)
        return choice

    def close_dialog(self) -> None:
        if self._staying:
            self._remove(self._staying)

    async def show(self, title: str, paragraphs: Paragraphs) -> None:
        await self._ask(PageBox(title, paragraphs))

    async def show_link(self, link: str, note: Text) -> None:
        await self._ask(LinkPage(link, note))

    async def fill_in(
        self, title: str, fields: Sequence[Field], intro: Paragraphs = ()
    ) -> list[str] | None:
        return await self._ask(FieldBox(title, fields, intro))

    def showing(self, run: ActiveRun) -> AbstractAsyncContextManager[None]:
        return self._showing(RunScreen(run))

    def showing_room(
        self, room: ActiveRoom, inputs: Inputs, keys: Callable[[], Sequence[Key]]
    ) -> AbstractAsyncContextManager[None]:
        return self._showing(RoomScreen(room, inputs, keys, self._status))

    @asynccontextmanager
    async def _showing(self, screen: Screen[None]) -> AsyncIterator[None]:
        await self.push_screen(screen)
        try:
            yield
        finally:
            self._remove(screen)

    async def _ask(self, screen: Screen[Result]) -> Result | None:
        answer: asyncio.Future[Result | None] = asyncio.get_running_loop().create_future()
        self.push_screen(
            screen, lambda result: None if answer.done() else answer.set_result(result)
        )
        try:
            return await answer
        finally:
            self._remove(screen)

    def _remove(self, screen: Screen[Result]) -> None:
        while self.is_running and screen in self.screen_stack[1:]:
            if self.screen is self._staying:
                self._staying = None
            self.pop_screen()
        self.redraw()
