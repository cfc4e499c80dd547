"""The command `tickhold conform`."""

import asyncio
import sys
from collections.abc import Callable
from functools import partial

import click

from tickhold_client.conform.cases import CASES
from tickhold_client.conform.play.cases import PLAY_CASES
from tickhold_client.conform.play.server import PlayServer
from tickhold_client.conform.runner import Failure, run_case
from tickhold_client.conform.script import Script
from tickhold_client.conform.scripted_server import ScriptedServer
from tickhold_protocol.text import printable

_OUTPUT_LINES = 5


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--play", is_flag=True, help="Run the second level, in which the client makes moves.")
@click.option(
    "--case",
    "names",
    multiple=True,
    type=click.Choice([*CASES, *PLAY_CASES]),
    metavar="NAME",
    help=f"Run only this case; may be repeated. One of {', '.join(CASES)}. "
    f"With --play, one of {', '.join(PLAY_CASES)}.",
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
    play: bool, names: tuple[str, ...], websocket: bool, timeout: float, command: tuple[str, ...]
) -> None:
    """Test your own client against a scripted server.

    COMMAND runs once for each case, with the server's address as its last argument. It must:

    \b
    1. Send `hello`, then `new` with the game "conform".
    2. Print the view as a line of JSON after each snapshot and patch.
    3. Send `sync` after a gap in `seq`, and `ping` within `idle_seconds`.
    4. Print the message of `bye`, and exit when the connection closes.

    With --play, it must instead:

    \b
    1. Send `hello`, `login` with the token "conform", and `resume` of the run
       "conform". If the server has `rooms`: `join` K7M2QX, send `ready`, and
       resume the member's run after the countdown.
    2. Make each offer of `actions` once, in order, with its last target.
    3. Print {"outcome": "ok" or the error's code} for each. When the run has
       ended, print {"view": VIEW} and exit.
    4. Reconnect if the connection is lost.
    5. If it loses the run, print {"detached": REASON} and exit.
    """
    scripts = _scripts(play)
    if strays := [name for name in names if name not in scripts]:
        raise click.UsageError(
            f"The case {strays[0]} runs only {'without' if play else 'with'} --play."
        )
    chosen = [name for name in scripts if name in names or not names]
    passed = 0
    for name in chosen:
        try:
            failure = asyncio.run(
                run_case(scripts[name], command, timeout=timeout, websocket=websocket)
            )
        except OSError as error:
            raise click.UsageError(f"Cannot run {command[0]}: {error.strerror}.") from error
        _report(name, failure)
        passed += failure is None
    click.echo(f"{passed} of {len(chosen)} cases passed.")
    sys.exit(passed < len(chosen))


def _scripts(play: bool) -> dict[str, Callable[[], Script]]:
    if play:
        return {name: partial(PlayServer, case) for name, case in PLAY_CASES.items()}
    return {name: partial(ScriptedServer, case) for name, case in CASES.items()}


def _report(name: str, failure: Failure | None) -> None:
    if failure is None:
        click.echo(f"{click.style('ok', fg='green')}   {name}")
        return
    click.echo(f"{click.style('FAIL', fg='red', bold=True)} {name}: {failure.reason}")
    for line in failure.output.splitlines()[-_OUTPUT_LINES:]:
        click.secho(f"     | {printable(line, 160)}", dim=True)
