"""What all menus share: the screens, the client, and the server's list of games."""

from tickhold_client import AsyncClient
from tickhold_client.target import Target
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.run.controller import RunUi
from tickhold_protocol import Message


class MenuContext:
    def __init__(self, ui: RunUi, client: AsyncClient, target: Target | None = None) -> None:
        self.ui, self.client = ui, client
        # How another command reaches this server.
        self.target = target or Target(str(client.address), None)
        self.games: dict[str, Message] = {}
        # A row of `runs` with no unfinished run below it, where Continue can stop looking.
        self.all_finished_from: Message | None = None

    async def load_games(self) -> None:
        """Locked modes and the daily challenge change, so each menu that shows them reloads."""
        reply = await self.client.request("games")
        self.games = {game["id"]: game for game in reply["games"]}

    @property
    def has_rooms(self) -> bool:
        return "rooms" in self.client.hello["features"]

    @property
    def solo_games(self) -> dict[str, Message]:
        """The games that one can play alone, each without its modes that have seats."""
        return {
            game["id"]: game | {"modes": modes}
            for game in self.games.values()
            if (modes := [mode for mode in game["modes"] if "seats" not in mode])
        }

    def game_name(self, game: str) -> str:
        return str(self.games.get(game, {}).get("name", game))

    def mode_name(self, game: str, mode: str) -> str:
        modes = self.games.get(game, {}).get("modes", ())
        return str(next((entry["name"] for entry in modes if entry["id"] == mode), mode))

    async def choose_game(self, title: str) -> Message | None:
        choices = [Choice(game["name"], game, game["about"]) for game in self.solo_games.values()]
        choice = await self.ui.choose(title, choices)
        return choice.value if choice else None

    async def show_error(self, error: Exception) -> None:
        await self.ui.show("That did not work", [str(error)])
