"""The lines of text around the map."""

from collections.abc import Sequence

from rich.text import Text

from tickhold_client.terminal.ink import bar, flow, hint, line, paint, rule, spread, wrap
from tickhold_client.terminal.keys import ARROWS
from tickhold_client.terminal.lobby.listing import map_name
from tickhold_client.terminal.parts import Key, Section
from tickhold_client.terminal.run import controls
from tickhold_client.terminal.run.playback import Playback
from tickhold_client.terminal.run.pointer import Pointer
from tickhold_client.terminal.run.table import RunTable

_DOT = paint(" · ", "grey")
_LEAST_LOG = 1


def title(table: RunTable, width: int, height: int) -> list[Text]:
    snapshot = table.snapshot
    names = [paint(table.game.get("name", snapshot["game"]), "bright_yellow", bold=True)]
    if not table.own:
        verb = "Replay of" if table.playback else "Watching"
        names.insert(0, paint(f"{verb} {snapshot.get('player', 'a run')}", bold=True))
    names.append(paint(map_name(snapshot)))
    modes = table.game.get("modes", ())
    names += [paint(mode["name"]) for mode in modes[1:] if mode["id"] == snapshot["mode"]]
    return [spread(_DOT.join(names), _DOT.join(_badges(table)), width)]


def _badges(table: RunTable) -> list[Text]:
    badges = []
    if table.snapshot.get("daily"):
        badges.append(paint("daily", "bright_cyan"))
    if table.own and not table.snapshot.get("ranked"):
        badges.append(paint("unranked", "grey"))
    if table.own and table.private:
        badges.append(paint("private", "magenta"))
    if table.client.spectators:
        badges.append(paint(f"{table.client.spectators} watching", "bright_cyan"))
    if not table.online:
        badges.append(_flag("OFFLINE", "bright_red"))
    elif table.clock:
        paused, speed = table.clock
        badges.append(paint(f"speed {speed}x"))
        badges += [_flag("PAUSED", "bright_yellow")] if paused else []
    return badges


def _flag(word: str, colour: str) -> Text:
    text = paint(f" {word} ", colour, bold=True)
    text.stylize("reverse")
    return text


def side(table: RunTable, width: int, height: int) -> list[Text]:
    if table.scene.over:
        sections = [_result(table, width), *table.addon.ending(width)]
    else:
        sections = table.addon.sections(width)
    return stack(sections, width, height)


def _result(table: RunTable, width: int) -> Section:
    result = table.scene.view.get("result", {})
    word, colour = ("VICTORY", "bright_green") if table.scene.won else ("DEFEAT", "bright_red")
    score = paint(f"{result.get('score', 0):,}", "bright_yellow", bold=True)
    lines = [_flag(" ".join(word).center(width - 2), colour)]
    lines += [*wrap(result.get("summary", ""), width), spread("Score", score, width)]
    return Section("", lines)


def stack(sections: Sequence[Section], width: int, height: int) -> list[Text]:
    """Sections one above the other: spaced out if there is room, the longest cut if not."""
    shown = [section for section in sections if section.lines]
    kept = [len(section.lines) for section in shown]
    titles = sum(bool(section.title) for section in shown)
    while titles + sum(kept) > height and max(kept, default=0) > 1:
        kept[max(range(len(kept)), key=lambda index: (kept[index], index))] -= 1
    gap = [Text()] * (titles + sum(kept) + len(shown) - 1 <= height)
    rows: list[Text] = []
    for section, count in zip(shown, kept, strict=True):
        heading = rule(section.title, width)
        if count < len(section.lines):
            more = paint("Tab: all", "grey")
            heading = line(rule(section.title, width - more.cell_len - 1), " ", more)
        rows += [heading] * bool(section.title) + [*section.lines[:count], *gap]
    return rows


def lower(table: RunTable, width: int, height: int) -> list[Text]:
    """Under the map: the log, which gives way to whatever is more pressing."""
    notice = _notice(table, width)[: max(1, height - 1)]
    room = height - len(notice)
    if table.pointer:
        rows = _pointed_at(table, table.pointer, width)
    else:
        stage = None if table.log.back or table.scene.over else table.addon.stage(width)
        heading = "Log (PgDn for newer)" if table.log.back else "Log"
        rows = stack([stage], width, room - _LEAST_LOG) if stage else []
        if room - len(rows) > 2 or not rows:
            rows.append(_heading(table, heading, width))
        rows += table.log.lines(width, room - len(rows))
    return [*rows[:room], *[Text()] * (room - len(rows)), *notice]


def _heading(table: RunTable, text: str, width: int) -> Text:
    if not table.viewport.beyond:
        return rule(text, width)
    more = paint(f" more map {table.viewport.beyond}", "grey")
    return line(rule(text, width - more.cell_len), more)


def _pointed_at(table: RunTable, pointer: Pointer, width: int) -> list[Text]:
    describe = pointer.cursor.describe or table.addon.describe
    rows = [row for text in describe(pointer.at) for row in wrap(text, width)]
    return [_heading(table, pointer.cursor.prompt, width), *rows]


def _notice(table: RunTable, width: int) -> list[Text]:
    if not table.online:
        advice = "Connection lost. Trying again; your moves are safe. Ctrl+C quits."
        cause = paint(table.client.error or "", "grey")
        return [*wrap(paint(advice, "bright_red", bold=True), width), *wrap(cause, width)]
    said = wrap(table.message, width) if table.message else []
    return said + ([_progress(table, table.playback, width)] if table.playback else [])


def _progress(table: RunTable, playback: Playback, width: int) -> Text:
    done, length = table.client.seq - playback.first, playback.last - playback.first
    numbers = f" {done}/{length}".rjust(2 * len(str(length)) + 2)
    return line(bar(done, length, width - len(numbers), "bright_blue"), numbers)


def footer(table: RunTable, width: int, height: int) -> list[Text]:
    if table.pointer:
        cursor = table.pointer.cursor
        first = [hint("enter", cursor.verb)] * bool(cursor.verb) + _hints(cursor.keys)
        second = [hint("right", "move", ARROWS), hint("tab", "next")]
        second.append(hint("escape", "cancel" if cursor.targets else "done"))
    else:
        game = controls.game_keys(table)
        taken = {key.key for key in game}
        first = _hints(game)
        second = _hints([key for key in controls.own_keys(table) if key.key not in taken])
    rows = (flow(first, width) or [Text()]) + flow(second, width)
    # What does not fit is in the help, so the last two, help and menu, always stay.
    while len(rows) > height and len(first) + len(second) > 2:
        rows = flow(first + second, width)
        second.pop(-3) if len(second) > 2 else first.pop()
    return rows


def _hints(keys: Sequence[Key]) -> list[Text]:
    return [hint(key.key, key.label, key.shown) for key in keys if key.offered]
