"""Connects, runs the app, and turns the way it ended into an exit status."""

import asyncio
import os
import signal
import sys
import warnings
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from tickhold_client import AsyncClient, ClearTextWarning, State, TickholdError, connect_async
from tickhold_client import local_server as local
from tickhold_client.target import Target
from tickhold_client.terminal.room.links import Invitation
from tickhold_client.terminal.screens import ascii_output
from tickhold_protocol.text import printable

CLIENT_NAME = "tickhold-terminal"
# Hanging up saves the run too, so quitting need not wait long for a server that is slow.
LEAVE_SECONDS = 3
_SIGNALS = [
    each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT")
]


def play(server: str | None, ca_file: Path | None) -> int:
    """Open the main menu. Returns the exit status."""
    return _launch(Target(server, ca_file))


def join(server: str | None, ca_file: Path | None, code: str) -> int:
    """Go to the room of a code or a link, and then to the main menu. Returns the exit status."""
    try:
        invitation = Invitation.parse(code)
    except ValueError as error:
        return _fail(str(error))
    if server is None and invitation.page:
        server = asyncio.run(_server_of(invitation))
    return _launch(Target(server, ca_file), invitation=invitation)


async def _server_of(invitation: Invitation) -> str | None:
    """Checked before signing in, so that no account is made on a server that was only guessed."""
    for server in invitation.likely_servers():
        if address := server or local.running_address(local.data_directory()):
            with suppress(TickholdError):
                async with connect_async(address, client=CLIENT_NAME) as client:
                    if invitation.is_for(client):
                        return server
    raise TickholdError(
        "The link's server does not answer on the usual game port. Ask the host for the port, "
        f"and write: tickhold --server HOST:PORT join {invitation.code}"
    )


def watch(server: str | None, ca_file: Path | None, player: str | None) -> int:
    """Watch `player`, or choose from the runs being played. Returns the exit status."""
    return _launch(Target(server, ca_file), watching=True, player=player)


def _launch(
    target: Target,
    watching: bool = False,
    player: str | None = None,
    invitation: Invitation | None = None,
) -> int:
    ascii_output.adapt_to_terminal()
    if sys.stdout.isatty() and os.environ.get("TERM") == "dumb":
        return _fail("This terminal cannot move its cursor (TERM=dumb), which the client needs.")
    # The account menu asks before it sends a password unencrypted.
    warnings.simplefilter("ignore", ClearTextWarning)
    try:
        return asyncio.run(_main(target, watching, player, invitation))
    except (TickholdError, local.LocalServerError) as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


async def _main(
    target: Target, watching: bool, player: str | None, invitation: Invitation | None
) -> int:
    # Textual takes about as long to import as the local server to start, so do both at once.
    importing = asyncio.create_task(asyncio.to_thread(import_module, f"{__package__}.app"))
    async with connect_async(
        target.server or local.ensure,
        ca_file=target.ca_file,
        reconnect=True,
        client=CLIENT_NAME,
        features=["rooms"],
    ) as client:
        await importing
        from tickhold_client.terminal.menus import main_menu
        from tickhold_client.terminal.menus import watching as live

        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return _fail("This needs a terminal. To play without one, see `tickhold bot`.")
        from tickhold_client.terminal.app import TickholdApp

        menu = partial(main_menu.show, target=target, invitation=invitation)
        script = partial(live.show, player=player) if watching else menu
        app = TickholdApp(client, partial(script, client=client))
        loop = asyncio.get_running_loop()
        for number in _SIGNALS:
            with suppress(NotImplementedError):
                loop.add_signal_handler(number, partial(app.exit, return_code=128 + number))
        error = await app.run_async()
        await _leave(client)
        return _fail(error) if error else app.return_code or 0


async def _leave(client: AsyncClient) -> None:
    if client.snapshot and client.state is State.CONNECTED:
        with suppress(TickholdError, TimeoutError):
            await asyncio.wait_for(client.leave(), LEAVE_SECONDS)


def _fail(message: str) -> int:
    print(f"Error: {printable(message)}", file=sys.stderr)
    return 1
