"""The client's copy of a view, kept current from snapshots and patches."""

from tickhold_protocol.merge import apply
from tickhold_protocol.values import Message, View


class SeqGap(Exception):
    """A patch was missed. Send `sync`; the mirror ignores patches until the snapshot comes."""


class Mirror:
    """Holds the latest view. Each patch makes a new one, so an older view may be kept."""

    def __init__(self) -> None:
        self.view: View = {}
        self.legend: Message = {}
        self.seq = 0
        self.in_sync = False

    def snapshot(self, message: Message) -> None:
        self.view = message["view"]
        self.legend = message["legend"]
        self.seq = message["seq"]
        self.in_sync = True

    def patch(self, message: Message) -> bool:
        """Apply a patch and say whether it was applied. Raises `SeqGap` once for each gap."""
        if not self.in_sync:
            return False
        if message["seq"] != self.seq + 1:
            self.in_sync = False
            raise SeqGap(f"Expected patch {self.seq + 1} but got {message['seq']}.")
        self.view = apply(self.view, message["diff"])
        self.seq += 1
        return True
