"""The server with a tenth of the countdown, and a Fleets that does what no bundled game does."""

import runpy

from tickhold_fleets import Fleets

from tickhold_server.games import Result, SharedGame
from tickhold_server.store import matches

usual_result = Fleets.result


def result(game, seat):
    """It is a draw if the second seat resigns."""
    return Result(False, 0, "Agreed.", draw=True) if game.winner == 0 else usual_result(game, seat)


matches.COUNTDOWN //= 10
Fleets.result = result
Fleets.public_view = SharedGame.public_view
runpy.run_module("tickhold_server", run_name="__main__")
