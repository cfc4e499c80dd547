"""What has happened in the run on screen, and how far the user has scrolled back."""

from collections import deque
from collections.abc import Sequence
from itertools import islice

from rich.text import Text

from tickhold_client.terminal.styled_text import wrap_hanging

KEPT_ENTRIES = 2000


class Log:
    def __init__(self) -> None:
        self._entries: deque[Text] = deque(maxlen=KEPT_ENTRIES)
        # How many of the newest entries are below the view.
        self.back = 0
        # The first of the entries that came last, which is the cause of the others.
        self.headline = Text()

    def add(self, entries: Sequence[Text]) -> None:
        self.headline = entries[0] if entries else Text()
        for entry in entries:
            self._entries.append(entry)
            # Someone who is reading keeps their place.
            self.scroll(1 if self.back else 0)

    def scroll(self, entries: int) -> None:
        self.back = max(0, min(self.back + entries, len(self._entries) - 1))

    def clear(self) -> None:
        self._entries.clear()
        self.back = 0

    def lines(self, width: int, height: int) -> list[Text]:
        rows: list[Text] = []
        for entry in islice(reversed(self._entries), self.back, None):
            if len(rows) >= height:
                break
            rows[:0] = wrap_hanging(entry, width)
        return rows[-height:] if height > 0 else []
