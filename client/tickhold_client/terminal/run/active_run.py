"""The attached run: hears the server, handles the user's input in order, and serves the add-on."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from rich.text import Text

from tickhold_client import AsyncClient, State, TickholdError
from tickhold_client.terminal.games import addon_for
from tickhold_client.terminal.parts import Choice, Cursor, Job, Press
from tickhold_client.terminal.preferences import Preferences
from tickhold_client.terminal.run import controls, offers, pointing
from tickhold_client.terminal.run.inputs import Click, Inputs
from tickhold_client.terminal.run.log import Log
from tickhold_client.terminal.run.playback import Playback
from tickhold_client.terminal.run.pointer import Pointer
from tickhold_client.terminal.run.viewport import Viewport
from tickhold_client.terminal.scene import Point, Scene
from tickhold_client.terminal.styled_text import paint, safe
from tickhold_client.terminal.ui import Paragraphs, Ui, confirm
from tickhold_protocol import Message

# Fast enough not to wait for, slow enough to follow and to interrupt.
TRAVEL_STEP_SECONDS = 0.035
# In real time the legal actions can change on every tick; the footer need not keep up.
OFFERS_POLL_SECONDS = 0.2


class ActiveRun:
    """Implements `addon.RunContext`, where its methods are described."""

    def __init__(self, ui: Ui, client: AsyncClient, game: Message, request: Message | None) -> None:
        """`game` is the entry in `games`; `request` is the `new` that began the run, if known."""
        assert client.snapshot is not None
        self.ui, self.client, self.game, self.request = ui, client, game, request
        self.snapshot = client.snapshot
        self.scene = Scene(client.view, client.legend)
        self.private = bool(self.snapshot.get("private"))
        self.press = Press("")
        self.known_offers: list[Message] = []
        self.message: Text | None = None
        self.pointer: Pointer | None = None
        self.playback: Playback | None = None
        self.inputs = Inputs()
        self.log = Log()
        self.preferences = Preferences()
        # The request to go on with (`leave` for the menu, `form` for the new-game form), or the
        # push that detached us.
        self.outcome: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._holding_clock = False
        self._asked: tuple[Scene, asyncio.Future[Message]] | None = None
        self._changed = asyncio.Event()
        self.addon = addon_for(self.snapshot["game"])(self)
        self.viewport = Viewport(self.addon.tile_width)

    @property
    def cursor(self) -> Point | None:
        return self.pointer.at if self.pointer else None

    @property
    def own(self) -> bool:
        return bool(self.snapshot["role"] == "player")

    @property
    def playing(self) -> bool:
        return self.own and not self.scene.over

    @property
    def online(self) -> bool:
        return self.client.state is State.CONNECTED

    @property
    def clock(self) -> tuple[bool, int] | None:
        """Whether it is paused, and the speed, if there is a clock."""
        if self.playback:
            return self.playback.paused, self.playback.speed
        clock = self.scene.view.get("clock")
        return (clock["paused"], clock["speed"]) if clock and not self.scene.over else None

    # The server's side

    async def run(self) -> Message:
        """Handle input until there is an outcome."""
        stops = [self.client.on_push(self._on_push), self.client.on_state(self._on_state)]
        tasks = [asyncio.create_task(job()) for job in (self._serve, self._poll_offers)]
        try:
            self._on_push(self.client.snapshot or {"t": "detached", "run": self.snapshot["run"]})
            ends: list[asyncio.Future[Any]] = [self.outcome, *tasks]
            done, _ = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            return self.outcome.result()
        finally:
            for stop in stops:
                stop()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def finish(self, outcome: Message) -> None:
        self._holding_clock = False
        if not self.outcome.done():
            self.outcome.set_result(outcome)

    def _on_push(self, push: Message) -> None:
        try:
            self._take(push)
        except Exception as error:
            # The SDK would only log it, and leave a screen that no longer follows the run.
            if not self.outcome.done():
                self.outcome.set_exception(error)

    def _take(self, push: Message) -> None:
        if push["t"] == "detached" and push["run"] == self.snapshot["run"]:
            self.finish(push)
        elif push["t"] == "snapshot":
            self.snapshot = push
            if self.playback:
                self.log.clear()
            self._advance(None, ())
        elif push["t"] == "patch":
            self._advance(self.scene, push.get("events") or ())
        self.ui.redraw()

    def _advance(self, before: Scene | None, events: Sequence[Message]) -> None:
        self.scene = Scene(self.client.view, self.client.legend)
        self.addon.changed(before, events)
        self.log.add(safe(entry) for entry in self.addon.narrate(events))
        if self.playback and self.playback.at_end:
            self.playback.paused = True
        if self.own and self.scene.over and before and not before.over:
            self.drop_keys()
        self._changed.set()

    def _on_state(self, state: State) -> None:
        if state is State.CONNECTED:
            self.log.add([paint("Connected again.", "bright_green")])
            if self.playback:
                self.playback.paused = True
            if self.clock and (self.playing or self.playback):
                self.say("Press Space to go on.")

    async def _poll_offers(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            if self.addon.uses_offers:
                with suppress(TickholdError):
                    await self.offers()
                self.ui.redraw()
            if self.clock:
                await asyncio.sleep(OFFERS_POLL_SECONDS)

    # The user's side

    async def _serve(self) -> None:
        while True:
            await self.attempt(self._handle(await self.inputs.next()))
            self.ui.close_dialog()
            if self._holding_clock:
                self._holding_clock = False
                await self.attempt(self.set_clock(paused=False))
            self.ui.redraw()

    async def _handle(self, entry: Press | Click | Job) -> None:
        if isinstance(entry, Press):
            self.press, self.message = entry, None
            await controls.handle(self, entry.key)
        elif not isinstance(entry, Click):
            await entry()
        elif self.playing:
            self.press, self.message = Press(""), None
            await self.addon.click(entry.point, entry.button)
        else:
            self.say(self.addon.describe(entry.point)[0])

    async def attempt(self, work: Awaitable[object]) -> bool:
        """Show a request's failure to the user instead of raising it."""
        try:
            await work
        except TickholdError as error:
            self.say(str(error))
            return False
        return True

    async def set_clock(self, paused: bool | None = None, speed: int | None = None) -> None:
        if self.playback:
            paused = self.playback.paused if paused is None else paused
            await self.playback.set_clock(paused, speed or self.playback.speed)
        elif self.playing and self.clock:
            await self.client.clock(paused=paused, speed=speed)

    async def hold_clock(self) -> None:
        """Stop the world until the present key has been handled, through all of its dialogs."""
        if self.playing and self.clock and not self.clock[0]:
            self._holding_clock = True
            await self.attempt(self.set_clock(paused=True))

    # What add-ons call

    async def act(self, action: Message) -> bool:
        return await self.attempt(self.client.act(action))

    async def travel(self, actions: Iterable[Message]) -> bool:
        for action in actions:
            accepted, _ = await asyncio.gather(self.act(action), asyncio.sleep(TRAVEL_STEP_SECONDS))
            if self.inputs or not accepted or not self.playing:
                self.drop_keys()
                return False
        return True

    async def offers(self) -> list[Message]:
        if not self.playing:
            self.known_offers = []
            return []
        if self._asked is None or self._asked[0] is not self.scene:
            self._asked = self.scene, self.client.request("actions")
        self.known_offers = (await self._asked[1])["actions"]
        return self.known_offers

    async def take_offer(self, offered: Sequence[Message], /) -> bool:
        return await offers.take(self, offered)

    async def choose(
        self,
        title: str,
        choices: Sequence[Choice],
        *,
        intro: Paragraphs = (),
        start: int = 0,
        columns: bool = False,
        stay: bool = False,
    ) -> Choice | None:
        await self._before_dialog()
        return await self.ui.choose(
            title, choices, intro=intro, start=start, columns=columns, stay=stay
        )

    async def confirm(self, question: str, yes: str = "Yes", no: str = "No") -> bool:
        await self._before_dialog()
        return await confirm(self.ui, question, yes, no)

    async def show(self, title: str, paragraphs: Paragraphs) -> None:
        await self._before_dialog()
        await self.ui.show(title, paragraphs)

    async def _before_dialog(self) -> None:
        await self.hold_clock()
        self.drop_keys()
        self.ui.redraw()

    async def point(self, cursor: Cursor) -> Point | None:
        self.ui.close_dialog()
        await self.hold_clock()
        return await pointing.point(self, cursor)

    async def pause(self, paused: bool = True) -> None:
        self._holding_clock = False
        await self.attempt(self.set_clock(paused=paused))

    def say(self, message: str | Text) -> None:
        self.message = paint(message, "bright_yellow") if isinstance(message, str) else message
        self.ui.redraw()

    def soon(self, job: Job) -> None:
        self.inputs.add_job(job)

    def drop_keys(self) -> None:
        self.inputs.drop()

    def setting(self, name: str) -> bool:
        default = self.addon.settings[name][1]
        return self.preferences.get(f"{self.snapshot['game']}.{name}", default)

    def toggle(self, name: str) -> None:
        self.preferences.set(f"{self.snapshot['game']}.{name}", not self.setting(name))
