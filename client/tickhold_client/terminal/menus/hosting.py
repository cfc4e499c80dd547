"""Choosing what to play together, and the form for a new room."""

from functools import partial

from rich.text import Text

from tickhold_client import Refused
from tickhold_client.terminal.menus import form, room
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.form import Row
from tickhold_client.terminal.menus.setup import Setup
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import fit, line, paint
from tickhold_protocol import Message

_RACERS = (2, 8)
_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 240)
_TURN_SECONDS = (15, 30, 60, 120, 300, 600)


async def choose_match(context: MenuContext, title: str) -> tuple[Message, str] | None:
    """A game, with only its modes of one kind of room, and that kind."""
    race = "Each plays their own run from the same seed, and sees how the others are doing."
    choices = [
        Choice(_label(game, "race"), (game, "race"), race, group="Race")
        for game in context.solo_games.values()
    ]
    for game in context.games.values():
        if modes := [mode for mode in game["modes"] if "seats" in mode]:
            label = _label(game, ", ".join(mode["name"] for mode in modes))
            value = (game | {"modes": modes}, "shared")
            choices.append(Choice(label, value, modes[0]["about"], group="One shared run"))
    choice = await context.ui.choose(title, choices)
    return choice.value if choice else None


def _label(game: Message, note: str) -> Text:
    return line(fit(game["name"], form.LABEL_WIDTH), paint(note, "cyan"))


class RoomSetup(Setup):
    def __init__(self, game: Message, kind: str) -> None:
        super().__init__(game)
        self.kind = kind
        # None is the most that the mode takes.
        self.size: int | None = None
        self.public = False
        self.minutes = 30
        self.turn_seconds: int | None = 60

    @property
    def sizes(self) -> range:
        fewest, most = self.chosen_mode.get("seats", _RACERS)
        return range(max(fewest, _RACERS[0]), most + 1)

    @property
    def chosen_size(self) -> int:
        return self.size if self.size is not None and self.size in self.sizes else self.sizes[-1]

    def request(self) -> Message:
        limit = "minutes" if self.kind == "race" else "turn_seconds"
        own = {"kind": self.kind, "size": self.chosen_size, "public": self.public}
        return {"t": "host", **self.what_is_played(), **own, limit: getattr(self, limit)}


async def host(context: MenuContext) -> None:
    if not (match := await choose_match(context, "Host a room")):
        return
    setup = RoomSetup(*match)
    about = "You get a code and a link to give to the others."
    start = partial(form.start_choice, setup, paint("Open the room", "bright_green", True), about)
    while await form.edit(context, "Host", setup, start, partial(_rows, context, setup)):
        try:
            await room.enter(context, setup.request())
        except Refused as error:
            await context.show_error(error)
        else:
            return


def _rows(context: MenuContext, setup: RoomSetup) -> list[Row]:
    def row(label: str, field: str, about: str, choices: list[Choice]) -> Row:
        return Row(label, getattr(setup, field), about, choices, partial(setattr, setup, field))

    sizes = [Choice(f"Up to {size}", size) for size in setup.sizes]
    size = "A match starts as soon as two or more are there and all are ready."
    public = "Anybody can find a public room in the list, or come by a quick match."
    rows = [
        *form.game_rows(context, setup),
        Row("Players", setup.chosen_size, size, sizes, partial(setattr, setup, "size")),
        row("Public", "public", public, form.YES_NO),
    ]
    if setup.kind == "race":
        minutes = [Choice(str(each), each) for each in _MINUTES]
        about = "Runs that are unfinished by then end, and are placed by their score."
        return [*rows, row("Minutes", "minutes", about, minutes)]
    seconds = [*(Choice(str(each), each) for each in _TURN_SECONDS), Choice("No limit", None)]
    about = "How long one player may keep the others waiting."
    return [*rows, row("Seconds a turn", "turn_seconds", about, seconds)]
