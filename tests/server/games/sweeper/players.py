"""Playing Sweeper runs directly against the game, for tests and benchmarks."""

import msgspec

from tests.support.games import act, start
from tickhold_client.bots.sweeper import Bot
from tickhold_server.games import Dice
from tickhold_server.games.sweeper import Sweeper

LEGEND = msgspec.to_builtins(Sweeper.description.legend)


def solver_moves(game):
    """The solver's actions, each asked for once the one before has been applied."""
    bot = Bot(LEGEND)
    while not game.result():
        yield bot.choose({**game.view(), "status": "playing"})


def random_moves(game):
    dice = Dice.seeded(str(game.view()["entities"]))
    while not game.result():
        moves = [offer.action for offer in game.actions() if offer.action["do"] == "move"]
        yield dice.pick(moves)


def play(player, seed, mode="normal", treasure="second_wind"):
    game = start(Sweeper, seed=seed, mode=mode, options={"treasure": treasure})
    for action in player(game):
        act(game, **action)
    return game
