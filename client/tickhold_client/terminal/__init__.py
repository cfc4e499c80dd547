"""The terminal client. Nothing in this package is public."""

from tickhold_client.terminal.launch import join, play, watch

__all__ = ["join", "play", "watch"]
