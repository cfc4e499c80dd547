"""Being in a room: its keys, and going into each of its matches and back."""

from contextlib import suppress
from functools import partial

from tickhold_client import TickholdError
from tickhold_client.terminal.menus import play
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.interruptible import unless
from tickhold_client.terminal.parts import Choice, Key, Press
from tickhold_client.terminal.room import bot_processes, chat, links, members
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.run.inputs import Inputs
from tickhold_protocol import Message

_REASONS = {
    "kicked": "The host has removed you from the room.",
    "absent": "You have left the room somewhere else, or were offline for too long.",
    "closed": "The room has closed.",
    "lost": "While the connection was lost, the room closed or your place in it went.",
}


async def enter(context: MenuContext, request: Message) -> None:
    """Send `host` or `join`, and return once the user is back in the menus."""
    room = ActiveRoom(context.ui, context.client, context.target)
    async with room.joined(request) as reply:
        room.game = context.games.get(room.info["game"], {})
        if warnings := reply.get("warnings"):
            await context.ui.show("Warnings", [f"- {warning}" for warning in warnings])
        await _Visit(context, room).stay()
        if context.client.room:
            # Only logging in again stops hearing a room, which shows the user as offline in it.
            with suppress(TickholdError):
                await context.client.login(token=context.client.token)
    if room.gone:
        reason = _REASONS.get(room.gone, "You are no longer in the room.")
        await context.ui.show(f"Room {room.code}", [reason])


async def resume(context: MenuContext, run: str) -> None:
    """Continue a run, in its room if it is part of a match under way."""
    if context.has_rooms:
        for room in (await context.client.rooms(mine=True))["rooms"]:
            playing = [
                each.get("run") for each in room["members"] if each.get("status") == "playing"
            ]
            if room["status"] == "playing" and run in playing:
                await enter(context, {"t": "join", "room": room["room"]})
                return
    await play.enter(context, {"t": "resume", "run": run})


class _Visit:
    def __init__(self, context: MenuContext, room: ActiveRoom) -> None:
        self._context, self._room = context, room
        self._inputs = Inputs()
        # The request for a run that is to be shown next.
        self._next: Message | None = None

    async def stay(self) -> None:
        room = self._room
        async with self._context.ui.showing_room(room, self._inputs, self._keys):
            while room.gone is None:
                if self._match_started():
                    # A run that then fails or is taken over is not opened again unasked.
                    room.wanted_match = None
                    await self._play()
                if request := self._next:
                    self._next, room.message = None, ""
                    await play.enter(self._context, request, room)
                    self._inputs.drop()
                else:
                    await unless(room.client, self._interrupted, self._handle_key())
                    room.ui.close_dialog()
                room.ui.redraw()

    def _match_started(self) -> bool:
        room = self._room
        return room.own_run is not None and room.info["match"] == room.wanted_match

    def _interrupted(self) -> bool:
        return bool(self._room.gone) or self._match_started()

    async def _handle_key(self) -> None:
        press = await self._inputs.next_from_user()
        if isinstance(press, Press) and not press.held:
            name = "escape" if press.key == "q" else press.key
            if key := next((key for key in self._keys() if key.key == name), None):
                try:
                    await key.run()
                except TickholdError as error:
                    self._room.say(str(error))

    def _keys(self) -> list[Key]:
        room, keys = self._room, []
        if room.waiting:
            ready = room.is_ready
            label = "not ready" if ready else "rematch" if room.info["match"] else "ready"
            keys.append(Key("r", label, partial(room.set_ready, not ready)))
        elif room.own_run:
            keys.append(Key("enter", "play", self._play))
        if room.is_race and room.info["match"] and not room.own_run:
            keys.append(Key("w", "watch", self._watch))
        if room.chat.allowed:
            keys.append(Key(chat.KEY, "chat", room.chat.start_typing))
            keys.append(Key("m", "mute", partial(members.mute, room), offered=bool(room.others)))
        if room.waiting and room.info["game"] in bot_processes.GAMES:
            keys.append(Key("b", "add a bot", self._add_bot))
        if room.waiting and room.info["host"] == room.client.name:
            keys.append(Key("x", "kick", partial(members.kick, room), offered=bool(room.others)))
        return [*keys, Key("c", "copy", self._copy), Key("escape", "leave", self._leave)]

    async def _play(self) -> None:
        self._next = {"t": "resume", "run": self._room.own_run}

    async def _watch(self) -> None:
        self._next = await members.choose_rival(self._room)

    async def _add_bot(self) -> None:
        room = self._room
        if len(room.info["members"]) >= room.info["size"]:
            room.say("The room is full.")
        else:
            room.say("A bot is on its way. It leaves when you do.")
            await room.bots.add(room.info["game"], room.code)

    async def _copy(self) -> None:
        room = self._room
        link = links.link(room.client, room.code)
        room.ui.copy_to_clipboard(link or room.code)
        room.say(
            f"The {'link' if link else 'code'} is on the clipboard, if the terminal allows it."
        )

    async def _leave(self) -> None:
        room = self._room
        resigns = "That resigns the match." if room.own_run else "You give up your place."
        choices = [Choice("Stay", None, key="n"), Choice("Leave", "part", resigns, key="y")]
        if not room.waiting:
            about = "The room stays under Play together."
            choices.append(Choice("Go to the menu, keeping your place", "keep", about, key="k"))
        choice = await room.ui.choose("Leave the room?", choices)
        if choice and choice.value:
            room.gone = ""
            if choice.value == "part":
                await room.client.part()
