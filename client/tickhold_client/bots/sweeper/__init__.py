"""A Sweeper player that reads the numbers, and guesses by the odds only when it must."""

from tickhold_client.bots.sweeper.player import Bot

__all__ = ["Bot"]
