"""The `tickhold` command. Each subcommand is imported only when it is used."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tickhold_client.sdk.address import Address
from tickhold_client.sdk.errors import BadAddress, TickholdError
from tickhold_client.target import Target
from tickhold_protocol.text import printable

# Subcommand -> the module that defines a click command of that name.
SUBCOMMANDS = {
    "bot": "tickhold_client.bots.command",
    "conform": "tickhold_client.conform.command",
    "load": "tickhold_client.load.command",
}


class _Tickhold(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *SUBCOMMANDS])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return self.commands.get(cmd_name)
        command: click.Command = getattr(import_module(SUBCOMMANDS[cmd_name]), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TickholdError as error:
            raise click.ClickException(printable(str(error))) from error


def _checked_address(ctx: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is not None:
        try:
            Address.parse(text)
        except BadAddress as error:
            raise click.BadParameter(str(error)) from error
    return text


@click.group(
    cls=_Tickhold,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--server",
    metavar="HOST[:PORT]",
    envvar="TICKHOLD_SERVER",
    callback=_checked_address,
    help="Use this server (tls://HOST for TLS) instead of the local one.",
)
@click.option(
    "--ca-file",
    envvar="TICKHOLD_CA_FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Verify a tls:// server against this authority's certificate.",
)
@click.version_option(package_name="tickhold")
@click.pass_context
def main(ctx: click.Context, server: str | None, ca_file: Path | None) -> None:
    """Play Loop, Dungeon and Sweeper in the terminal.

    Without --server this joins the local server, or starts one for as long as it is needed.
    """
    if ca_file and not (server and Address.parse(server).tls):
        if ctx.get_parameter_source("ca_file") is not click.core.ParameterSource.ENVIRONMENT:
            raise click.UsageError("--ca-file needs --server tls://HOST[:PORT].")
        ca_file = None
    ctx.obj = Target(server, ca_file)
    if ctx.invoked_subcommand is None:
        from tickhold_client import terminal

        sys.exit(terminal.play(server, ca_file))


@main.command()
@click.argument("player", required=False)
@click.pass_obj
def watch(target: Target, player: str | None) -> None:
    """Watch PLAYER's run, or choose among the runs being played."""
    from tickhold_client import terminal

    sys.exit(terminal.watch(target.server, target.ca_file, player))
