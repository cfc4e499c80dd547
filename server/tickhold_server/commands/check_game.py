"""`tickhold-server check-game`."""

import sys
import traceback
from collections.abc import Iterator

import click

from tickhold_protocol import RequestError
from tickhold_protocol.text import printable
from tickhold_server.contract_suite import suite
from tickhold_server.contract_suite.trials import BrokenRule
from tickhold_server.games.registry import game_entry_point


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
        point = game_entry_point(game_id)
    except RequestError as error:
        raise click.ClickException(str(error)) from error
    try:
        played = suite.check_game(f"{point.module}:{point.attr}", runs, steps)
    except BrokenRule as broken:
        for line in _report(game_id, broken):
            click.echo(printable(line))
        sys.exit(1)
    runs_played = f"{played.runs} runs, of which {played.ended} came to an end"
    click.echo(f"{game_id} kept the contract through {played.calls:,} calls in {runs_played}.")


def _report(game_id: str, broken: BrokenRule) -> Iterator[str]:
    if broken.__cause__:
        yield from "".join(traceback.format_exception(broken.__cause__)).split("\n")
    yield f"{game_id} breaks a rule. {broken.rule}"
    yield f"  {broken.detail}"
    if broken.trial:
        yield "This shows it:"
        yield from (f"  {line}" for line in broken.trial.lines())
