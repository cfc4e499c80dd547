"""The `tickhold-server` command."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from tickhold_protocol.text import printable
from tickhold_server.errors import OperatorError
from tickhold_server.games import BadMap
from tickhold_server.logs import start_logging
from tickhold_server.serve import serve
from tickhold_server.settings import Settings, load_settings
from tickhold_server.worlds.catalogue import installed_games
from tickhold_server.worlds.mapcheck import check_file
from tickhold_server.worlds.plan import map_limits


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OperatorError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--listen", metavar="HOST:PORT", help="The game port.  [127.0.0.1:8425]")
@click.option(
    "--http",
    metavar="HOST:PORT",
    help="The browser client and WebSocket.  [127.0.0.1:8426; none if only --listen is given]",
)
@click.option("--data", metavar="DIR", help="Where the store is.  [the user's data directory]")
@click.option("--maps", metavar="DIR", help="Also offer the map files in this folder.")
@click.option("--tls-cert", metavar="FILE", help="A PEM certificate chain, for TLS on both ports.")
@click.option("--tls-key", metavar="FILE", help="The certificate's key.")
@click.option(
    "--exit-when-idle", metavar="SECONDS", help="Stop after this long with no connection."
)
@click.option(
    "--config",
    metavar="FILE",
    type=click.Path(path_type=Path),
    envvar="TICKHOLD_CONFIG",
    help="A TOML file of settings.",
)
@click.version_option(package_name="tickhold")
@click.pass_context
def main(context: click.Context, /, config: Path | None, **flags: str | None) -> None:
    """Serve Tickhold's games. Port 0 picks a free port."""
    context.obj = load_settings(config, os.environ, flags)
    if context.invoked_subcommand is None:
        start_logging()
        sys.exit(serve(context.obj))


@main.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.pass_obj
def check(settings: Settings, files: tuple[Path, ...]) -> None:
    """Say which game each map file is for, and what is wrong with it."""
    games, limits, playable = installed_games(), settings.limits, True
    for path in files:
        try:
            checked = check_file(path, path.stem, games, map_limits(limits), limits.request_bytes)
        except BadMap as error:
            playable = False
            click.echo(printable(f"{path}: {error}"))
            continue
        click.echo(printable(f"{path}: A playable {games[checked.game].description.name} map."))
        for warning in checked.warnings:
            click.echo(printable(f"  warning: {warning}"))
    sys.exit(0 if playable else 1)
