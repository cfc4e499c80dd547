import gc
import logging

import pytest
from twisted.logger import LogLevel, globalLogPublisher

from tests.support.rig import Rig


@pytest.fixture
def rig(tmp_path, caplog):
    """A server in the test. Errors that it or Twisted only logged fail the test.

    A test that expects some reads them from `caplog` and clears it.
    """
    events = []
    globalLogPublisher.addObserver(events.append)
    rig = Rig(tmp_path / "store.db")
    yield rig
    gc.collect(1)
    rig.database.close()
    globalLogPublisher.removeObserver(events.append)
    assert [event for event in events if event["log_level"] >= LogLevel.error] == []
    records = caplog.get_records("call")
    assert [record for record in records if record.levelno >= logging.ERROR] == []
