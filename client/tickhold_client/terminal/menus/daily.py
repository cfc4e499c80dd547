"""The daily challenge."""

from tickhold_client.terminal.menus import play, scores
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.listing import Columns, every_run, status
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import paint
from tickhold_client.terminal.ui import Menu, Paragraphs, confirm
from tickhold_protocol import Message

# The day ends by the server's clock, so only asking again tells.
REFRESH_SECONDS = 5.0
_COLUMNS = Columns(Game=12, Map=30, Attempt=20)
_RULES = (
    "Each game has one challenge a day, the same for everybody. You have one attempt, and it is "
    "ranked if it ends before midnight UTC."
)


async def show(context: MenuContext) -> None:
    row = 0
    while True:
        await context.load_games()
        games = [game for game in context.solo_games.values() if "daily" in game]
        choices = [_choice(game, await _attempt(context, game)) for game in games]
        intro: Paragraphs = [_RULES, "", _COLUMNS.heading()]
        keys = {"b": "leaderboard"} if choices else {}
        menu = Menu(
            "Today's challenge",
            choices,
            intro,
            start=row,
            verb="play",
            keys=keys,
            refresh_seconds=REFRESH_SECONDS,
        )
        key, value, row = await context.ui.menu(menu)
        if key == "escape":
            return
        if key == "refresh":
            continue
        game, attempt = value
        if key == "b":
            await scores.browse(context, scores.Leaderboard(game, days_ago=0))
        elif attempt:
            await play.enter(context, {"t": "resume", "run": attempt["run"]})
        elif await confirm(
            context.ui, f"Use today's one attempt at {game['name']} now?", "Start it", "Not yet"
        ):
            await play.enter(context, {"t": "new", "game": game["id"], "daily": True})


async def _attempt(context: MenuContext, game: Message) -> Message | None:
    date = game["daily"]["date"]
    if game["daily"].get("attempted"):
        async for run in every_run(context.client, "runs"):
            if (run["game"], run.get("daily")) == (game["id"], date):
                return run
            if run["saved_at"] < date:
                break
    return None


def _choice(game: Message, attempt: Message | None) -> Choice:
    daily = game["daily"]
    spent = bool(daily.get("attempted")) and attempt is None
    place = next(
        (each["name"] for each in game["maps"] if each["id"] == daily["map"]), daily["map"]
    )
    state = (
        status(attempt) if attempt else paint("used") if spent else paint("open", "bright_green")
    )
    return Choice(
        _COLUMNS.row(game["name"], place, state),
        (game, attempt),
        attempt["summary"] if attempt else f"The challenge of {daily['date']}.",
        refusal="You have used today's attempt." if spent else "",
    )
