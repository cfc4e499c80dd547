"""The lines of text around the map."""

from collections.abc import Sequence

from rich.text import Text

from tickhold_client.terminal.keys import ARROWS
from tickhold_client.terminal.panels import map_name
from tickhold_client.terminal.parts import Key, Section
from tickhold_client.terminal.room import chat_display, standings
from tickhold_client.terminal.run import controls, match
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.run.playback import Playback
from tickhold_client.terminal.run.pointer import Pointer
from tickhold_client.terminal.styled_text import bar, flow, hint, line, paint, rule, spread, wrap

_DOT = paint(" · ", "grey")
_LEAST_LOG = 1
_RECENT_CHAT = 2


def title(run: ActiveRun, width: int, height: int) -> list[Text]:
    snapshot = run.snapshot
    names = [paint(run.game.get("name", snapshot["game"]), "bright_yellow", bold=True)]
    if not run.own:
        verb = "Replay of" if run.playback else "Watching"
        players = ", ".join(run.scene.names.values()) or snapshot.get("player", "a run")
        names.insert(0, paint(f"{verb} {players}", bold=True))
    names.append(paint(map_name(snapshot)))
    modes = run.game.get("modes", ())
    names += [paint(mode["name"]) for mode in modes[1:] if mode["id"] == snapshot["mode"]]
    return [spread(_DOT.join(names), _DOT.join(_badges(run)), width)]


def _badges(run: ActiveRun) -> list[Text]:
    badges = []
    if run.snapshot.get("daily"):
        badges.append(paint("daily", "bright_cyan"))
    if run.playing and run.awaited:
        badges.append(_flag("WAITING FOR YOU", "bright_green"))
        if left := standings.time_left(run.turn_timer.seconds_left):
            badges.append(paint(left, "bright_green", bold=True))
    if run.own and not (run.snapshot.get("ranked") or run.in_company):
        badges.append(paint("unranked", "grey"))
    if run.own and run.private:
        badges.append(paint("private", "magenta"))
    if run.client.spectators:
        badges.append(paint(f"{run.client.spectators} watching", "bright_cyan"))
    if not run.online:
        badges.append(_flag("OFFLINE", "bright_red"))
    elif run.clock:
        paused, speed = run.clock
        badges.append(paint(f"speed {speed}x"))
        badges += [_flag("PAUSED", "bright_yellow")] if paused else []
    return badges


def _flag(word: str, colour: str) -> Text:
    text = paint(f" {word} ", colour, bold=True)
    text.stylize("reverse")
    return text


def side(run: ActiveRun, width: int, height: int) -> list[Text]:
    if run.scene.over:
        above, sections = [_result(run, width)], run.addon.ending(width)
    else:
        above, sections = [], run.addon.sections(width)
    above += match.sections(run, width)
    return stack([*above, *sections], width, height, whole=len(above) if run.in_company else 0)


def _result(run: ActiveRun, width: int) -> Section:
    result = run.scene.view.get("result", {})
    word, colour = ("VICTORY", "bright_green") if run.scene.won else ("DEFEAT", "bright_red")
    if result.get("draw"):
        word, colour = "DRAW", "bright_yellow"
    elif run.shared and not run.own:
        # One seat's victory may be another's defeat.
        word, colour = "THE END", "bright_yellow"
    score = paint(f"{result.get('score', 0):,}", "bright_yellow", bold=True)
    lines = [_flag(" ".join(word).center(width - 2), colour)]
    lines += [*wrap(result.get("summary", ""), width), spread("Score", score, width)]
    return Section("", lines)


def stack(sections: Sequence[Section], width: int, height: int, whole: int = 0) -> list[Text]:
    """Sections one above the other: spaced out if there is room, the longest cut if not.

    The first `whole` of them are never cut.
    """
    shown = [section for section in sections if section.lines]
    kept = [len(section.lines) for section in shown]
    titles = sum(bool(section.title) for section in shown)
    while titles + sum(kept) > height and max(kept[whole:], default=0) > 1:
        kept[max(range(whole, len(kept)), key=lambda index: (kept[index], index))] -= 1
    gap = [Text()] * (titles + sum(kept) + len(shown) - 1 <= height)
    rows: list[Text] = []
    for section, count in zip(shown, kept, strict=True):
        heading = rule(section.title, width)
        if count < len(section.lines):
            more = paint("Tab: all", "grey")
            heading = line(rule(section.title, width - more.cell_len - 1), " ", more)
        rows += [heading] * bool(section.title) + [*section.lines[:count], *gap]
    return rows


