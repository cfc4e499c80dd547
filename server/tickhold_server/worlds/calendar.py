"""Wall time, which dates things and never paces them."""

import math
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

_EPOCH = datetime.fromtimestamp(0, UTC)
_DAY_SECONDS = 86_400


class Calendar:
    def __init__(self, seconds: Callable[[], float] = time.time) -> None:
        self._seconds = seconds

    def now(self) -> int:
        """Microseconds since 1970."""
        return round(self._seconds() * 1_000_000)

    def today(self) -> str:
        return datetime.fromtimestamp(self._seconds(), UTC).date().isoformat()

    def seconds_to_midnight(self) -> int:
        return math.ceil(_DAY_SECONDS - self._seconds() % _DAY_SECONDS)


def rfc3339(microseconds: int) -> str:
    moment = _EPOCH + timedelta(microseconds=microseconds)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
