"""A client of the rig, connected in memory."""

from unittest.mock import Mock

from twisted.internet.address import IPv4Address

from tests.support.wire import Talker
from tickhold_protocol import FrameReader, decode
from tickhold_server.net.tcp import TcpTransport

# `Clock` is exact only for binary fractions of a second.
INSTANT = 1 / 128


class Socket:
    """What the server sees of a connection. While `stalled`, the peer takes nothing."""

    def __init__(self, deliver):
        self.stalled = False
        self.connected = True
        self._deliver = deliver
        self._unsent = b""
        self._ignored = Mock()

    def __getattr__(self, name):
        return (
            getattr(self._ignored, name) if name[0] != "_" else object.__getattribute__(self, name)
        )

    def getPeer(self):
        return IPv4Address("TCP", "127.0.0.1", 1)

    def registerProducer(self, producer, streaming):
        self._producer = producer

    def writeSomeData(self, data):
        if self.stalled:
            return 0
        self._deliver(data)
        return len(data)

    def write(self, data):
        self._unsent += data

    def drain(self):
        unsent, self._unsent, self.stalled = self._unsent, b"", False
        self._deliver(unsent)
        self._producer.resumeProducing()


class Client(Talker):
    def __init__(self, rig):
        super().__init__()
        self._rig = rig
        self._reader = FrameReader(2**30)
        self.socket = Socket(self._reader.feed)
        self._link = TcpTransport(rig.server)
        self._link.makeConnection(self.socket)

    def write(self, data):
        self._link.dataReceived(data)

    def read(self):
        """The next message, letting as little time pass as it takes and no more than a moment."""
        for _ in range(8):
            self._rig.settle()
            if (payload := self._reader.read()) is not None:
                return decode(payload)
            self._rig.run(INSTANT)
        return None

    def arrived(self):
        """All that has been sent so far."""
        messages = []
        while len(self._reader):
            messages.append(self.receive())
        return messages

    def kinds_arrived(self):
        return [message["t"] for message in self.arrived()]

    def close(self):
        self._link.connectionLost()
        self._rig.run(4 * INSTANT)
