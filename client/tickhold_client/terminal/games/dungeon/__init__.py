"""Dungeon in the terminal."""

from tickhold_client.terminal.games.dungeon.addon import Addon

__all__ = ["Addon"]
