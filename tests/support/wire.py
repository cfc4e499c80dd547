"""A plain client for tests, which hides nothing that the server sends."""

import itertools
import socket
import uuid

from tickhold_protocol import FrameReader, Mirror, decode, encode, frame


class Talker:
    """The protocol's bookkeeping, over whatever `write` and `read` a subclass has."""

    def __init__(self):
        self.mirror = Mirror()
        self.pushes = []
        self.snapshot = None
        self._ids = itertools.count(1)

    @property
    def view(self):
        return self.mirror.view

    def send(self, t, **fields):
        """Send a request without waiting for its reply, and return its id."""
        request_id = next(self._ids)
        self.write(frame(encode({"t": t, "id": request_id, **fields})))
        return request_id

    def receive(self):
        """The next message, or None if there will be none."""
        message = self.read()
        if message and message["t"] not in ("ok", "error"):
            self.pushes.append(message)
            if message["t"] == "snapshot":
                self.snapshot = message
                self.mirror.snapshot(message)
            elif message["t"] == "patch":
                self.mirror.patch(message)
        return message

    def until(self, *kinds):
        while message := self.receive():
            if message["t"] in kinds:
                return message
        raise ConnectionError(f"No {' or '.join(kinds)} came. Last: {self.pushes[-1:]!s:.300}")

    def reply(self):
        return self.until("ok", "error")

    def ask(self, t, **fields):
        request_id = self.send(t, **fields)
        reply = self.reply()
        assert reply["id"] == request_id
        return reply

    def ok(self, t, **fields):
        reply = self.ask(t, **fields)
        assert reply["t"] == "ok", reply
        return reply

    def refused(self, t, **fields):
        """The code of the error that a request gets."""
        reply = self.ask(t, **fields)
        assert reply["t"] == "error", reply
        return reply["code"]

    def act(self, do, **fields):
        return self.ok("act", action={"do": do, **fields})

    def register(self, name=None, **fields):
        reply = self.ok("register", name=name or uuid.uuid4().hex[:12], **fields)
        self.name, self.token = reply["name"], reply["token"]
        return self

    def login(self, token):
        self.name, self.token = self.ok("login", token=token)["name"], token
        return self


class Wire(Talker):
    """A blocking TCP connection to a `ServerProcess`."""

    def __init__(self, server, *, hello=True, timeout=60):
        super().__init__()
        self.socket = socket.create_connection((server.host, server.port), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader = FrameReader(2**30)
        self.hello = self.ok("hello", protocol=1) if hello else None

    def write(self, data):
        self.socket.sendall(data)

    def read(self):
        while (payload := self._reader.read()) is None:
            if not (data := self.socket.recv(65536)):
                return None
            self._reader.feed(data)
        return decode(payload)

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
