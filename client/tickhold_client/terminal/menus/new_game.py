"""The menu of games, which leads to the form for a new run."""

from rich.text import Text

from tickhold_client.terminal.menus import form, play
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.setup import Setup
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import fit, line, paint
from tickhold_client.terminal.ui import Menu
from tickhold_protocol import Message


async def show(context: MenuContext) -> None:
    await context.load_games()
    choices = [Choice(_label(game), game, game["about"]) for game in context.solo_games.values()]
    row = 0
    while True:
        menu = Menu("New game", choices, start=row, width=form.WIDTH)
        key, game, row = await context.ui.menu(menu)
        if key == "escape" or (game and await _new_run(context, Setup(game))):
            return


async def _new_run(context: MenuContext, setup: Setup) -> bool:
    """Show the form until the server accepts it or the user cancels. True if a run was played."""
    while await form.fill_in(context, setup):
        if await play.enter(context, setup.request()):
            return True
    return False


def _label(game: Message) -> Text:
    pace = "real time" if game["realtime"] else "turn by turn"
    return line(fit(game["name"], form.LABEL_WIDTH), paint(pace, "cyan"))
