"""The account's own runs."""

from tickhold_client.terminal.menus import play, room
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.listing import (
    MORE,
    Columns,
    ago,
    every_run,
    pages,
    row_of,
    status,
)
from tickhold_client.terminal.panels import map_name
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import paint
from tickhold_client.terminal.ui import Menu, confirm
from tickhold_protocol import Message

_COLUMNS = Columns(Game=9, Map=21, Status=7, Score=-7, Saved=-13, Notes=12)
_KEYS = {"v": "replay", "p": "private or not", "x": "delete"}


async def latest_unfinished(context: MenuContext) -> Message | None:
    newest = None
    async for run in every_run(context.client, "runs"):
        newest = newest or run
        if run["status"] == "playing":
            return run
        if run == context.all_finished_from:
            break
    context.all_finished_from = newest
    return None


async def show(context: MenuContext) -> None:
    count, row, run = 1, 0, None
    while True:
        reply = await pages(context.client, "runs", count)
        runs, more = reply["runs"], "next" in reply
        menu = Menu(
            "Saved runs",
            [_choice(context, each) for each in runs] + [MORE] * more,
            [_COLUMNS.heading() if runs else "You have no runs yet."],
            start=row_of(runs, run, row),
            verb="open",
            keys=_KEYS if runs else {},
        )
        key, run, row = await context.ui.menu(menu)
        if key == "escape":
            return
        if run == MORE.value:
            count += 1
        elif run:
            await _use(context, run, key)


async def _use(context: MenuContext, run: Message, key: str) -> None:
    if key == "p":
        await context.client.privacy(run["run"], not run.get("private"))
    elif key == "x":
        question = (
            f"Delete this run of {context.game_name(run['game'])} on {map_name(run)} for good, "
            f"with its replay and its score? It leaves the leaderboard too. ({run['summary']})"
        )
        if "seat" in run:
            question = "Take this shared run off your list? If it is unfinished, you resign."
        if await confirm(context.ui, question, "Delete it", "Keep it"):
            await context.client.delete(run["run"])
    elif key == "v":
        await play.enter(context, {"t": "replay", "run": run["run"]})
    else:
        await room.resume(context, run["run"])


def _choice(context: MenuContext, run: Message) -> Choice:
    notes = ["private"] * bool(run.get("private")) + ["daily"] * bool(run.get("daily"))
    notes += ["shared"] if "seat" in run else ["unranked"] * (run.get("ranked") is False)
    label = _COLUMNS.row(
        context.game_name(run["game"]),
        map_name(run),
        status(run),
        f"{run['score']:,}" if "score" in run else "",
        ago(run["saved_at"]),
        paint(" ".join(notes), "grey"),
    )
    setting = ", ".join([f"{context.mode_name(run['game'], run['mode'])} mode", *notes])
    return Choice(label, run, f"{setting}: {run['summary']}")
