"""Dungeon: turn-based puzzles. `turn.py` holds the order of a tick, `balance.py` the numbers."""

from tickhold_server.games.dungeon.game import Dungeon

__all__ = ["Dungeon"]
