"""Hearing PostgreSQL's notices, on a connection and a thread of their own."""

import logging
import threading
import time
from collections.abc import Callable

import psycopg

from tickhold_server.monitoring.logs import event
from tickhold_server.store.database import StorageError
from tickhold_server.store.postgres import Address, one_line

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5


def listen(
    address: Address,
    channels: list[str],
    on_notice: Callable[[str, str], None],
    on_gap: Callable[[], None],
) -> None:
    """Call back, on another thread, with each notice, and when some may have been missed."""

    def for_ever() -> None:
        complaint = None
        while True:
            try:
                with address.connect() as connection:
                    connection.execute(";".join(f"LISTEN {each}" for each in channels))
                    if complaint:
                        event(log, "database_back", "The database answers again")
                    complaint = None
                    on_gap()
                    for notice in connection.notifies():
                        on_notice(notice.channel, notice.payload)
            except (psycopg.Error, StorageError) as error:
                cause = one_line(error)
                if cause != complaint:
                    event(log, "database_lost", "No database", level=logging.ERROR, cause=cause)
                complaint = cause
            time.sleep(_RETRY_SECONDS)

    threading.Thread(target=for_ever, name="notices", daemon=True).start()
