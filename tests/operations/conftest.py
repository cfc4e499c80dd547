from contextlib import ExitStack

import pytest

from tests.support.cluster import servers_on
from tests.support.rooms import gather, skip_countdown, start
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def servers(url, tmp_path_factory):
    with servers_on(url, tmp_path_factory.mktemp("pair"), 2) as servers:
        yield servers


@pytest.fixture
def player_on(servers):
    with ExitStack() as stack:

        def connect(number, like=None):
            wire = stack.enter_context(Wire(servers[number]))
            return wire.login(like.token) if like else wire.register()

        yield connect


@pytest.fixture
def match(player_on, url):
    """A player on each server. A shared run opens on the first."""

    def play(game="club", kind="shared", **choices):
        players = [player_on(0), player_on(1)]
        gather(players, game, kind, **choices)
        start(players, before_resuming=lambda: skip_countdown(url))
        return players

    return play
