"""The ticks and actions since a run's last snapshot, and replaying them on it.

A journal is a row of msgpack values: an integer stands for that many ticks, a map for an action,
and "undo" for that.
In a shared run, an action is `[seat, map]`, and `[seat, name]` is a notice such as "leave".
"""

import itertools
from collections.abc import Iterator
from typing import Any, Final, Literal, get_args

import msgpack

from tickhold_protocol import encode
from tickhold_server.games.contract import BaseGame
from tickhold_server.monitoring.logs import fault_log
from tickhold_server.store.compression import decompress
from tickhold_server.store.ownership import Save
from tickhold_server.worlds.runner import GameRunner
from tickhold_server.worlds.shared_runner import Notice, SharedRunner, runner_for

TICK: Final = "tick"
_UNDO = "undo"
ENCODED_UNDO = encode(_UNDO)
# What made a patch: an encoded action or notice, a tick, or something that is not replayed.
Cause = bytes | Literal["tick"] | None


class EncodedNotice(bytes):
    """It is journalled as an action is, and does not count as one."""


class Journal:
    """The part of a journal that has not been taken to be written."""

    __slots__ = ("_entries", "_ticks")

    def __init__(self) -> None:
        self._entries = bytearray()
        # Since the last action.
        self._ticks = 0

    def add(self, cause: Cause) -> None:
        if isinstance(cause, bytes):
            self._add_ticks()
            self._entries += cause
        elif cause:
            self._ticks += 1

    def take(self) -> bytes:
        self._add_ticks()
        entries, self._entries = self._entries, bytearray()
        return bytes(entries)

    def _add_ticks(self) -> None:
        if self._ticks:
            self._entries += encode(self._ticks)
            self._ticks = 0


def replay_journal(game: type[BaseGame], save: Save) -> tuple[GameRunner, str | None]:
    """The saved game, as far as its journal still replays, and what stopped it if anything did."""
    if save.version > game.description.snapshot_version:
        raise ValueError(f"it was saved by a newer version of {game.description.name}")
    # Each step made a patch. A damaged count must not be believed, or it would fill the memory.
    steps = list(itertools.islice(_steps(save.journal), save.run.seq + 1))
    if len(steps) > save.run.seq:
        raise ValueError("the journal is longer than the run")
    cause = None
    while True:
        snapshot = msgpack.unpackb(decompress(save.data))
        runner = runner_for(game, len(save.run.seats)).restore(game, snapshot, save.version)
        for number, step in enumerate(steps):
            try:
                _replay_step(runner, step)
            except Exception as error:
                # The step may have changed the state before it failed, so start again without it.
                cause = f"step {number + 1} of {len(steps)} failed: {error}"
                fault_log.debug("A step of run %s failed", save.run.id, exc_info=error)
                del steps[number:]
                break
        else:
            return runner, cause


def fits_patches(journal: bytes, patches: int) -> bool:
    """Whether a journal can be read, and has no more steps than it made patches."""
    try:
        return len(list(itertools.islice(_steps(journal), patches + 1))) <= patches
    except (ValueError, OverflowError, msgpack.UnpackException):
        return False


def _steps(journal: bytes) -> Iterator[Any]:
    """Each action or notice, and None for each tick."""
    reader = msgpack.Unpacker()
    reader.feed(journal)
    for entry in reader:
        yield from itertools.repeat(None, entry) if isinstance(entry, int) else [entry]


def _replay_step(runner: GameRunner, step: Any) -> None:
    if step == _UNDO:
        runner.undo()
    elif runner.result:
        raise ValueError("the run has already ended")
    elif step is not None and isinstance(runner, SharedRunner):
        _replay_for_seat(runner, *step)
    elif step is not None:
        runner.act(runner.read_action(step))
    elif runner.waiting:
        raise ValueError("the game is waiting for its player")
    else:
        runner.tick()


def _replay_for_seat(runner: SharedRunner, seat: int, step: Any) -> None:
    if runner.results[seat]:
        raise ValueError("the seat has already ended")
    if step in get_args(Notice):
        runner.tell(seat, step)
    else:
        runner.act(runner.read_action(step), seat)
