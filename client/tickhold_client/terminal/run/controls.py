"""The client's own keys in a run, and which of all the keys on offer a press means."""

from functools import partial
from typing import TYPE_CHECKING

from tickhold_client.terminal.keys import ARROWS, DIRECTIONS
from tickhold_client.terminal.parts import Key
from tickhold_client.terminal.run import offers, pages, run_menu, sequels
from tickhold_client.terminal.run.playback import Playback

if TYPE_CHECKING:
    from tickhold_client.terminal.run.table import RunTable

SPEEDS = (1, 2, 4, 8)
# Keys that mean another, unless the game has a use for them.
_ALIASES = {"=": "+", "_": "-", "q": "escape", "f1": "?"}


async def handle(table: "RunTable", key: str) -> None:
    bound = {each.key: each for each in reversed([*_addon_keys(table), *own_keys(table)])}
    direction = DIRECTIONS.get(key, "")
    if key in bound:
        await bound[key].run()
    elif direction and table.playing and table.addon.move_label:
        await table.addon.move(direction)
    elif _by_offers(table) and await offers.take_by_key(table, key, direction):
        return
    elif (alias := _ALIASES.get(key, direction)) in bound:
        await bound[alias].run()
    elif direction and not _moves(table):
        await table.addon.inspect()


def game_keys(table: "RunTable") -> list[Key]:
    """The keys of the game, or of the replay or the end screen, as the footer lists them."""
    keys = _addon_keys(table)
    if table.playing and table.addon.move_label:
        move = partial(table.addon.move, "right")
        keys.insert(0, Key("right", table.addon.move_label, move, shown=ARROWS))
    if _by_offers(table):
        taken = {key.key for key in (*keys, *own_keys(table))}
        suggested = [key for key in offers.keys(table) if key.key not in taken]
        keys += [key for key in suggested if not (key.shown and table.addon.move_label)]
    return keys


def own_keys(table: "RunTable") -> list[Key]:
    keys = _clock_keys(table) if table.clock and (table.playing or table.playback) else []
    if table.playing:
        everything = partial(offers.take_any, table)
        about = "List every action that is possible now"
        keys.append(Key("enter", "actions", everything, about, offered=table.addon.uses_offers))
    leave = partial(run_menu.open_menu if table.playing else run_menu.leave, table)
    return [
        *keys,
        Key("x", "inspect", table.addon.inspect, "Point at a tile to learn what is on it"),
        Key("tab", "details", partial(pages.details, table), "The whole side panel", offered=False),
        Key("?", "help", partial(_help, table), "This page"),
        Key("escape", "menu" if table.own else "back", leave, "Menu, or back (also q)"),
    ]


def _addon_keys(table: "RunTable") -> list[Key]:
    if table.playback:
        return _seek_keys(table.playback)
    if not table.own:
        return []
    return list(table.addon.keys()) if table.playing else sequels.keys(table)


def _by_offers(table: "RunTable") -> bool:
    return table.playing and table.addon.uses_offers


def _moves(table: "RunTable") -> bool:
    return _by_offers(table) and any(key.shown for key in offers.keys(table))


async def _help(table: "RunTable") -> None:
    await pages.help_page(table, [*game_keys(table), *own_keys(table)])


def _clock_keys(table: "RunTable") -> list[Key]:
    paused, speed = table.clock or (True, 1)
    faster = next((each for each in SPEEDS if each > speed), speed)
    slower = next((each for each in reversed(SPEEDS) if each < speed), speed)
    toggle = partial(table.set_clock, paused=not paused)
    return [
        Key("space", "play " if paused else "pause", toggle, "Pause, or go on"),
        Key(".", "step", partial(_step, table), "Pause, and go on by one step"),
        Key("+", "speed", partial(table.set_clock, speed=faster), "Faster or slower", shown="+-"),
        Key("-", "", partial(table.set_clock, speed=slower), offered=False),
    ]


async def _step(table: "RunTable") -> None:
    if table.clock and not table.clock[0]:
        await table.set_clock(paused=True)
    if not (await table.client.step(1))["ticks"]:
        table.say("This is the end." if table.playback else "The game is waiting for you.")


def _seek_keys(playback: Playback) -> list[Key]:
    def tenth(number: int, label: str = "") -> Key:
        seek = partial(playback.seek_tenth, number)
        return Key(str(number), label, seek, "Jump to a tenth", offered=bool(label), shown="0-9")

    back, on = (partial(playback.seek_by, way * playback.stride) for way in (-1, 1))
    return [
        Key("right", "seek", on, "Seek by a twentieth", shown="←→"),
        Key("left", "", back, offered=False),
        Key(",", "step back", playback.step_back, "Pause, and go back by one step"),
        tenth(0, "jump"),
        *(tenth(number) for number in range(1, 10)),
        Key("home", "start", partial(playback.seek, playback.first), "Go to the start"),
        Key("end", "end", partial(playback.seek, playback.last), "Go to the end"),
    ]
