"""What keys and clicks do while a cursor is up."""

from typing import TYPE_CHECKING

from tickhold_client.terminal.keys import DIRECTIONS
from tickhold_client.terminal.parts import Cursor, Press
from tickhold_client.terminal.run.inputs import Click
from tickhold_client.terminal.run.pointer import STRIDE, Pointer
from tickhold_client.terminal.scene import Point

if TYPE_CHECKING:
    from tickhold_client.terminal.run.table import RunTable


async def point(table: "RunTable", cursor: Cursor) -> Point | None:
    if cursor.targets is not None and not cursor.targets:
        table.say("There is no tile for that.")
        return None
    outer, pointer = table.pointer, Pointer(cursor, table.scene)
    table.pointer = pointer
    try:
        while True:
            table.ui.redraw()
            entry = await table.inputs.next_from_user()
            table.message = None
            if isinstance(entry, Click):
                if await _click(table, pointer, entry):
                    return pointer.at
                continue
            table.press = entry
            own = next((key for key in cursor.keys if key.key == entry.key), None)
            if own:
                await table.attempt(own.run())
            elif entry.key in cursor.choose_keys or (entry.key == "enter" and cursor.verb):
                return pointer.at
            elif entry.key in ("escape", "enter", "q", "x"):
                return None
            else:
                _move(table, pointer, entry.key)
    finally:
        table.pointer = outer
        table.ui.redraw()


async def _click(table: "RunTable", pointer: Pointer, click: Click) -> bool:
    """Whether the click chooses its tile."""
    if not pointer.allows(click.point):
        table.say("Choose one of the marked tiles.")
        return False
    pointer.at = click.point
    if click.button != 1 and table.playing:
        await table.addon.click(click.point, click.button)
        return False
    table.press = Press("enter")
    return bool(pointer.cursor.verb)


def _move(table: "RunTable", pointer: Pointer, key: str) -> None:
    unshifted = key.removeprefix("shift+").lower()
    if unshifted == "tab":
        pointer.cycle(table.scene, 1 if key == "tab" else -1)
    elif unshifted in DIRECTIONS:
        pointer.move(DIRECTIONS[unshifted], table.scene, 1 if key == unshifted else STRIDE)
