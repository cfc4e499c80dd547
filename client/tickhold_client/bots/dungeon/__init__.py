"""Dungeon's bot. It walks, opens doors, collects and fights, but solves no puzzle."""

from tickhold_client.bots.dungeon.player import Bot

__all__ = ["Bot"]
