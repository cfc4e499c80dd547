"""Playing Sweeper runs directly against the game, for tests and benchmarks."""

import msgspec

from tests.server.games.sweeper.parties import act_as, start_party
from tests.support.games import act, start
from tickhold_client.bots.sweeper import Bot
from tickhold_server.games import Dice, IllegalAction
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


def play_party(seats, seed, treasure="second_wind", *, late=False):
    """Solvers act in a shuffled round. If `late`, all choose before any of them acts."""
    game, dice = start_party(seats, seed, treasure), Dice.seeded(seed, "order")
    bots = [(seat, Bot(LEGEND)) for seat in range(seats)]
    while not game.result(0):
        dice.shuffle(bots)
        tick = game.public_view()["tick"]
        choices = ((seat, bot.choose(game.view(seat))) for seat, bot in bots if not game.result(0))
        for seat, action in list(choices) if late else choices:
            try:
                if action and not game.result(0):
                    act_as(game, seat, action)
            except IllegalAction:
                assert late
        assert tick < game.public_view()["tick"] < 10_000, "The bots wait, or go round in circles."
    return game


def play(player, seed, mode="normal", treasure="second_wind"):
    game = start(Sweeper, seed=seed, mode=mode, options={"treasure": treasure})
    for action in player(game):
        act(game, **action)
    return game
