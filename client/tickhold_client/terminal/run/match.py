"""What a room or other seats add to the run on screen: keys, a panel and the countdown."""

import math
from functools import partial

from rich.text import Text

from tickhold_client.terminal.parts import Key, Section
from tickhold_client.terminal.room import chat, members, standings
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.room.large_text import HEIGHT, large
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.seats import seat_colour
from tickhold_client.terminal.styled_text import line, paint, spread


def chat_keys(run: ActiveRun) -> list[Key]:
    if not (run.room and run.room.chat.allowed):
        return []
    return [Key(chat.KEY, "chat", run.room.chat.start_typing, "Read the chat, and write in it")]


def keys_after(run: ActiveRun, room: ActiveRoom) -> list[Key]:
    """For a user whose own part in the match is over."""
    rematch = Key("r", "rematch", partial(_rematch, run, room), offered=room.waiting)
    watch = Key("w", "watch a rival", partial(_watch, run, room))
    return [rematch, watch] if room.is_race else [rematch]


async def _rematch(run: ActiveRun, room: ActiveRoom) -> None:
    if not room.waiting:
        run.say("The others are still playing.")
    elif not run.press.early:
        await room.set_ready(True)
        run.finish({"t": "leave"})


async def _watch(run: ActiveRun, room: ActiveRoom) -> None:
    # `w` also means up, and may have been held as the run ended.
    if run.press.early or run.press.may_be_held:
        return
    if request := await members.choose_rival(room):
        run.finish(request)


def sections(run: ActiveRun, width: int) -> list[Section]:
    room = run.room
    if room and (room.is_race or room.waiting):
        return [standings.section(room, width)]
    return [_seats(run, width)] if run.shared else []


def _seats(run: ActiveRun, width: int) -> Section:
    rows = []
    for seat, each in enumerate(run.snapshot["seats"]):
        own = seat == run.snapshot.get("seat")
        name = line(
            paint("> " if seat in run.scene.waiting_for else "  ", "bright_yellow", bold=True),
            paint(each["player"], seat_colour(seat), bold=True),
            paint(" (you)" * own, "grey"),
        )
        away = not (each["present"] or run.playback or run.scene.over)
        notes = [run.addon.seat_note(seat), paint("away" * away, "bright_red")]
        rows.append(spread(name, Text(" ").join(filter(None, notes)), width))
    return Section("Players (> is waited for)" if run.scene.waiting_for else "Players", rows)


def countdown(run: ActiveRun, width: int, height: int) -> list[Text]:
    """Empty unless the match is about to start."""
    if run.room is None or (seconds := run.room.starts_in) is None:
        return []
    number = str(max(1, math.ceil(seconds)))
    rows = large(number, "bright_yellow") if height > HEIGHT else []
    rows.append(paint(f"The match starts in {number}", "bright_yellow", bold=True))
    return [line(" " * ((width - row.cell_len) // 2), row) for row in rows]
