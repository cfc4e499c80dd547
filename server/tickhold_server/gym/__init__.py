"""Any game for one player as a Gymnasium environment. It needs the extra `tickhold[gym]`.

The names in `__all__` are public, and so is the id `Tickhold-v0`.
"""

import gymnasium

from tickhold_server.gym.environment import GameEnv

__all__ = ["GameEnv"]

gymnasium.register("Tickhold-v0", entry_point="tickhold_server.gym:GameEnv")
