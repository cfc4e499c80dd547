"""The SQLite store's space on its disk: shrinking the file, and outlasting a full disk.

Deleting is a write too. It needs room in the log, which can start again only once the file has
grown to take the log's new pages. So a reserve always holds that much and a little more. When the
disk is full the reserve is given up, and nothing but deleting may use the space.
"""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from tickhold_server.monitoring.logs import event
from tickhold_server.store.database import StorageError
from tickhold_server.store.reserve import Reserve
from tickhold_server.store.sqlite import (
    BUSY_SECONDS,
    LOG_BYTES,
    NoSpaceError,
    SqliteDatabase,
    log_file,
    size_of,
)

log = logging.getLogger(__name__)

_MIB = 1024**2
# Enough to delete a piece and shrink the file.
_RESERVE_BYTES = _MIB
# Twice the longest log, which only a migration or a backup lets grow further.
_LARGEST_RESERVE_BYTES = 32 * _MIB
# The disk is full below this, and no longer once it has twice as much beside the reserve.
_LEAST_FREE_BYTES = _MIB // 4
# The file shrinks, and its reserve grows, by this much at a time.
_STEP_BYTES = _MIB // 4
# Runs free pages and use them again all the time, so this much is kept, or an eighth of the file.
_SPARE_BYTES = 4 * _MIB
# A file from before files could shrink is rewritten in memory, while nobody can play.
_LARGEST_REWRITE_BYTES = 128 * _MIB
_FULL = "the disk is full"


class ManagedSqlite(SqliteDatabase):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._reserve = Reserve(path.with_suffix(".reserve"))
        # First, since opening takes space too.
        self._is_full = False
        if not self._hold_reserve():
            self._become_full()
        self._may_use_reserve = False
        super().__init__(path)
        self._page_bytes: int = self.pragma("page_size")
        self._step_pages: int = _STEP_BYTES // self._page_bytes
        # The size up to which the reserve has room for the file.
        self._covered_pages = 0
        self._fit_log_to_disk()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Self]:
        changes, self._may_use_reserve = self._connection.total_changes, False
        try:
            with super().transaction(write=write):
                yield self
                if has_changed := self._connection.total_changes > changes:
                    self._check_room()
        except NoSpaceError:
            self._give_up_reserve()
            raise
        if has_changed and self._is_full:
            self._empty_log()

    def use_reserve(self) -> None:
        self._may_use_reserve = True
        if self._free_bytes() < _LEAST_FREE_BYTES:
            self._give_up_reserve()

    def check_writable(self) -> None:
        super().check_writable()
        if self._is_still_full() or self._free_bytes() < _LEAST_FREE_BYTES:
            raise NoSpaceError(_FULL)

    def _check_room(self) -> None:
        if self._is_full and self._may_use_reserve:
            return
        if self._is_still_full():
            raise NoSpaceError(_FULL)
        if (pages := self.pragma("page_count")) > self._covered_pages:
            self._covered_pages = pages + self._step_pages
            growth = self._covered_pages * self._page_bytes - self._path.stat().st_size
            size = min(_RESERVE_BYTES + growth, _LARGEST_RESERVE_BYTES)
            if not self._reserve.hold(size) and not self._may_use_reserve:
                raise NoSpaceError(_FULL)

    def _is_still_full(self) -> bool:
        if self._is_full and self._free_bytes() > _RESERVE_BYTES and self._hold_reserve():
            self._is_full, self._covered_pages = False, 0
            event(log, "disk_has_room", "The disk has room again")
        return self._is_full

    def _hold_reserve(self) -> bool:
        return self._reserve.hold(_RESERVE_BYTES, spare=2 * _LEAST_FREE_BYTES)

    def _become_full(self) -> None:
        self._is_full = True
        message = "The disk is full. Until it has room, runs can only be deleted"
        event(log, "disk_full", message, level=logging.ERROR, file=self._path)

    def _give_up_reserve(self) -> None:
        if not self._is_full:
            self._become_full()
        self._reserve.release()
        self._empty_log()

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._path.parent).free

    def _empty_log(self) -> None:
        """If it can be done at once. A backup needs the log for as long as it reads."""
        self.pragma("busy_timeout=0")
        with suppress(StorageError):
            self.pragma("wal_checkpoint(TRUNCATE)")
        self.pragma(f"busy_timeout={BUSY_SECONDS * 1000}")

    def _fit_log_to_disk(self) -> None:
        """Otherwise the log would fill a disk that has room for much more play."""
        room = self._free_bytes() + size_of(log_file(self._path))
        pages = min(LOG_BYTES, room // 4) // self._page_bytes + 1
        self.pragma(f"wal_autocheckpoint={pages}")
        self.pragma(f"journal_size_limit={2 * pages * self._page_bytes}")

    def tidy(self) -> bool:
        if self._free_bytes() < _LEAST_FREE_BYTES:
            self._give_up_reserve()
        self._fit_log_to_disk()
        spare = min(_SPARE_BYTES // self._page_bytes, self.pragma("page_count") // 8)
        unused: int = self.pragma("freelist_count") - (0 if self._is_full else spare)
        if unused <= (0 if self._is_full else self._step_pages // 4):
            return False
        if not self.pragma("auto_vacuum"):
            return False
        self.script(f"PRAGMA incremental_vacuum({self._step_pages})")
        self._covered_pages = 0
        # The file shrinks only now, and a short log is copied with no long wait for anybody.
        self._empty_log()
        return unused > self._step_pages

    def allow_shrinking(self) -> None:
        """Rewrite a file from an earlier release, if that is quick and the disk has the room."""
        if self.pragma("auto_vacuum"):
            return
        used = (self.pragma("page_count") - self.pragma("freelist_count")) * self._page_bytes
        if used <= min(_LARGEST_REWRITE_BYTES, self._free_bytes() // 3):
            self.script("PRAGMA auto_vacuum=INCREMENTAL; VACUUM")
            self._empty_log()
        else:
            message = "This store's file cannot shrink. A backup of it, once restored, can"
            event(log, "cannot_shrink", message, level=logging.WARNING, file=self._path)
