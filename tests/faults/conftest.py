from contextlib import ExitStack

import pytest

from tests.faults.rigged import RiggedServer
from tests.faults.transports import TRANSPORTS
from tests.support.sweeps import LONG


def pytest_collection_modifyitems(items):
    for item in items:
        if LONG and item.nodeid.startswith("tests/faults/"):
            item.add_marker(pytest.mark.timeout(3600))


@pytest.fixture(params=TRANSPORTS)
def transport(request):
    return TRANSPORTS[request.param]


@pytest.fixture
def closing():
    """Enters a server or a connection, and leaves it when the test is over."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def connect(server, transport, closing):
    """Opens a connection to the test's `server`, on each transport in turn."""
    return lambda **how: closing(transport(server, **how))


@pytest.fixture
def rigged(tmp_path, closing):
    """Starts a server of the test's own, with these limits."""
    return lambda **limits: closing(RiggedServer(tmp_path, **limits))
