"""Loop: a hero walks a ring and fights by himself, while the player builds, equips and trades."""

from tickhold_server.games.loop.game import Loop

__all__ = ["Loop"]
