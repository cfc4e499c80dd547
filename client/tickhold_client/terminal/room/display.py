"""The room's own screen, as lines of text."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from tickhold_client.terminal.parts import Key
from tickhold_client.terminal.room import chat_display, links, standings
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.room.large_text import HEIGHT, large
from tickhold_client.terminal.styled_text import fit, flow, hint, line, paint, rule, wrap
from tickhold_protocol import Message
from tickhold_protocol.replies import Member, RoomInfo

_CODE_WIDTH = 43
_LEAST_CHAT = 4
_ONLY_LOCAL = "Other computers cannot reach this server. To serve them: docs/operations.md"


def body(room: ActiveRoom, width: int, height: int) -> list[Text]:
    notice = wrap(paint(room.message, "bright_yellow"), width) if room.message else []
    rest = [*_invitation(room, width), *_members(room, width)]
    facts = [paint(fact) for fact in describe(room.info, room.game)]
    facts[0].stylize("bold")
    if height - len(rest) - HEIGHT - 1 > _LEAST_CHAT and width > _CODE_WIDTH:
        code = large(room.code, "bright_yellow")
        pairs = zip_longest(code, facts, fillvalue=Text())
        rows = [*(line(fit(left, _CODE_WIDTH), right) for left, right in pairs), Text(), *rest]
    else:
        rows = [*flow(facts, width, " · "), *rest]
    space = height - len(rows) - len(notice)
    if room.chat.allowed:
        chat = chat_display.pane(room, width, max(space, 3 * room.chat.typing))
        rows = rows[: max(0, height - len(chat) - len(notice))] + chat
    return [*rows, *notice]


def describe(info: RoomInfo, game: Message) -> list[str]:
    """What is played, in a few words for each fact."""
    mode = next((m["name"] for m in game.get("modes", ()) if m["id"] == info["mode"]), info["mode"])
    facts = [f"{game.get('name', info['game'])}, {mode}", info["map_name"]]
    if "minutes" in info:
        facts.append(f"A race of up to {info['minutes']:g} min")
    else:
        turn = f", {info['turn_seconds']:g} s a turn" if "turn_seconds" in info else ""
        facts.append(f"One shared run{turn}")
    return [*facts, "Open to anybody" if info["public"] else "Only with the code"]


def _invitation(room: ActiveRoom, width: int) -> list[Text]:
    link = links.link(room.client, room.code)
    rows = wrap(line("Link      ", paint(link, "bright_blue")), width) if link else []
    rows += wrap(line("Terminal  ", room.target.command("join", room.code)), width)
    if links.only_local(room.client):
        rows += wrap(paint(_ONLY_LOCAL, "yellow"), width)
    return rows


def _members(room: ActiveRoom, width: int) -> list[Text]:
    members = standings.in_order(room)
    names = [line(standings.place(each), _name(room, each)) for each in members]
    widest = min(max((name.cell_len for name in names), default=0), width // 2)
    rows = [
        line(fit(name, widest), "  ", fit(_state(room, member), 10), _result(room, member))
        for name, member in zip(names, members, strict=True)
    ]
    title = line(paint(f"Players {len(members)}/{room.info['size']}", "cyan", bold=True))
    if verdict := standings.verdict(room):
        title = line(title, "  ", paint(verdict, "bright_yellow", bold=True))
    return [rule(title, width), *rows, paint(_advice(room), "grey")]


def _name(room: ActiveRoom, member: Member) -> Text:
    player = member["player"]
    notes = " host" * (player == room.info["host"]) + " muted" * room.chat.is_muted(player)
    return line(standings.name(room, member), paint(notes, "grey"))


def _state(room: ActiveRoom, member: Member) -> Text:
    if not member["online"]:
        return paint("offline", "bright_red")
    if not room.waiting:
        return paint("playing" if member.get("status") == "playing" else "finished")
    return paint("ready", "bright_green", True) if member["ready"] else paint("not ready", "grey")


def _result(room: ActiveRoom, member: Member) -> Text:
    score = line(fit(standings.score(member), 6, right=True), "  ") if "run" in member else ""
    return line(score, standings.summary(room, member))


def _advice(room: ActiveRoom) -> str:
    if not room.waiting:
        left = standings.time_left(room.ends_in)
        return f"The match is under way, with {left}." if left else "The match is under way."
    if not room.others:
        return "Give a friend the code or the link. A match takes at least two."
    match = "rematch" if room.info["match"] else "match"
    members = room.info["members"]
    if all(each["ready"] for each in members) and not all(each["online"] for each in members):
        return f"All are ready. The {match} starts when enough players are online."
    return f"The {match} starts when all are ready."


def footer(room: ActiveRoom, keys: Sequence[Key], width: int) -> list[Text]:
    if room.chat.typing:
        return flow(chat_display.typing_hints(), width)
    return flow([hint(key.key, key.label) for key in keys if key.offered], width)
