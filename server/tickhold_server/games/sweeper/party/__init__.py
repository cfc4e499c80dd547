"""The mode `party`. Each seeker plays by the solo rules, and this adds what is between them."""

from tickhold_server.games.sweeper.party.game import SweeperParty

__all__ = ["SweeperParty"]
