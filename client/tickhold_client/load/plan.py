"""What a load consists of."""

from dataclasses import dataclass, field
from pathlib import Path

from tickhold_client.load.policies import Policy
from tickhold_protocol import Message


@dataclass(frozen=True, kw_only=True)
class Plan:
    address: str
    ca_file: Path | None = None
    game: str = "loop"
    # Further fields of `new`, such as `map`, `mode`, `options` or `practice`.
    choices: Message = field(default_factory=dict)
    bots: int = 100
    # How long to measure, and how long to wait first once every bot plays.
    seconds: float = 30
    warm_up: float = 2
    speed: int = 1
    # The game's bundled bot unless given.
    policy: Policy | None = None
    # Actions a second for each bot, at most. Unless given, bots that would never stop make 4.
    rate: float | None = None
    # Every run's seed derives from this, which also keeps the runs off the leaderboards.
    seed: str = "load"
    # Whether the runs stay in the server's store afterwards.
    keep: bool = False
