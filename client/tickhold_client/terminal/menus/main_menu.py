"""The main menu."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from tickhold_client import AsyncClient, TickholdError
from tickhold_client.target import Target
from tickhold_client.terminal import browser
from tickhold_client.terminal.menus import (
    account,
    daily,
    new_game,
    room,
    saved_runs,
    scores,
    sign_in,
    together,
    watching,
)
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.panels import map_name
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.room.links import Invitation
from tickhold_client.terminal.run.controller import RunUi
from tickhold_client.terminal.run.pages import heading, key_row
from tickhold_client.terminal.styled_text import line, paint
from tickhold_client.terminal.ui import Menu
from tickhold_protocol import Message

_WIDTH = 52
_LOGO = (
    "##### ###  #### #  #  #   #  ###  #     #### ",
    "  #    #  #     # #   #   # #   # #     #   #",
    "  #    #  #     ##    ##### #   # #     #   #",
    "  #    #  #     # #   #   # #   # #     #   #",
    "  #   ###  #### #  #  #   #  ###  ##### #### ",
)
# The columns of the logo that spell "Tick".
_TICK = 22


async def show(
    ui: RunUi,
    client: AsyncClient,
    target: Target | None = None,
    invitation: Invitation | None = None,
) -> None:
    context = MenuContext(ui, client, target)
    if invitation and not context.has_rooms:
        raise TickholdError("This server is too old to have rooms.")
    if not await sign_in.sign_in(context):
        return
    await context.load_games()
    if invitation:
        await _go(context, partial(together.join, invitation=invitation))
    row, last_played = 0, None
    while client.name:
        latest = await saved_runs.latest_unfinished(context)
        choices = _choices(context, latest)
        if (played := latest and (latest["run"], latest["saved_at"])) != last_played:
            row, last_played = 0, played
        menu = Menu(
            "",
            choices,
            banner=_banner(),
            start=row or not latest,
            width=_WIDTH,
            back="",
            keys={"q": "quit"},
        )
        key, go, row = await ui.menu(menu)
        if key == "escape":
            continue
        if key == "q" and row != len(choices) - 1:
            # Everywhere else `q` goes back, so one too many must not end the program.
            row = len(choices) - 1
            continue
        if go is None:
            return
        await _go(context, go)


async def _go(context: MenuContext, go: Callable[[MenuContext], Awaitable[object]]) -> None:
    try:
        await go(context)
    except TickholdError as error:
        await context.show_error(error)


def _banner() -> list[Text]:
    margin = " " * ((_WIDTH - len(_LOGO[0])) // 2)
    rows = [
        line(margin, paint(row[:_TICK], "bright_yellow"), paint(row[_TICK:], "bright_blue"))
        for row in _LOGO
    ]
    return [*rows, Text()]


def _choices(context: MenuContext, latest: Message | None) -> list[Choice]:
    games = ", ".join(game["name"] for game in context.solo_games.values())
    entries: list[tuple[str, str, Callable[[MenuContext], Awaitable[object]] | None, str]] = [
        ("n", "New game", new_game.show, f"{games}."),
        ("t", "Today's challenge", daily.show, "The same run for everybody, with one attempt."),
        ("r", "Saved runs", saved_runs.show, "Resume, replay, hide or delete your runs."),
        ("v", "Watch others", watching.choose, "The runs being played on this server now."),
        ("b", "Leaderboards", scores.show, "Each player's best score, and its replay."),
        ("o", "Open in a browser", _browser, "The same account and runs, on a web page."),
        ("p", "Account", account.manage, "Your name and password, and signing out."),
        ("?", "Help", _help, "The keys, and what this is."),
        ("q", "Quit", None, "Everything is saved. Enter or q quits."),
    ]
    if context.has_rooms:
        entries.insert(1, ("g", "Play together", together.show, "Race, or share one run."))
    rest = [Choice(label, go, about, key) for key, label, go, about in entries]
    if latest is None:
        return [Choice("Continue", None, key="c", refusal="No run is in progress."), *rest]
    resume = partial(room.resume, run=latest["run"])
    where = f"{context.game_name(latest['game'])}, {map_name(latest)}"
    label = line("Continue  ", paint(where, "cyan"))
    return [Choice(label, resume, latest["summary"], "c"), *rest]


async def _browser(context: MenuContext) -> None:
    await browser.open_as_account(context.ui, context.client)


async def _help(context: MenuContext) -> None:
    page: list[str | Text] = [
        "The server keeps every move as you make it, so you can leave at any moment and continue "
        "later. In a game, ? shows its rules and keys.",
        "",
        heading("Keys"),
        key_row("Directions", "Arrows, w a s d or h j k l"),
        key_row("Enter", "Choose; a yellow letter or a click chooses too"),
        key_row("Esc, q", "Back"),
        key_row("Ctrl+Z", "Go to the shell until fg"),
        key_row("Ctrl+C", "Quit at once"),
    ]
    for game in context.games.values():
        page += ["", heading(game["name"]), game["about"]]
    await context.ui.show("Help", page)
