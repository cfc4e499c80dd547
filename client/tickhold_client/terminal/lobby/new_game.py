"""Choosing a game, then the form for its mode, map and options."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text

from tickhold_client.terminal.ink import cell, line, paint
from tickhold_client.terminal.lobby.options import Option
from tickhold_client.terminal.lobby.setup import Setup, read_map_file
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.ui import Field, Menu, confirm
from tickhold_protocol import Message

if TYPE_CHECKING:
    from tickhold_client.terminal.lobby.lobby import Lobby

_WIDTH = 64
_LABEL_WIDTH = 18
_SEED_LENGTH = 256


@dataclass(frozen=True)
class Row:
    """A line of the form. Its value is one of `choices`, or else is typed in through `ask`."""

    label: str
    value: Any
    about: str
    choices: Sequence[Choice] = ()
    set: Callable[[Any], object] = lambda value: None
    ask: Callable[[], Awaitable[None]] | None = None

    @property
    def place(self) -> int | None:
        return next((i for i, each in enumerate(self.choices) if each.value == self.value), None)


async def visit(lobby: "Lobby") -> None:
    await lobby.load_games()
    choices = [Choice(_label(game), game, game["about"]) for game in lobby.games.values()]
    row = 0
    while True:
        answer = await lobby.ui.menu(Menu("New game", choices, start=row, width=_WIDTH))
        row = answer.row
        if answer.key == "escape" or (answer.value and await _form(lobby, Setup(answer.value))):
            return


async def again(lobby: "Lobby", earlier: Message) -> None:
    """The form, with what is known of an earlier run: its game, mode, map and privacy."""
    await lobby.load_games()
    setup = Setup(lobby.games[earlier["game"]])
    setup.follow(earlier)
    advice = "Any map file, options or seed of that run need choosing again."
    await _form(lobby, setup, paint(advice, "bright_yellow"))


def _label(game: Message) -> Text:
    pace = "real time" if game["realtime"] else "turn by turn"
    return line(cell(game["name"], _LABEL_WIDTH), paint(pace, "cyan"))


async def _form(lobby: "Lobby", setup: Setup, advice: Text | None = None) -> bool:
    """Whether a run was played."""
    at = 0
    while True:
        choices = [_start(setup), *(_as_choice(row) for row in _rows(lobby, setup))]
        title, intro = f"New game · {setup.game['name']}", [advice or setup.game["about"], ""]
        menu = Menu(title, choices, intro, start=at, width=_WIDTH, sideways="change")
        key, row, at = await lobby.ui.menu(menu)
        if key == "escape":
            return False
        if row:
            await _change(lobby, row, key)
        elif key == "enter" and await _agreed(lobby, setup) and await lobby.enter(setup.request()):
            return True


def _start(setup: Setup) -> Choice:
    reason = setup.why_unranked()
    about = f"Unranked: {reason}." if reason else "Ranked: the score counts for the leaderboard."
    label = line(paint("Start", "bright_green", bold=True), " (unranked)" if reason else "")
    mode = next(mode for mode in setup.game["modes"] if mode["id"] == setup.mode)
    return Choice(label, None, about, refusal=_lock(mode))


async def _agreed(lobby: "Lobby", setup: Setup) -> bool:
    reason = setup.why_unranked()
    question = f"This run will be unranked, because {reason}. It is saved like any other."
    return not reason or await confirm(lobby.ui, question, "Start it", "Go back")


def _as_choice(row: Row) -> Choice:
    chosen = None if row.place is None else row.choices[row.place]
    shown = paint(chosen.label if chosen else row.value, "bright_white")
    if len(row.choices) > 1:
        shown = line(paint("< ", "grey"), shown, paint(" >", "grey"))
    about = line(chosen.refusal + " " * bool(chosen.refusal), chosen.about) if chosen else ""
    return Choice(line(cell(row.label, _LABEL_WIDTH), shown), row, about or row.about)


async def _change(lobby: "Lobby", row: Row, key: str) -> None:
    if row.ask:
        if key == "enter":
            await row.ask()
    elif key != "enter" or [choice.value for choice in row.choices] == [False, True]:
        place = (row.place or 0) + (-1 if key == "left" else 1) * (row.place is not None)
        row.set(row.choices[place % len(row.choices)].value)
    elif choice := await lobby.ui.choose(row.label, row.choices, start=row.place or 0):
        row.set(choice.value)


def _rows(lobby: "Lobby", setup: Setup) -> list[Row]:
    def set_map(map_id: str) -> None:
        setup.map, setup.file = map_id, None

    game, yes_no = setup.game, [Choice("No", False), Choice("Yes", True)]
    place = f"File {setup.file[0]}" if setup.file else setup.map
    rows = [
        Row("Mode", setup.mode, "", _listed(game["modes"]), partial(setattr, setup, "mode")),
        Row("Map", place, "Your own map.", _listed(game["maps"]), set_map),
    ]
    if game.get("map_files"):
        name = setup.file[0] if setup.file else "Open…"
        about = "Play a map from a file on this computer. Such a run is unranked."
        rows.append(Row("Map file", name, about, ask=partial(_ask_file, lobby, setup)))
    rows += [_option_row(lobby, setup, option) for option in setup.options]
    seed = "The same seed gives the same run. A run with a chosen seed is unranked."
    private = "Nobody else can watch or replay a private run."
    return [
        *rows,
        Row("Seed", setup.seed or "Random", seed, ask=partial(_ask_seed, lobby, setup)),
        Row("Private", setup.private, private, yes_no, partial(setattr, setup, "private")),
    ]


def _listed(entries: Sequence[Message]) -> list[Choice]:
    return [
        Choice(
            entry["name"] + " (locked)" * bool(entry.get("locked")),
            entry["id"],
            entry["about"],
            refusal=_lock(entry),
        )
        for entry in entries
    ]


def _lock(entry: Message) -> str:
    return str(entry.get("unlock", "This is locked.")) if entry.get("locked") else ""


def _option_row(lobby: "Lobby", setup: Setup, option: Option) -> Row:
    value, keep = setup.values[option.name], partial(setup.values.__setitem__, option.name)
    if option.choices:
        return Row(
            option.label, "Default" if value is None else value, option.about, option.choices, keep
        )
    field = Field(option.label, option.show(value))
    ask = partial(_ask, lobby, field, option.about, lambda text: keep(option.parse(text)))
    return Row(option.label, option.show(value) or "Default", option.about, ask=ask)


async def _ask_file(lobby: "Lobby", setup: Setup) -> None:
    def keep(path: str) -> None:
        limit = lobby.client.hello["limits"]["request_bytes"]
        setup.file = read_map_file(path, limit) if path.strip() else None

    await _ask(lobby, Field("Map file"), "Type its path, or drop the file here.", keep)


async def _ask_seed(lobby: "Lobby", setup: Setup) -> None:
    def keep(seed: str) -> None:
        if len(seed) > _SEED_LENGTH:
            raise ValueError(f"A seed has at most {_SEED_LENGTH} characters.")
        setup.seed = seed.strip()

    await _ask(lobby, Field("Seed", setup.seed), "Any text. Leave it empty for a random one.", keep)


async def _ask(lobby: "Lobby", field: Field, advice: str, keep: Callable[[str], object]) -> None:
    """Ask until `keep` takes the text without a ValueError, or the user gives up."""
    intro = paint(advice)
    while values := await lobby.ui.fill_in(field.label, [field], [intro] * bool(intro)):
        try:
            keep(values[0])
        except ValueError as error:
            field, intro = field._replace(value=values[0]), paint(error, "bright_red", bold=True)
        else:
            return
