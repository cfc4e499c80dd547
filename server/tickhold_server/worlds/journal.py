"""What one world has done that the store does not have yet, and how a save is opened again.

A journal is a row of msgpack values: an integer stands for that many ticks, a map for an action.
A recording's chunk is `[acts, view]` and then, for each patch, the milliseconds since the last,
whether it was an action's, and the `patch` message as it was sent.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import msgpack
from twisted.internet.defer import Deferred

from tickhold_protocol import View, encode
from tickhold_server.games import Action, Game
from tickhold_server.games.registry import read_action, restore
from tickhold_server.store import StorageError
from tickhold_server.store.compression import decompress
from tickhold_server.store.ownership import Save

# Bounds both what a crash must replay and what a seek must apply.
PATCHES_PER_CHUNK = 500
BYTES_PER_CHUNK = 512 * 1024

# A crash may lose 2 seconds of ticks. This leaves time to gather a commit and to make it.
WRITE_EVERY_SECONDS = 1.2
MAX_UNSTORED_SECONDS = 2.0

_ACTED, _NOT_ACTED = encode(True), encode(False)


def first_chunk_lengths() -> Iterator[int]:
    """Worlds that open together, as after a restart, must not all be snapshotted together."""
    # The step is near the golden section and shares no factor with the span, so it spreads evenly.
    return (PATCHES_PER_CHUNK - step % 450 for step in itertools.count(0, 277))


class Journal:
    def __init__(self, stored_seq: int, checkpoint_seq: int, now: float, first_chunk: int) -> None:
        # Where the store will stand once it has all that was taken.
        self.taken_seq = stored_seq
        self.checkpoint_seq = checkpoint_seq
        self.chunk_begun = stored_seq > checkpoint_seq
        self._chunk_bytes, self._chunk_length = 0, first_chunk
        self._entries = bytearray()
        self._ticks = 0
        self._recording = bytearray()
        self._last_patch_at = now
        # When the oldest patch was made that has not been taken, and the oldest being written.
        self._untaken_since = self._writing_since = math.inf
        self.writing = False
        self._waiting_to_be_taken: list[Deferred[None]] = []
        self._waiting_for_write: list[Deferred[None]] = []

    def begin_chunk(self, acts: int, view: View) -> None:
        self.chunk_begun = True
        opening = encode([acts, view])
        self._recording += opening
        self._chunk_bytes = -len(opening)

    def add(self, patch: bytes, now: float, tick: bool, action: Action | None) -> None:
        """Note one patch, and the tick or action that caused it if either did."""
        if tick:
            self._ticks += 1
        elif action is not None:
            self._close_ticks()
            self._entries += encode(action)
        recording = self._recording
        recording += encode(int((now - self._last_patch_at) * 1000 + 0.5))
        recording += _NOT_ACTED if action is None else _ACTED
        recording += patch
        self._last_patch_at = now
        if self._untaken_since > now:
            self._untaken_since = now

    def is_due(self, now: float) -> bool:
        return now - self._untaken_since >= WRITE_EVERY_SECONDS

    def is_too_far_ahead(self, now: float) -> bool:
        limit = now - MAX_UNSTORED_SECONDS
        return self._writing_since <= limit or self._untaken_since <= limit

    def chunk_is_full(self, seq: int) -> bool:
        return (
            seq - self.checkpoint_seq >= self._chunk_length
            or self._chunk_bytes + len(self._recording) >= BYTES_PER_CHUNK
        )

    def take(self, seq: int, *, checkpoint: bool) -> tuple[bytes, bytes]:
        """Hand over the journal and the recording up to `seq`, to be written."""
        self._close_ticks()
        taken = bytes(self._entries), bytes(self._recording)
        self._chunk_bytes += len(self._recording)
        self._entries.clear()
        self._recording.clear()
        self.taken_seq = seq
        if checkpoint and seq - self.checkpoint_seq >= self._chunk_length:
            self._chunk_length = PATCHES_PER_CHUNK
        if checkpoint:
            self.checkpoint_seq, self.chunk_begun, self._chunk_bytes = seq, False, 0
        self.writing = True
        self._writing_since, self._untaken_since = self._untaken_since, math.inf
        self._waiting_for_write, self._waiting_to_be_taken = self._waiting_to_be_taken, []
        return taken

    def next_write(self) -> Deferred[None]:
        """Fires when what is not yet taken has been stored."""
        stored: Deferred[None] = Deferred()
        self._waiting_to_be_taken.append(stored)
        return stored

    def this_write(self) -> Deferred[None]:
        """Fires when the write under way has been stored."""
        stored: Deferred[None] = Deferred()
        self._waiting_for_write.append(stored)
        return stored

    def written(self) -> None:
        self.writing, self._writing_since = False, math.inf
        waiting, self._waiting_for_write = self._waiting_for_write, []
        for stored in waiting:
            stored.callback(None)

    def failed(self, error: StorageError) -> None:
        waiting = self._waiting_for_write + self._waiting_to_be_taken
        self._waiting_for_write, self._waiting_to_be_taken = [], []
        for stored in waiting:
            stored.errback(error)

    def _close_ticks(self) -> None:
        if self._ticks:
            self._entries += encode(self._ticks)
            self._ticks = 0


def reopen(game: type[Game], save: Save) -> tuple[Game, str | None]:
    """The saved run, as far as its journal still replays, and what stopped it there if anything."""
    # Each step made a patch. A damaged count must not be believed, or it would fill the memory.
    steps = list(itertools.islice(_steps(save.journal), save.run.seq + 1))
    if len(steps) > save.run.seq:
        raise ValueError("the journal is longer than the run")
    cause = None
    while True:
        state = restore(game, msgpack.unpackb(decompress(save.data)), save.version)
        for number, step in enumerate(steps):
            try:
                _replay(state, step)
            except Exception as error:
                # The step may have changed the state before it failed, so start again without it.
                cause = f"step {number + 1} of {len(steps)} failed: {error}"
                del steps[number:]
                break
        else:
            state.view()
            return state, cause


def _steps(journal: bytes) -> Iterator[dict[str, Any] | None]:
    """Each action, and None for each tick."""
    reader = msgpack.Unpacker()
    reader.feed(journal)
    for entry in reader:
        yield from itertools.repeat(None, entry) if isinstance(entry, int) else [entry]


def _replay(state: Game, action: dict[str, Any] | None) -> None:
    if state.result() is not None:
        raise ValueError("the run has already ended")
    if action is not None:
        state.act(read_action(type(state), action))
    elif state.waiting():
        raise ValueError("the game is waiting for its player")
    else:
        state.tick()