def lower(run: ActiveRun, width: int, height: int) -> list[Text]:
    """Under the map: the cursor's text or the add-on's section and the log, then any notice."""
    notice = _notice(run, width)[: max(1, height - 1)]
    if run.room and run.room.chat.typing:
        notice += match.countdown(run, width, 1)
        return [*chat_display.pane(run.room, width, height - len(notice)), *notice]
    if run.online and (countdown := match.countdown(run, width, height)):
        return countdown
    if run.room:
        notice[:0] = chat_display.recent(
            run.room, width, min(_RECENT_CHAT, height - len(notice) - 2)
        )
    room = height - len(notice)
    if run.pointer:
        rows = _pointed_at(run, run.pointer, width)
    else:
        section = None if run.log.back else _lower_section(run, width)
        heading = "Log (PgDn for newer)" if run.log.back else "Log"
        rows = stack([section], width, room - _LEAST_LOG) if section else []
        if room - len(rows) > 2 or not rows:
            rows.append(_heading(run, heading, width))
        rows += run.log.lines(width, room - len(rows))
    return [*rows[:room], *[Text()] * (room - len(rows)), *notice]


def _lower_section(run: ActiveRun, width: int) -> Section | None:
    if run.shared and not (run.own or run.scene.bounds.width):
        return Section("No board", wrap("This game shows it only to its players.", width))
    if not run.scene.over:
        return run.addon.lower_section(width)
    seed = run.scene.view.get("result", {}).get("seed")
    return Section("Seed", wrap(seed, width)) if seed else None


def _heading(run: ActiveRun, text: str, width: int) -> Text:
    if not run.viewport.beyond:
        return rule(text, width)
    more = paint(f" more map {run.viewport.beyond}", "grey")
    return line(rule(text, width - more.cell_len), more)


def _pointed_at(run: ActiveRun, pointer: Pointer, width: int) -> list[Text]:
    describe = pointer.cursor.describe or run.addon.describe
    rows = [row for text in describe(pointer.at) for row in wrap(text, width)]
    return [_heading(run, pointer.cursor.prompt, width), *rows]


def _notice(run: ActiveRun, width: int) -> list[Text]:
    if not run.online:
        advice = "Connection lost. Trying again; your moves are safe. Ctrl+C quits."
        cause = paint(run.client.error or "", "grey")
        return [*wrap(paint(advice, "bright_red", bold=True), width), *wrap(cause, width)]
    said = wrap(run.message, width) if run.message else []
    if run.room and run.room.message:
        said = wrap(paint(run.room.message, "bright_yellow"), width)
    return said + ([_progress(run, run.playback, width)] if run.playback else [])


def _progress(run: ActiveRun, playback: Playback, width: int) -> Text:
    done, length = run.client.seq - playback.first, playback.last - playback.first
    numbers = f" {done}/{length}".rjust(2 * len(str(length)) + 2)
    return line(bar(done, length, width - len(numbers), "bright_blue"), numbers)


def footer(run: ActiveRun, width: int, height: int) -> list[Text]:
    if run.room and run.room.chat.typing:
        first, second = chat_display.typing_hints(), []
    elif run.pointer:
        cursor = run.pointer.cursor
        first = [hint("enter", cursor.verb)] * bool(cursor.verb) + _hints(cursor.keys)
        second = [hint("right", "move", ARROWS), hint("tab", "next")]
        second.append(hint("escape", "cancel" if cursor.targets else "done"))
        second[:0] = _hints(match.chat_keys(run))
    else:
        game = controls.game_keys(run)
        taken = {key.key for key in game}
        first = _hints(game)
        second = _hints([key for key in controls.own_keys(run) if key.key not in taken])
    rows = (flow(first, width) or [Text()]) + flow(second, width)
    # What does not fit is in the help, so the last two, help and menu, always stay.
    while len(rows) > height and len(first) + len(second) > 2:
        rows = flow(first + second, width)
        second.pop(-3) if len(second) > 2 else first.pop()
    return rows


def _hints(keys: Sequence[Key]) -> list[Text]:
    return [hint(key.key, key.label, key.shown) for key in keys if key.offered]
