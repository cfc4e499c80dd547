"""What the user can do about another member, in the room or in a match."""

from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.room import standings
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.styled_text import fit, line
from tickhold_client.terminal.ui import confirm
from tickhold_protocol import Message

_NAME_WIDTH = 26


async def mute(room: ActiveRoom) -> None:
    chat, row = room.chat, 0
    known = [*(member["player"] for member in room.others), *chat.speakers]
    players = [player for player in dict.fromkeys(known) if player != room.client.name]
    if not players:
        room.say("There is nobody to mute.")
    intro = ["You see nothing that a muted player says, in any room. They are not told."]
    while players:
        choices = [Choice(f"[{'x' if chat.is_muted(p) else ' '}] {p}", p) for p in players]
        choice = await room.ui.choose("Mute", choices, intro=intro, start=row, stay=True)
        if choice is None:
            return
        row = choices.index(choice)
        chat.toggle_mute(choice.value)


async def kick(room: ActiveRoom) -> None:
    choices = [Choice(member["player"], member["player"]) for member in room.others]
    if not choices:
        room.say("There is nobody to kick.")
    elif choice := await room.ui.choose("Kick", choices):
        question = f"{choice.value} will not be able to join this room again."
        if await confirm(room.ui, question, "Kick them", "Let them stay"):
            await room.client.kick(choice.value)


async def choose_rival(room: ActiveRoom) -> Message | None:
    """The request that shows a rival's run: as it is played, or else its replay."""
    choices = [
        Choice(
            line(fit(standings.name(room, rival), _NAME_WIDTH), standings.summary(room, rival)),
            rival["player"],
        )
        for rival in room.others
        if "run" in rival
    ]
    if not choices:
        room.say("There is no rival to watch.")
        return None
    choice = choices[0] if len(choices) == 1 else await room.ui.choose("Watch", choices)
    for rival in room.others:
        if choice and rival["player"] == choice.value and "run" in rival:
            live = rival.get("status") == "playing" and rival["online"]
            return {"t": "watch" if live else "replay", "run": rival["run"]}
    return None
