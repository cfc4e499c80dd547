"""How a room's members stand in its latest match, as text."""

import math

from rich.text import Text

from tickhold_client.terminal.parts import Section
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.seats import with_names
from tickhold_client.terminal.styled_text import fit, line, paint, spread
from tickhold_protocol.replies import Member

_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}
# With more racers than this, each gets one line of the side panel and not two.
_MOST_IN_FULL = 3
_SHORT_NAME = 9


def in_order(room: ActiveRoom) -> list[Member]:
    """By place, and otherwise as they joined."""
    return sorted(room.info["members"], key=lambda member: member.get("place", math.inf))


def name(room: ActiveRoom, member: Member) -> Text:
    player = member["player"]
    you = paint(" (you)" * (player == room.client.name), "grey")
    return line(paint(player, room.colour(player), bold=True), you)


def place(member: Member) -> Text:
    if (number := member.get("place")) is None:
        return Text()
    colour = "bright_yellow" if number == 1 else ""
    return paint(f"{number}{_SUFFIXES.get(number, 'th')} ", colour, bold=True)


def score(member: Member) -> Text:
    return paint(f"{member['score']:,}" if "score" in member else "", bold=True)


def summary(room: ActiveRoom, member: Member) -> str:
    names = {each["seat"]: each["player"] for each in room.info["members"] if "seat" in each}
    return str(with_names(member.get("summary", ""), names))


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return "{}:{:02} left".format(*divmod(math.ceil(seconds), 60))


def verdict(room: ActiveRoom) -> str:
    """Who won the last match. Empty while there is none to tell of."""
    players = [member for member in room.info["members"] if "run" in member]
    if not (room.waiting and players):
        return ""
    if room.is_race:
        winners = [member["player"] for member in players if member.get("place") == 1]
    else:
        winners = [member["player"] for member in players if member.get("status") == "won"]
    if len(winners) == 1:
        return "You win!" if winners[0] == room.client.name else f"{winners[0]} wins."
    if winners:
        listed = f"{', '.join(winners[:-1])} and {winners[-1]}"
        return f"A draw between {listed}." if room.is_race else f"{listed} win together."
    if players[0]["run"] == room.drawn_run:
        return "A draw."
    return "The winner has left." if room.is_race else "Nobody here won."


def section(room: ActiveRoom, width: int) -> Section:
    """For the side panel: everybody's progress in a race, and the results of any match."""
    members = [member for member in in_order(room) if "run" in member]
    rows = []
    for member in members:
        progress = paint(summary(room, member))
        note = score(member) if member["online"] or "score" in member else paint("offline", "grey")
        if room.waiting:
            ready = paint("ready  " * member["ready"], "bright_green")
            rows.append(spread(line(place(member), name(room, member)), line(ready, note), width))
        elif len(members) <= _MOST_IN_FULL:
            rows += [spread(line(place(member), name(room, member)), note, width)]
            rows += [line(" ", progress)]
        else:
            player = paint(member["player"], room.colour(member["player"]), bold=True)
            who = fit(line(place(member), player), _SHORT_NAME)
            rows.append(line(who, " ", note or progress))
    if room.waiting:
        return Section(paint(verdict(room), "bright_yellow", bold=True), rows)
    return Section(f"Race, {time_left(room.ends_in)}".removesuffix(", "), rows)
