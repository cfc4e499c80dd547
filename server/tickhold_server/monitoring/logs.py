"""Logging to standard error: a JSON object a line, or plain lines for a person at a terminal.

Nothing passes a request's fields to a logger, so no token or password can reach one.
"""

import json
import logging
import sys
from datetime import UTC, datetime

from twisted.logger import STDLibLogObserver, globalLogBeginner

from tickhold_protocol.text import printable

# Tracebacks of games' faults that are otherwise logged as one line. Only `--dev` shows them.
fault_log = logging.getLogger("tickhold_server.faults")


def event(
    log: logging.Logger, name: str, message: str, *, level: int = logging.INFO, **fields: object
) -> None:
    """Log something that an operator may want to search for or count."""
    log.log(level, "%s", message, extra={"fields": {"event": name, **fields}})


def _entry(record: logging.LogRecord) -> dict[str, object]:
    time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
    fields: dict[str, object] = getattr(record, "fields", {})
    return {
        "time": time.replace("+00:00", "Z"),
        "level": record.levelname.lower(),
        "message": record.getMessage(),
        **{name: value for name, value in fields.items() if value is not None},
    }


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record) | {"logger": record.name}
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


class PlainLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        entry.pop("event", None)
        words = [str(entry.pop(name)) for name in ("time", "level", "message")]
        lines = [" ".join([*words, *(f"{name}={value}" for name, value in entry.items())])]
        if record.exc_info:
            lines += [f"  {line}" for line in self.formatException(record.exc_info).split("\n")]
        return "\n".join(map(printable, lines))


def start_logging(level: str = "info", *, dev: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PlainLines() if dev or sys.stderr.isatty() else JsonLines())
    logging.basicConfig(level=level.upper(), handlers=[handler])
    if dev:
        fault_log.setLevel(logging.DEBUG)
    logging.captureWarnings(True)
    # Twisted notes every connection, watchfiles every change, and psycopg failures that it raises.
    for library in ("twisted", "watchfiles", "psycopg"):
        logging.getLogger(library).setLevel(logging.ERROR)
    globalLogBeginner.beginLoggingTo([STDLibLogObserver()], redirectStandardIO=False)
