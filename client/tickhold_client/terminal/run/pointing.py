"""What keys and clicks do while a cursor is up."""

from typing import TYPE_CHECKING

from tickhold_client.terminal.keys import DIRECTIONS
from tickhold_client.terminal.parts import Cursor, Press
from tickhold_client.terminal.run.inputs import Click
from tickhold_client.terminal.run.pointer import STRIDE, Pointer
from tickhold_client.terminal.scene import Point

if TYPE_CHECKING:
    from tickhold_client.terminal.run.active_run import ActiveRun


async def point(run: "ActiveRun", cursor: Cursor) -> Point | None:
    if cursor.targets is not None and not cursor.targets:
        run.say("There is no tile for that.")
        return None
    outer, pointer = run.pointer, Pointer(cursor, run.scene)
    run.pointer = pointer
    try:
        while True:
            run.ui.redraw()
            entry = await run.inputs.next_from_user()
            run.message = None
            if isinstance(entry, Click):
                if await _click(run, pointer, entry):
                    return pointer.at
                continue
            run.press = entry
            own = next((key for key in cursor.keys if key.key == entry.key), None)
            if own:
                await run.attempt(own.run())
            elif entry.key in cursor.choose_keys or (entry.key == "enter" and cursor.verb):
                return pointer.at
            elif entry.key in ("escape", "enter", "q", "x"):
                return None
            else:
                _move(run, pointer, entry.key)
    finally:
        run.pointer = outer
        run.ui.redraw()


async def _click(run: "ActiveRun", pointer: Pointer, click: Click) -> bool:
    """Whether the click chooses its tile."""
    if not pointer.allows(click.point):
        run.say("Choose one of the marked tiles.")
        return False
    pointer.at = click.point
    if click.button != 1 and run.playing:
        await run.addon.click(click.point, click.button)
        return False
    run.press = Press("enter")
    return bool(pointer.cursor.verb)


def _move(run: "ActiveRun", pointer: Pointer, key: str) -> None:
    unshifted = key.removeprefix("shift+").lower()
    if unshifted == "tab":
        pointer.cycle(run.scene, 1 if key == "tab" else -1)
    elif unshifted in DIRECTIONS:
        pointer.move(DIRECTIONS[unshifted], run.scene, 1 if key == unshifted else STRIDE)
