"""Four seats act through one `kill -9` after another, and lose and repeat nothing."""

import threading
import uuid
from contextlib import ExitStack

from tests.support.cluster import servers_on, toy_games
from tests.support.server import ServerProcess
from tests.support.sweeps import sized
from tests.support.waiting import eventually
from tickhold_client import connect

KILLS = sized(3, 20)


class Seat(threading.Thread):
    """Adds 1, 2, 3 and so on, so a lost action and a doubled one cannot cancel out."""

    def __init__(self, server):
        super().__init__(daemon=True)
        self.client = connect(server.address, reconnect=True)
        self.client.register(uuid.uuid4().hex[:12])
        self.acknowledged = 0
        self.failure = None
        self.stopping = threading.Event()

    def run(self):
        try:
            while not self.stopping.is_set():
                self.client.act("add", amount=self.acknowledged + 1)
                self.acknowledged += 1
        except Exception as error:
            self.failure = error

    def plays_on(self):
        target = self.acknowledged + 2
        eventually(lambda: self.acknowledged >= target or self.failure)
        assert self.failure is None


def play_through_kills(servers):
    seats = [Seat(servers[number % len(servers)]) for number in range(4)]
    with ExitStack() as stack:
        clients = [stack.enter_context(seat.client) for seat in seats]
        code = clients[0].host("club", "shared")["room"]
        for client in clients:
            client.join(code)
        for client in clients:
            client.ready()
        for seat, client in zip(seats, clients, strict=True):
            client.wait_until(lambda c=client: c.room["match"] and "starts_in" not in c.room)
            client.resume(client.member["run"])
            stack.callback(seat.stopping.set)
            seat.start()
        for number in range(KILLS):
            for seat in seats:
                seat.plays_on()
            # Two at a time, so that in a cluster both the owner and the other are hit.
            victim = servers[number // 2 % len(servers)]
            victim.kill()
            victim.start()
        for seat in seats:
            seat.plays_on()
            seat.stopping.set()
            seat.join()
        for number, client in enumerate(clients):
            eventually(lambda c=client: c.pipeline.sync().exception() is None)
            assert client.snapshot["acts"] == seats[number].acknowledged
            assert client.view["totals"] == [sum(range(seat.acknowledged + 1)) for seat in seats]
            assert (client.room["room"], client.room["status"]) == (code, "playing")


def test_on_one_server(tmp_path):
    with ServerProcess(tmp_path / "data", env=toy_games(tmp_path)) as server:
        play_through_kills([server])
    assert "Traceback" not in server.log()


def test_across_two_servers(postgres, tmp_path):
    quick = {"TICKHOLD_LIMITS_SILENT_SERVER_SECONDS": "0.6"}
    with servers_on(postgres.new_database(), tmp_path, 2, **quick) as servers:
        play_through_kills(servers)
