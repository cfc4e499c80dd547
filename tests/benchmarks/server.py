"""The real server, plus the game `swarm`, and with new Loop runs taken from a file of saves.

Playing 2,000 worlds up to loop 10 first would take longer than measuring them.
"""

import itertools
import os
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import msgspec

from tests.faults.rigged import limits
from tests.support.server import ServerProcess

SAVES = "BENCHMARK_LOOP_SAVES"


def cpu_seconds(pid):
    """Summed over all threads."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


class BenchmarkServer(ServerProcess):
    def __init__(self, folder, loop_saves=(), env=None):
        saves = Path(folder) / "saves"
        saves.write_bytes(msgspec.msgpack.encode([msgspec.msgpack.encode(s) for s in loop_saves]))
        # Refusing worlds early is a safeguard, and here would only hide the capacity.
        env = {SAVES: str(saves), **limits(tick_load=1000), **(env or {})}
        super().__init__(Path(folder) / "data", env=env, command=[sys.executable, "-m", __name__])

    def cpu_seconds(self):
        return cpu_seconds(self.pid)

    def resident_kib(self):
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1024


def main():
    from tickhold_server.commands import cli
    from tickhold_server.games.loop import Loop
    from tickhold_server.games.loop.council import Council
    from tickhold_server.games.loop.seats import new_seating
    from tickhold_server.worlds import catalogue

    swarm = EntryPoint("swarm", "tests.benchmarks.swarm:Swarm", "tickhold.games")
    points = [*catalogue.game_entry_points(), swarm]
    catalogue.game_entry_points = lambda: points
    if saves := msgspec.msgpack.decode(Path(os.environ[SAVES]).read_bytes()):
        each = itertools.cycle(saves)
        Loop.start = lambda setup: Loop.restore(msgspec.msgpack.decode(next(each)))

        def start_council(setup):
            world = Loop.start(setup).world
            return Council(world, new_seating(world, setup))

        Council.start = start_council
    cli.main()


if __name__ == "__main__":
    main()
