import pytest_twisted

from tests.server.net.loopback import Loopback


@pytest_twisted.async_yield_fixture()
async def loopback(reactor, rig):
    loopback = Loopback(reactor, rig)
    yield loopback
    await loopback.close()
