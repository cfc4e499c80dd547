"""The terminal client. Nothing in this package is public."""

from tickhold_client.terminal.launch import play, watch

__all__ = ["play", "watch"]
