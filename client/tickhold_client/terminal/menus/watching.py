"""The runs being played now."""

from tickhold_client import AsyncClient, TickholdError
from tickhold_client.terminal.menus import play, sign_in
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.listing import MORE, Columns, pages, row_of
from tickhold_client.terminal.panels import map_name
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.run.controller import RunUi
from tickhold_client.terminal.seats import with_names
from tickhold_client.terminal.ui import Menu
from tickhold_protocol import Message

REFRESH_SECONDS = 2.0
_COLUMNS = Columns(Player=24, Game=10, Map=28, Watching=-9)


async def show(ui: RunUi, client: AsyncClient, player: str | None) -> None:
    """`tickhold watch`, which needs no account."""
    context = MenuContext(ui, client)
    await sign_in.use_kept_token(client)
    await context.load_games()
    if player and not play.can_follow(context):
        raise TickholdError("This server is too old to follow a player. Leave out the name.")
    if player:
        await play.follow(context, player, "They are in no run that you can watch.")
    await choose(context, back="quit")


async def choose(context: MenuContext, back: str = "back") -> None:
    count, row, run = 1, 0, None
    while True:
        reply = await pages(context.client, "live", count)
        runs, more = reply["runs"], "next" in reply
        menu = Menu(
            "Being played now",
            [_choice(context, each) for each in runs] + [MORE] * more,
            [_COLUMNS.heading() if runs else "Nobody is playing now. This list updates by itself."],
            start=row_of(runs, run, row),
            verb="watch",
            back=back,
            refresh_seconds=REFRESH_SECONDS,
        )
        key, run, row = await context.ui.menu(menu)
        if key == "escape":
            return
        if key == "enter" and run == MORE.value:
            count += 1
        elif key == "enter":
            await play.enter(context, {"t": "watch", "run": run["run"]})


def _choice(context: MenuContext, run: Message) -> Choice:
    game = context.game_name(run["game"])
    players = run.get("players") or [run["player"]]
    summary = with_names(run["summary"], dict(enumerate(run.get("players", ()))))
    label = _COLUMNS.row(", ".join(players), game, map_name(run), str(run["spectators"] or ""))
    return Choice(label, run, f"{context.mode_name(run['game'], run['mode'])} mode: {summary}")
