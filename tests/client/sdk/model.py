"""A core wired to a model of the server, with no socket and no clock between them."""

import math
from collections import deque
from concurrent.futures import Future

from tickhold_client import ConnectionLost
from tickhold_client.sdk.core import Core
from tickhold_client.sdk.outbox import Call
from tickhold_protocol import FrameReader, decode, encode, frame

LIMITS = {"request_bytes": 1000, "push_bytes": 1000, "idle_seconds": 9}


class Model:
    """The server accepts any action but `{"do": "illegal"}`, and logs what takes effect."""

    def __init__(self, reconnect_seconds=math.inf):
        self.core = Core(client="test", timeout=10, reconnect_seconds=reconnect_seconds)
        self.now = 0
        self.instance = "one"
        self.effects, self.requests, self.pushes = [], [], []
        self.acts = 0
        self.chat = []
        # Request type -> the code that its next request gets.
        self.refusals, self.damaged = {}, False
        self.core.on_push = self.pushes.append
        self.connect()
        self.settle()

    def connect(self):
        self.upstream, self.downstream = deque(), deque()
        self.core.connected(self.now)

    def drop(self):
        self.core.disconnected(ConnectionLost("Cut."), self.now)

    def call(self, t, **fields):
        future = Future()
        self.core.submit(Call({"t": t, **fields}, future), self.now)
        return future

    def push(self, **message):
        self.core.receive(frame(encode(message)), self.now)

    def serve_one(self):
        reader = FrameReader(1 << 20)
        reader.feed(self.core.channel.take_output() if self.core.channel else b"")
        self.upstream += map(decode, iter(reader.read, None))
        if not self.upstream:
            return False
        request = self.upstream.popleft()
        self.requests.append(request)
        reply = self._answer(request)
        kind = "error" if "code" in reply else "ok"
        self.downstream.append({"t": kind, "id": request["id"], **reply})
        return True

    def deliver_one(self):
        if not self.downstream:
            return False
        self.push(**self.downstream.popleft())
        return True

    def settle(self):
        while self.serve_one() or self.deliver_one():
            pass

    def reconnect(self):
        self.drop()
        self.connect()
        self.settle()

    def _answer(self, request):
        if code := self.refusals.pop(request["t"], None):
            return {"code": code, "message": "No.", "damaged": self.damaged}
        match request["t"]:
            case "hello":
                return {"limits": LIMITS, "instance": self.instance}
            case "login":
                return {"name": "ada", "token": "secret"}
            case "new" | "resume" | "sync" | "watch" | "replay":
                role = {"watch": "spectator", "replay": "replay"}.get(request["t"], "player")
                fields = {"role": role, "acts": self.acts, "attachment": f"a{len(self.requests)}"}
                state = {"seq": 0, "view": {}, "legend": {}}
                self.downstream.append({"t": "snapshot", "run": "r", **fields, **state})
            case "act" if request["n"] != self.acts + 1:
                return {"code": "stale", "acts": self.acts}
            case "act" if request["action"]["do"] == "illegal":
                return {"code": "illegal_action"}
            case "act":
                self.acts += 1
                self.effects.append(request["action"]["do"])
            case "join":
                self.downstream.append({"t": "room", "room": request["room"], "members": []})
                return {"room": request["room"], "chat": self.chat}
            case "privacy":
                self.effects.append(request["run"])
        return {}
