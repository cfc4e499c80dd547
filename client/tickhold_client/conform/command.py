"""The command `tickhold conform`."""

import asyncio
import sys

import click

from tickhold_client.conform.cases import CASES
from tickhold_client.conform.runner import Failure, run_case
from tickhold_protocol.text import printable

_OUTPUT_LINES = 5


@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "--case",
    "names",
    multiple=True,
    type=click.Choice(list(CASES)),
    metavar="NAME",
    help=f"Run only this case; may be repeated. One of {', '.join(CASES)}.",
)
@click.option("--websocket", is_flag=True, help="Serve WebSocket instead of TCP.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long one case may take.",
)
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
def conform(
    names: tuple[str, ...], websocket: bool, timeout: float, command: tuple[str, ...]
) -> None:
    """Test your own client against a scripted server.

    COMMAND runs once for each case, with the server's address as its last argument. It must:

    \b
    1. Send `hello`, then `new` with the game "conform".
    2. Print the view as a line of JSON after each snapshot and patch.
    3. Send `sync` after a gap in `seq`, and `ping` within `idle_seconds`.
    4. Print the message of `bye`, and exit when the connection closes.
    """
    chosen = [name for name in CASES if name in names or not names]
    passed = 0
    for name in chosen:
        try:
            failure = asyncio.run(
                run_case(CASES[name], command, timeout=timeout, websocket=websocket)
            )
        except OSError as error:
            raise click.UsageError(f"Cannot run {command[0]}: {error.strerror}.") from error
        _report(name, failure)
        passed += failure is None
    click.echo(f"{passed} of {len(chosen)} cases passed.")
    sys.exit(passed < len(chosen))


def _report(name: str, failure: Failure | None) -> None:
    if failure is None:
        click.echo(f"{click.style('ok', fg='green')}   {name}")
        return
    click.echo(f"{click.style('FAIL', fg='red', bold=True)} {name}: {failure.reason}")
    for line in failure.output.splitlines()[-_OUTPUT_LINES:]:
        click.secho(f"     | {printable(line, 160)}", dim=True)
