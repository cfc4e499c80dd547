"""`tickhold-server check-game`."""

import sys
import traceback
from typing import NoReturn

import click

from tickhold_protocol import RequestError
from tickhold_protocol.text import printable
from tickhold_server.contract_suite import suite
from tickhold_server.contract_suite.trials import BrokenRule
from tickhold_server.worlds.catalogue import installed_game


@click.command("check-game")
@click.argument("game_id", metavar="ID")
@click.option(
    "--runs",
    type=click.IntRange(min=1),
    metavar="N",
    default=suite.RUNS,
    show_default=True,
    help="The fewest runs to play. Each mode, map and number of seats gets one.",
)
@click.option(
    "--steps",
    type=click.IntRange(min=1),
    metavar="N",
    default=suite.STEPS,
    show_default=True,
    help="The most actions, ticks and other calls in a run.",
)
def check_game(game_id: str, runs: int, steps: int) -> None:
    """Play an installed game at random, and hold it to the Game contract."""
    try:
        game = installed_game(game_id)
    except RequestError as error:
        raise click.ClickException(str(error)) from error
    except (Exception, SystemExit) as error:
        _fail([f"{game_id} cannot be imported."], error)
    try:
        played = suite.check_game(game, runs, steps)
    except BrokenRule as broken:
        lines = [f"{game_id} breaks a rule: {broken.rule}", f"  {broken.detail}"]
        if broken.trial:
            lines += ["This shows it:", *(f"  {line}" for line in broken.trial.lines())]
        _fail(lines, broken.__cause__)
    runs_played = f"{played.runs} runs, of which {played.ended} came to an end"
    click.echo(f"{game_id} kept the contract through {played.calls:,} calls in {runs_played}.")


def _fail(lines: list[str], cause: BaseException | None) -> NoReturn:
    if cause:
        lines = [*"".join(traceback.format_exception(cause)).splitlines(), "", *lines]
    for line in lines:
        click.echo(printable(line, 4000))
    sys.exit(1)
