"""Carrying bytes from one server to another, as PostgreSQL's notices.

So a cluster needs no port, address or secret besides the database's. Batches arrive whole and in
order, but only while their server listens.
"""

import base64

from tickhold_server.store.database import Transaction

# A notice must be text, and under 8,000 bytes.
_PART_LENGTH = 7900


def channel_of(server: str) -> str:
    return f"tickhold_to_{server}"


def send(tx: Transaction, batches: dict[str, bytes]) -> None:
    """One batch to each of some servers. The notices of one transaction arrive together."""
    channels, notices = [], []
    for server, batch in batches.items():
        text = base64.b64encode(batch).decode()
        starts = range(0, len(text), _PART_LENGTH)
        for number, start in enumerate(starts):
            channels.append(channel_of(server))
            # Numbered also because PostgreSQL drops a notice that is like an earlier one.
            notices.append(f"{number} {len(starts)} {text[start : start + _PART_LENGTH]}")
    tx.rows(
        "SELECT pg_notify(channel, notice) FROM unnest(?::TEXT[], ?::TEXT[]) AS n(channel, notice)",
        *(channels, notices),
    )


class BatchReader:
    """Puts batches together again from their notices."""

    def __init__(self) -> None:
        self._parts: list[str] = []

    def read(self, notice: str) -> bytes | None:
        """The batch that this notice ends, if it ends one."""
        number, count, part = notice.split(" ")
        if number == "0":
            self._parts = []
        self._parts.append(part)
        if len(self._parts) < int(count):
            return None
        parts, self._parts = self._parts, []
        return base64.b64decode("".join(parts))
