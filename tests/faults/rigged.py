"""The real server, with a store that can be held up, a wall clock that can jump, and a census.

The test steers it through files in its data directory, so nothing outside the process changes.
"""

import gc
import json
import os
import signal
import sys
import time
import weakref
from collections import Counter
from pathlib import Path

from tests.support.server import ServerProcess
from tests.support.waiting import eventually

_CONTROLS = "RIGGED_CONTROLS"
_ROOT = Path(__file__).parents[2]


def limits(**values):
    """The environment that sets these limits."""
    return {f"TICKHOLD_LIMITS_{name.upper()}": str(value) for name, value in values.items()}


class RiggedServer(ServerProcess):
    module = __name__

    def __init__(self, folder, **settings):
        self._controls = Path(folder)
        env = {_CONTROLS: str(folder), "PYTHONPATH": str(_ROOT), **limits(**settings)}
        super().__init__(Path(folder) / "data", env=env)

    def hold(self, what):
        """Make every `write` to the store, or every `build` of a game, wait until `release`."""
        (self._controls / what).touch()

    def release(self, what):
        (self._controls / what).unlink()

    def is_held(self, what):
        return (self._controls / f"{what}.waiting").exists()

    def plant_leak(self):
        """Make the server keep an empty set for each game that it starts."""
        (self._controls / "leak").touch()

    def jump(self, seconds):
        self._ask(jump=seconds)

    def census(self):
        """After a collection: live objects by type, timers, files and Python's allocations."""
        return Counter(self._ask())

    def _ask(self, **question):
        answer = self._controls / "answer"
        answer.unlink(missing_ok=True)
        (self._controls / "question").write_text(json.dumps(question))
        self.process.send_signal(signal.SIGUSR1)
        eventually(answer.exists, seconds=120)
        return json.loads(answer.read_text())


def _wait_while_held(control):
    if control.exists():
        control.with_suffix(".waiting").touch()
        while control.exists():
            time.sleep(0.01)
        control.with_suffix(".waiting").unlink(missing_ok=True)


def _kind(thing):
    is_dead = type(thing) is weakref.ref and thing() is None
    return "dead weak references" if is_dead else type(thing).__name__


def _census(reactor):
    gc.collect()
    counts = Counter(map(_kind, gc.get_objects()))
    return dict(counts) | {
        "timers": len(reactor.getDelayedCalls()),
        "files": len(list(Path("/dev/fd").iterdir())),
        "allocations": sys.getallocatedblocks(),
    }


def main():
    controls, true_time, offset = Path(os.environ[_CONTROLS]), time.time_ns, [0]
    leaked = []
    # Before Twisted is imported, which keeps its own reference.
    time.time_ns = lambda: true_time() + offset[0] * 10**9
    time.time = lambda: time.time_ns() / 10**9

    from twisted.internet import reactor

    from tickhold_server.commands import cli
    from tickhold_server.store.sqlite import SqliteDatabase
    from tickhold_server.worlds.plan import Plan

    def transaction(database, *, write, real=SqliteDatabase.transaction):
        if write:
            _wait_while_held(controls / "write")
        return real(database, write=write)

    def start(plan, real=Plan.start):
        _wait_while_held(controls / "build")
        if (controls / "leak").exists():
            leaked.append(set())
        return real(plan)

    def answer():
        offset[0] += json.loads((controls / "question").read_text()).get("jump", 0)
        (controls / "draft").write_text(json.dumps(_census(reactor)))
        (controls / "draft").rename(controls / "answer")

    SqliteDatabase.transaction, Plan.start = transaction, start
    signal.signal(signal.SIGUSR1, lambda *_: reactor.callFromThread(answer))
    cli.main()


if __name__ == "__main__":
    main()
