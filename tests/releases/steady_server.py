"""The real server on a fixed date, whose matches have one seed and no countdown.

A stored race or daily attempt is only open at its time, and a match only replays from its seed.
"""

import os
import runpy
import time
from datetime import UTC, datetime
from types import SimpleNamespace

from tests.support.server import ServerProcess

RECORDED_AT = datetime(2027, 1, 1, 12, tzinfo=UTC)


class SteadyServer(ServerProcess):
    module = "tests.releases.steady_server"

    def __init__(self, data_dir, *flags, hours_later=0):
        start = RECORDED_AT.timestamp() + hours_later * 3600
        super().__init__(data_dir, *flags, env={"START_TIME": str(start)})


def main():
    from tickhold_server.process import serve
    from tickhold_server.rooms import starting
    from tickhold_server.store import matches
    from tickhold_server.worlds.calendar import Calendar

    offset = float(os.environ["START_TIME"]) - time.monotonic()
    serve.Calendar = lambda: Calendar(lambda: time.monotonic() + offset)
    starting.secrets = SimpleNamespace(token_hex=lambda _: "release")
    matches.COUNTDOWN = 0
    runpy.run_module("tickhold_server", run_name="__main__")


if __name__ == "__main__":
    main()
