"""What the lists of runs share: columns, times and pages."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Any

from rich.text import Text

from tickhold_client import AsyncClient
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import fit, line, paint
from tickhold_protocol import Message

PAGE_ROWS = 50
# The most that a server gives.
SEARCH_ROWS = 200
MORE = Choice(paint("Show more...", "cyan"), "more")

_STATUS_COLOURS = {"won": "bright_green", "lost": "red", "playing": "bright_yellow"}
_AGES = (("day", 86_400), ("hour", 3_600), ("min", 60))


class Columns:
    def __init__(self, **widths: int) -> None:
        """A negative width sets its column to the right."""
        self._widths = widths

    def row(self, *values: str | Text) -> Text:
        pairs = zip(values, self._widths.values(), strict=True)
        return Text(" ").join(fit(value, abs(width), right=width < 0) for value, width in pairs)

    def heading(self) -> Text:
        return line("  ", self.row(*(paint(name, "cyan", bold=True) for name in self._widths)))


def status(run: Message) -> Text:
    return paint(run["status"], _STATUS_COLOURS.get(run["status"], ""))


def ago(moment: str) -> str:
    try:
        seconds = (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
    except (ValueError, TypeError):
        return moment
    for unit, length in _AGES:
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count > 1 and unit != 'min')} ago"
    return "just now"


async def pages(
    client: AsyncClient, request: str, count: int, rows: str = "runs", **fields: Any
) -> Message:
    """The reply for the last of `count` pages, with the `rows` of them all."""
    found: list[Message] = []
    reply: Message = {}
    for _ in range(count):
        reply = await client.request(request, **fields, before=reply.get("next"), limit=PAGE_ROWS)
        found += reply[rows]
        if "next" not in reply:
            break
    return {**reply, rows: found}


async def every_run(client: AsyncClient, request: str) -> AsyncIterator[Message]:
    """All rows of `runs` or `live`, fetched only as far as they are read."""
    before = None
    while True:
        reply = await client.request(request, before=before, limit=SEARCH_ROWS)
        for run in reply["runs"]:
            yield run
        if not (before := reply.get("next")):
            return


def row_of(runs: Sequence[Message], run: object, otherwise: int) -> int:
    """Keeps the highlight on a run when the list has changed around it."""
    wanted = run["run"] if isinstance(run, dict) else None
    return next((row for row, each in enumerate(runs) if each["run"] == wanted), otherwise)
