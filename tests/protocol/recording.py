"""Conversations with a real server, written down."""

from tests.support.wire import Wire
from tickhold_protocol import decode
from tickhold_protocol.frames import HEADER_BYTES


class Recorder(Wire):
    """Notes each message as `(sender, message)`."""

    def __init__(self, server, **settings):
        self.conversation = []
        super().__init__(server, **settings)

    def write(self, data):
        self.conversation.append(("client", decode(data[HEADER_BYTES:])))
        super().write(data)

    def read(self):
        if message := super().read():
            self.conversation.append(("server", message))
        return message

    def take_turn(self, dice):
        """One legal action at random, and in a real-time game a few ticks."""
        if offers := self.ok("actions")["actions"]:
            offer = dice.pick(offers)
            target = (
                zip("xy", dice.pick(offer["targets"]), strict=True) if "targets" in offer else ()
            )
            self.ok("act", action=offer["action"] | dict(target))
        if "clock" in self.view and self.view["status"] == "playing":
            self.ok("step", ticks=8)

    def play(self, turns, dice):
        for _ in range(turns):
            if self.view["status"] == "playing":
                self.take_turn(dice)
        if self.view["status"] == "playing":
            self.ok("abandon")
