"""Sweeper in the terminal."""

from tickhold_client.terminal.games.sweeper.addon import Addon

__all__ = ["Addon"]
