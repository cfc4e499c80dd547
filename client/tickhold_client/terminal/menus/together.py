"""Play together: the ways into a room."""

from functools import partial

from tickhold_client import NotFound, TickholdError
from tickhold_client.terminal.menus import form, hosting, room
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.listing import MORE, Columns, pages
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.room.display import describe
from tickhold_client.terminal.room.links import Invitation
from tickhold_client.terminal.ui import Field, Menu
from tickhold_protocol.replies import RoomInfo

REFRESH_SECONDS = 2.0
_COLUMNS = Columns(Code=7, Game=23, Host=18, Players=5, Status=8)


async def show(context: MenuContext) -> None:
    await context.load_games()
    count, row, value = 1, 0, None
    while True:
        choices = [*_WAYS_IN, *await _rooms(context, count)]
        # The highlight stays on a room when the list has changed around it.
        row = next((i for i, choice in enumerate(choices) if choice.value == value), row)
        menu = Menu("Play together", choices, start=row, refresh_seconds=REFRESH_SECONDS)
        key, value, row = await context.ui.menu(menu)
        if key == "escape":
            return
        if key != "enter":
            continue
        try:
            if value == MORE.value:
                count += 1
            elif isinstance(value, Invitation):
                await join(context, value)
            else:
                await value(context)
        except TickholdError as error:
            await context.show_error(error)


async def join(context: MenuContext, invitation: Invitation) -> None:
    try:
        await room.enter(context, {"t": "join", "room": invitation.code})
    except NotFound as error:
        if invitation.page is None or invitation.is_for(context.client):
            raise
        advice = "Quit, and give it to `tickhold join`."
        raise TickholdError(
            f"That link is for a server at {invitation.page.host}. {advice}"
        ) from error


async def _ask_for_code(context: MenuContext) -> None:
    typed: list[Invitation] = []
    advice = "Type the room's six characters, or paste its link."
    await form.ask(
        context, Field("Code"), advice, lambda text: typed.append(Invitation.parse(text))
    )
    if typed:
        await join(context, typed[0])


async def _quick_match(context: MenuContext) -> None:
    if match := await hosting.choose_match(context, "Quick match"):
        game, kind = match
        await room.enter(context, {"t": "join", "game": game["id"], "kind": kind})


_WAYS_IN = (
    Choice("Host a room", hosting.host, "Choose a game, and get a code for your friends.", "h"),
    Choice("Join by code or link", _ask_for_code, "Go to a room that a friend has opened.", "c"),
    Choice("Quick match", _quick_match, "Join a public room, or open one if there is none.", "m"),
)


async def _rooms(context: MenuContext, count: int) -> list[Choice]:
    own = (await context.client.rooms(mine=True))["rooms"]
    reply = await pages(context.client, "rooms", count, "rooms")
    codes = {each["room"] for each in own}
    public = partial(_choice, context, "Public rooms")
    others = [public(each) for each in reply["rooms"] if each["room"] not in codes]
    none = Choice("None now", "none", refusal="This list updates by itself.", group="Public rooms")
    return [
        *(_choice(context, "Your rooms", each) for each in own),
        *(others or [none]),
        *[MORE] * ("next" in reply),
    ]


def _choice(context: MenuContext, group: str, info: RoomInfo) -> Choice:
    what = "race" if info["kind"] == "race" else context.mode_name(info["game"], info["mode"])
    label = _COLUMNS.row(
        info["room"],
        f"{context.game_name(info['game'])}, {what}",
        info["host"],
        f"{len(info['members'])}/{info['size']}",
        info["status"],
    )
    facts = " · ".join(describe(info, context.games.get(info["game"], {})))
    players = ", ".join(member["player"] for member in info["members"])
    return Choice(label, Invitation(info["room"]), f"{facts}. With {players}.", group=group)
