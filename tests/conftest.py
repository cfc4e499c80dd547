import gc
import inspect
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.postgres import Postgres
from tests.support.server import ServerProcess

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Container images often set this. Each of hundreds of processes would then compile the source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The usual threshold has the collector walk the same objects again and again.
gc.set_threshold(50_000)
ServerProcess.may_fork = True


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """More workers than cores, since many tests wait for a server's timers."""
    return (yield) + 2


def pytest_collection_finish():
    """The tests and all that they import live to the end, so no collection need look at them."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Only `async def` tests run in the reactor.

    pytest-twisted would run every test there, and fails a parametrized Hypothesis test.
    """
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    return pyfuncitem.config.pluginmanager.get_plugin("python").pytest_pyfunc_call(pyfuncitem)


@pytest.fixture(autouse=True, scope="session")
def scratch_data_directory(tmp_path_factory):
    """No test may touch the real saves of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TICKHOLD_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def reactor():
    """The real reactor, which pytest-twisted runs while an `async def` test waits."""
    from twisted.internet import reactor

    on_sigterm = signal.getsignal(signal.SIGTERM)
    yield reactor
    # The reactor takes this signal when it starts, and would keep it from ending later tests.
    signal.signal(signal.SIGTERM, on_sigterm)


@pytest.fixture(scope="module")
def plain_server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server")) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@pytest.fixture(scope="module")
def server(plain_server):
    """Some folders and files replace it with one that has their games or settings."""
    return plain_server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def new_database(postgres):
    """Makes databases that go with the test. Each has 300 files, slow to delete once on disk."""
    urls = []

    def create(options=""):
        urls.append(postgres.new_database(options))
        return urls[-1]

    yield create
    for url in urls:
        postgres.drop_database(url)
