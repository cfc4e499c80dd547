import pytest

from tickhold_server.games.dungeon import balance

NEVER = 10**9


@pytest.fixture
def quiet(monkeypatch):
    """No timed spiders or mercenaries and no lucky finds, so that one rule is seen alone."""
    monkeypatch.setattr(balance, "SPIDER_INTERVAL", NEVER)
    monkeypatch.setattr(balance, "MERCENARY_INTERVAL", NEVER)
    monkeypatch.setattr(balance, "LOOT", dict.fromkeys(balance.LOOT, 0))
