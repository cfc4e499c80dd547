"""The terminal client. Nothing in this package is public."""

from pathlib import Path


def play(server: str | None, ca_file: Path | None) -> int:
    """Open the main menu. Returns the exit status."""
    from tickhold_client.terminal.launch import launch

    return launch(server, ca_file)


def watch(server: str | None, ca_file: Path | None, player: str | None) -> int:
    """Watch `player`, or choose from the runs being played. Returns the exit status."""
    from tickhold_client.terminal.launch import launch

    return launch(server, ca_file, watching=True, player=player)
