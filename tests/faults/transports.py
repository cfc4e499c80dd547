"""Raw clients for every transport, which can send what no decent client would."""

import json
import socket
import struct
from contextlib import suppress

from tests.support.wire import Talker
from tickhold_protocol import decode, encode

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10


class Tcp(Talker):
    """`source` is another loopback address to come from. `window` makes the kernel hold little."""

    port = "port"
    dumps = staticmethod(encode)

    def __init__(self, server, *, hello=True, source=None, window=None):
        super().__init__()
        self.socket = socket.socket()
        self.socket.settimeout(120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if window:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
        if source:
            self.socket.bind((source, 0))
        self.socket.connect((server.host, getattr(server, self.port)))
        self._input = self.socket.makefile("rb")
        self.open(server)
        self.hello = self.ok("hello", protocol=1) if hello else None

    def open(self, server):
        pass

    def header(self, size):
        return size.to_bytes(4)

    def packet(self, payload):
        return self.header(len(payload)) + payload

    def request(self, t, id=0, **fields):
        return self.packet(self.dumps({"t": t, "id": id, **fields}))

    def padded(self, t, size, **fields):
        """A request whose message has exactly `size` bytes."""
        spare = len(self.dumps({"t": t, "id": 0, "pad": "x" * size, **fields})) - size
        return self.request(t, pad="x" * (size - spare), **fields)

    def send(self, t, **fields):
        self.write(self.request(t, request_id := next(self._ids), **fields))
        return request_id

    def write(self, data):
        self.socket.sendall(data)

    def read(self):
        with suppress(EOFError):
            return decode(self._take(int.from_bytes(self._take(4))))
        return None

    def _take(self, size):
        with suppress(ConnectionResetError):
            if len(data := self._input.read(size)) == size:
                return data
        raise EOFError

    def farewell(self):
        """The code of the `bye`, which must be the last thing that comes."""
        code = self.until("bye")["code"]
        assert self.read() is None
        return code

    def close(self):
        self._input.close()
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()


def upgrade_request(server, **headers):
    fields = {
        "Host": f"{server.host}:{server.http_port}",
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Protocol": "tickhold.1.msgpack",
    } | {name.replace("_", "-"): value for name, value in headers.items()}
    lines = [f"{name}: {value}" for name, value in fields.items() if value is not None]
    return "\r\n".join(["GET /ws HTTP/1.1", *lines, "", ""]).encode("latin-1")


class WebSocket(Tcp):
    port = "http_port"
    subprotocol, opcode = "tickhold.1.msgpack", BINARY
    loads = staticmethod(decode)

    def open(self, server):
        self.pongs = 0
        self.write(upgrade_request(server, Sec_WebSocket_Protocol=self.subprotocol))
        if b" 101 " not in (status := self._input.readline()):
            raise ConnectionError(status)
        while self._input.readline().strip():
            pass

    def header(self, size, opcode=None, last=True):
        """With a mask of zeros, which leaves the payload as it is."""
        first = last << 7 | (self.opcode if opcode is None else opcode)
        if size < 126:
            return struct.pack("!BB4x", first, 0x80 | size)
        if size < 2**16:
            return struct.pack("!BBH4x", first, 0x80 | 126, size)
        return struct.pack("!BBQ4x", first, 0x80 | 127, size)

    def read(self):
        with suppress(EOFError):
            while True:
                first, size = self._take(2)
                if size >= 126:
                    size = int.from_bytes(self._take(2 if size == 126 else 8))
                payload, opcode = self._take(size), first & 0x0F
                if opcode == CLOSE:
                    return None
                if opcode != PONG:
                    assert opcode == self.opcode
                    return self.loads(payload)
                self.pongs += 1
        return None


class JsonWebSocket(WebSocket):
    subprotocol, opcode = "tickhold.1.json", TEXT
    loads = staticmethod(json.loads)

    @staticmethod
    def dumps(message):
        return json.dumps(message, separators=(",", ":")).encode()


TRANSPORTS = {"tcp": Tcp, "websocket": WebSocket, "json": JsonWebSocket}
