"""The run that the client plays: its view and its counts."""

from dataclasses import dataclass, field, replace

from tickhold_client.conform.script import FIRST_VIEW, SNAPSHOT
from tickhold_protocol import Message, View, apply

ENDING: View = {"status": "won", "result": {"score": 1, "summary": "The last move is made."}}


@dataclass
class Run:
    id: str
    seq: int
    acts: int
    # What else its snapshots have.
    about: Message
    view: View = field(default_factory=lambda: FIRST_VIEW)

    @property
    def has_ended(self) -> bool:
        return "result" in self.view

    def copy(self) -> "Run":
        return replace(self)

    def snapshot(self, attachment: int) -> Message:
        counts = {"seq": self.seq, "acts": self.acts, "attachment": str(attachment)}
        return {**SNAPSHOT, **self.about, "run": self.id, **counts, "view": self.view}

    def patch(self, diff: View) -> Message:
        self.view, self.seq = apply(self.view, diff), self.seq + 1
        return {"t": "patch", "seq": self.seq, "diff": diff}

    def mark(self, name: str) -> Message:
        """A patch that no later one covers, so that the last view shows whether it was applied."""
        return self.patch({"tick": self.view["tick"] + 1, "stats": {name: True}})
