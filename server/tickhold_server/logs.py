"""Logging to standard error."""

import logging

from twisted.logger import STDLibLogObserver, globalLogBeginner

from tickhold_protocol.text import printable


class _OneLine(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    # Twisted notes every connection, and Autobahn warns of every client's mistake.
    logging.getLogger("twisted").setLevel(logging.ERROR)
    globalLogBeginner.beginLoggingTo([STDLibLogObserver()], redirectStandardIO=False)
