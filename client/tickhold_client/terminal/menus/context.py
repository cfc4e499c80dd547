"""What every part of the context has to hand, and the way from it into a run and back."""

from tickhold_client import AsyncClient, TickholdError
from tickhold_client.terminal.menus import new_game
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.run.playback import Playback
from tickhold_client.terminal.styled_text import paint
from tickhold_client.terminal.ui import Ui
from tickhold_protocol import Message

_DETACHED = {
    "taken_over": "This run is now being played somewhere else.",
    "left": "The player has left this run.",
    "deleted": "This run has been deleted.",
    "private": "The player has made this run private.",
    "failed": "The server stopped this run because of an error. It is saved as far as it got.",
}
_DETACHED_OTHERWISE = "This run is no longer open here."


class MenuContext:
    def __init__(self, ui: Ui, client: AsyncClient) -> None:
        self.ui, self.client = ui, client
        self.games: dict[str, Message] = {}
        # Run -> the request that began it, for playing it again.
        self._begun_by: dict[str, Message] = {}
        # A row of `runs` with no unfinished run below it, where Continue can stop looking.
        self.all_finished_from: Message | None = None

    async def load_games(self) -> None:
        """Locks and the daily change, so whatever shows them asks again."""
        reply = await self.client.request("games")
        self.games = {game["id"]: game for game in reply["games"]}

    def game_name(self, game: str) -> str:
        return str(self.games.get(game, {}).get("name", game))

    def mode_name(self, game: str, mode: str) -> str:
        modes = self.games.get(game, {}).get("modes", ())
        return str(next((entry["name"] for entry in modes if entry["id"] == mode), mode))

    async def choose_game(self, title: str) -> Message | None:
        choices = [Choice(game["name"], game, game["about"]) for game in self.games.values()]
        choice = await self.ui.choose(title, choices)
        return choice.value if choice else None

    async def show_error(self, error: Exception) -> None:
        await self.ui.show("That did not work", [str(error)])

    async def enter(self, request: Message) -> bool:
        """Attach by `request`, and stay until the user is back. Says whether it attached."""
        entered = False
        while request["t"] not in ("leave", "form"):
            try:
                run = await self._attach(request)
            except TickholdError as error:
                await self.show_error(error)
                break
            entered = True
            async with self.ui.showing(run):
                request = await run.run()
                if request["t"] == "detached":
                    request = await self._after_detaching(request)
                elif request["t"] == "leave":
                    await self._leave()
        await self._leave()
        if request["t"] == "form":
            await new_game.again(self, request)
        return entered

    async def _attach(self, request: Message) -> ActiveRun:
        fields = {name: value for name, value in request.items() if name != "t"}
        if request["t"] == "new":
            # The player gets a look at the world before it moves.
            fields["paused"] = True
        reply = await self.client.request(request["t"], **fields)
        if (snapshot := self.client.snapshot) is None:
            raise TickholdError(_DETACHED_OTHERWISE)
        run_id = snapshot["run"]
        if request["t"] == "new":
            self._begun_by[run_id] = request
        game = self.games.get(snapshot["game"], {})
        run = ActiveRun(self.ui, self.client, game, self._begun_by.get(run_id))
        if request["t"] == "replay":
            run.playback = Playback(self.client, run_id, reply["first"], reply["last"])
        if run.clock and (run.playing or run.playback):
            run.say("Press Space to start, or ? for help.")
        elif run.playing:
            run.log.add([paint("Press ? for the rules and keys.", "grey")])
        if warnings := reply.get("warnings"):
            run.soon(lambda: run.show("Warnings", [f"- {warning}" for warning in warnings]))
        return run

    async def _after_detaching(self, push: Message) -> Message:
        choices = [Choice("Back to the menu", {"t": "leave"})]
        if push.get("reason") == "taken_over":
            choices.append(Choice("Play it here again", {"t": "resume", "run": push["run"]}))
        why = _DETACHED.get(push.get("reason", ""), _DETACHED_OTHERWISE)
        choice = await self.ui.choose("The run has closed", choices, intro=[why])
        request: Message = (choice or choices[0]).value
        return request

    async def _leave(self) -> None:
        if self.client.snapshot:
            try:
                await self.client.leave()
            except TickholdError as error:
                await self.show_error(error)
