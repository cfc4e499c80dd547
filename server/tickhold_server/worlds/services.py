"""What all worlds on one server share."""

import itertools
from collections.abc import Callable, Sized

from twisted.internet.interfaces import IReactorTime

from tickhold_server.config.settings import Limits
from tickhold_server.monitoring.metrics import Metrics
from tickhold_server.scheduling.load import RequestLoad
from tickhold_server.scheduling.rest import Rest
from tickhold_server.scheduling.worker import Worker
from tickhold_server.store import Store
from tickhold_server.store.ownership import Quota
from tickhold_server.store.runs import Run
from tickhold_server.worlds.calendar import Calendar
from tickhold_server.worlds.catalogue import Catalogue
from tickhold_server.worlds.quotas import Quotas
from tickhold_server.worlds.saver import Saver
from tickhold_server.worlds.ticker import Ticker

_LARGE_FILE_BYTES = 32 * 1024
# Anything longer is the machine's doing, not a request's.
_LONGEST_REQUEST = 0.1


def is_large(file: Sized) -> bool:
    return len(file) > _LARGE_FILE_BYTES


class Services:
    def __init__(
        self,
        *,
        clock: IReactorTime,
        calendar: Calendar,
        store: Store,
        catalogue: Catalogue,
        builder: Worker,
        large_builder: Worker,
        limits: Limits,
    ) -> None:
        self.clock = clock
        self.calendar = calendar
        self.store = store
        self.catalogue = catalogue
        # Starts games, restores saves and unpacks recordings: a large map takes too long for
        # the reactor.
        self.builder = builder
        self.large_builder = large_builder
        self.limits = limits
        self.quota = Quota(limits.unfinished_runs, limits.account_bytes)
        self.quotas = Quotas(store, clock, self.quota)
        # Under `--dev`, clients are told a game's faults, which may hold its secrets.
        self.show_faults = False
        self.stopping = False
        # Set as a server in a cluster stops. Its runs stay live for their spectators while the
        # players come back on another server.
        self.handing_over = False
        # Told a room's code once the store has news of a run of its match, and whether that is a
        # result.
        self.on_match_news: Callable[[str, bool], None] = lambda room, is_result: None
        self.world_numbers = itertools.count()
        self.metrics = Metrics()
        self.ticker = Ticker(clock, self.metrics)
        self.request_load = RequestLoad(clock.seconds())
        # That of requests beyond their share.
        self.rest = Rest(_LONGEST_REQUEST)
        self.saver = Saver(store, clock, calendar, self.metrics)

    def builder_for(self, file: Sized) -> Worker:
        """Large map files and saves have their own thread, so that no small one waits for them."""
        return self.large_builder if is_large(file) else self.builder

    def load(self) -> float:
        """The share of the time that players need, each within their own share."""
        return self.ticker.load() + self.request_load.share(self.clock.seconds())

    def is_ranked(self, run: Run) -> bool:
        """Whether a run's score counts, or would if it ended now."""
        if run.status != "playing" or run.board is None:
            return run.board is not None
        on_its_day = run.daily in (None, self.calendar.today())
        return on_its_day and not self.catalogue.rules_have_changed(run)
