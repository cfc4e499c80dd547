"""The command `tickhold load`."""

import asyncio
import json
from typing import Any

import click

from tickhold_client.load import Plan, drive
from tickhold_client.load.policies import Idle, Policy, RandomOffers
from tickhold_client.target import Target, pass_target
from tickhold_protocol.text import printable

_POLICIES: dict[str, Policy | None] = {"bot": None, "random": RandomOffers, "idle": Idle}
_DAY = 86_400


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if number != number:
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def _say(text: str) -> None:
    click.echo(printable(text), err=True)


@click.command(context_settings={"show_default": True})
@click.argument("game", default=Plan.game)
@click.option("--bots", "-n", type=click.IntRange(1, 100_000), default=Plan.bots, help="How many.")
@click.option("--seconds", type=_Number(0.1, _DAY), default=Plan.seconds, help="Time measured.")
@click.option("--warm-up", type=_Number(0, _DAY), default=Plan.warm_up, help="Seconds before it.")
@click.option("--map", "map_id", metavar="ID", help="One of the server's maps.")
@click.option("--mode", metavar="ID", help="One of the game's modes that needs no unlocking.")
@click.option("--speed", type=click.Choice([1, 2, 4, 8]), default=1, help="Of a real-time game.")
@click.option(
    "--policy",
    type=click.Choice(list(_POLICIES)),
    default="bot",
    help="The game's bot (random if it has none), random legal actions, or no actions.",
)
@click.option(
    "--rate",
    type=_Number(0.001, 100_000),
    help="Actions a second for each bot.  [default: 4; a real-time game's bot: as it needs]",
)
@click.option("--seed", default=Plan.seed, help="What the runs' seeds are made from.")
@click.option("--practice", is_flag=True, help="Make no accounts and store nothing.")
@click.option("--keep", is_flag=True, help="Do not delete the runs afterwards.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@pass_target
def load(
    target: Target,
    /,
    map_id: str | None,
    mode: str | None,
    policy: str,
    practice: bool,
    as_json: bool,
    **fields: Any,
) -> None:
    """Load a server with bots that play GAME (loop unless given), and report how it keeps up.

    Each bot registers an account, which stays. Use a server of your own with a scratch store.
    """
    plan = Plan(
        address=target.address(),
        ca_file=target.ca_file,
        choices={"map": map_id, "mode": mode, "practice": practice},
        policy=_POLICIES[policy],
        **fields,
    )
    _say(f"Starting {plan.bots:,} bots on {plan.address}.")
    metrics = asyncio.run(
        drive(
            plan,
            on_start=lambda: _say(f"Measuring for {plan.seconds:g} s."),
            on_error=lambda error: _say(f"Not every bot could start. {error}"),
        )
    )
    report = {"game": plan.game, **metrics.as_dict()}
    click.echo(json.dumps(report, indent=2) if as_json else metrics.as_text())
    if metrics.playing < plan.bots:
        raise click.exceptions.Exit(1)
