"""Sweeper: minesweeper on foot, up eight dark floors."""

from tickhold_server.games.sweeper.game import Sweeper

__all__ = ["Sweeper"]
