"""Bots that play through the SDK's reconnecting client, and count what was acknowledged."""

import threading
import time
import uuid
from contextlib import suppress
from itertools import pairwise

from tests.support.waiting import eventually
from tickhold_client import IllegalAction, StorageError, connect
from tickhold_client.bots import loop


class Adder:
    """Plays Tally, whose total shows any action that is lost or doubled."""

    def __init__(self, legend):
        pass

    def choose(self, view):
        return {"do": "add", "amount": 1}


BOTS = {"tally": Adder, "loop": loop.Bot}
# A person's pace, which leaves the two cores of a test machine to the servers.
THINKING_SECONDS = 0.05


class Player(threading.Thread):
    def __init__(self, address, game):
        super().__init__(daemon=True)
        self.game = game
        self.client = connect(address, reconnect=True)
        self.client.register(uuid.uuid4().hex[:12])
        self.acknowledged = 0
        self.replied_at = []
        self.failure = None
        self._stopping = threading.Event()
        self.run_id = self.client.new(game, seed="cluster")["run"]
        self._bot = BOTS[game](self.client.legend)
        self.start()

    def run(self):
        try:
            while not self._stopping.wait(THINKING_SECONDS) and self.client.playing:
                self._move()
                self.replied_at.append(time.monotonic())
        except Exception as error:
            self.failure = error

    def _move(self):
        client = self.client
        action = self._bot.choose(client.view)
        if action is None:
            # A run comes back paused. This also has its reply wait for the store.
            with suppress(StorageError):
                client.clock(paused=False)
            return
        # The world may have ticked on, or gone back to its last stored tick.
        with suppress(IllegalAction):
            client.act(action)
            self.acknowledged += 1

    def plays_on(self):
        """Wait for a move that is made from now on to be acknowledged."""
        moves = len(self.replied_at) + 2
        eventually(lambda: len(self.replied_at) >= moves or not self.is_alive())
        assert self.is_alive(), self.failure or "The run ended or was taken away."

    def longest_wait(self):
        return max(later - earlier for earlier, later in pairwise(self.replied_at))

    def finish(self):
        self._stopping.set()
        self.join(60)
        assert self.failure is None
