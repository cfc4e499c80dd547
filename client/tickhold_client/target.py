"""The server that the command line names, as every subcommand receives it."""

from dataclasses import dataclass
from pathlib import Path

import click


@dataclass(frozen=True)
class Target:
    server: str | None
    ca_file: Path | None

    def address(self) -> str:
        """The named server's address, or else the local server's, which is started if need be."""
        if self.server is not None:
            return self.server
        from tickhold_client import local_server

        try:
            return local_server.ensure()
        except local_server.LocalServerError as error:
            raise click.ClickException(str(error)) from error
