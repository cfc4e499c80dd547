"""What all menus share: the screens, the client, and the server's list of games."""

from tickhold_client import AsyncClient
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.run.controller import RunUi
from tickhold_protocol import Message


class MenuContext:
    def __init__(self, ui: RunUi, client: AsyncClient) -> None:
        self.ui, self.client = ui, client
        self.games: dict[str, Message] = {}
        # A row of `runs` with no unfinished run below it, where Continue can stop looking.
        self.all_finished_from: Message | None = None

    async def load_games(self) -> None:
        """Locked modes and the daily challenge change, so each menu that shows them reloads."""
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
