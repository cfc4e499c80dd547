"""The menu of games, which leads to the form for a new run."""

from rich.text import Text

from tickhold_client.terminal.menus import play
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.form import LABEL_WIDTH, WIDTH
from tickhold_client.terminal.menus.setup import Setup
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import fit, line, paint
from tickhold_client.terminal.ui import Menu
from tickhold_protocol import Message


async def show(context: MenuContext) -> None:
    await context.load_games()
    choices = [Choice(_label(game), game, game["about"]) for game in context.games.values()]
    row = 0
    while True:
        key, game, row = await context.ui.menu(Menu("New game", choices, start=row, width=WIDTH))
        if key == "escape" or (game and await play.new_run(context, Setup(game))):
            return


def _label(game: Message) -> Text:
    pace = "real time" if game["realtime"] else "turn by turn"
    return line(fit(game["name"], LABEL_WIDTH), paint(pace, "cyan"))
