"""The `tickhold-server` command."""

import sys
from typing import Any

import click

from tickhold_protocol.text import printable
from tickhold_server import system
from tickhold_server.commands import account, check, check_game, copies, damage
from tickhold_server.commands.options import settings_of, store_options
from tickhold_server.config.errors import OperatorError
from tickhold_server.monitoring.logs import start_logging


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OperatorError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Commands,
    commands=[
        *(check.check, check_game.check_game, copies.backup, copies.restore, copies.move),
        *(damage.verify, damage.salvage, account.account),
    ],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--listen", metavar="HOST:PORT", help="The game port.  [127.0.0.1:8425]")
@click.option(
    "--http",
    metavar="HOST:PORT",
    help="The browser client and WebSocket.  [127.0.0.1:8426; none if only --listen is given]",
)
@click.option("--maps", metavar="DIR", help="Also offer the map files in this folder.")
@click.option("--tls-cert", metavar="FILE", help="A PEM certificate chain, for TLS on both ports.")
@click.option("--tls-key", metavar="FILE", help="The certificate's key.")
@click.option(
    "--exit-when-idle", metavar="SECONDS", help="Stop after this long with no connection."
)
@click.option(
    "--dev", is_flag=True, help="For a game's author: restart when a game or a map changes."
)
@store_options
@click.version_option(package_name="tickhold")
@click.pass_context
def main(context: click.Context, /, dev: bool, **flags: str | None) -> None:
    """Serve Tickhold's games. Port 0 picks a free port."""
    system.use_utf8_output()
    context.ensure_object(dict).update(flags)
    if context.invoked_subcommand is None:
        settings = settings_of(context)
        start_logging(settings.log_level, dev=dev)
        if dev:
            # Only here, so that no other server loads watchfiles.
            from tickhold_server.process.dev import serve_and_restart

            sys.exit(serve_and_restart(settings))
        # Only here, so that the subcommands start without the network's code.
        from tickhold_server.process.serve import serve

        sys.exit(serve(settings))
