"""Load on a server: many bots on one event loop. Only the command `tickhold load` is public."""

from tickhold_client.load.driver import drive
from tickhold_client.load.metrics import Metrics
from tickhold_client.load.plan import Plan

__all__ = ["Metrics", "Plan", "drive"]
