"""Getting a game ready for a world, from a plan or a save. It is slow, so a thread does it."""

import gc
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress

from msgspec import Struct
from msgspec.structs import replace

from tickhold_protocol import View, encode
from tickhold_server.games.checks import checked_diff
from tickhold_server.games.contract import BaseGame
from tickhold_server.store import StorageError
from tickhold_server.store.ownership import Save
from tickhold_server.worlds.journal import replay_journal
from tickhold_server.worlds.recording import RecordingReader
from tickhold_server.worlds.runner import GameRunner
from tickhold_server.worlds.services import is_large
from tickhold_server.worlds.shared_runner import SharedRunner

# A large Dungeon or Loop takes about this many bytes of memory for each of its encoded view,
# and fewer for each of the tiles, which are plain text.
_MEMORY_PER_VIEW_BYTE, _MEMORY_PER_TILE_BYTE = 20, 4


class LoadedGame(Struct, frozen=True):
    runner: GameRunner
    # The game's view, checked whole.
    view: View
    memory: int
    # The seq at which the save's snapshot was made.
    checkpoint_seq: int = 0
    # The view that the run's last seq stands for, if it has a recording that can be read.
    recorded_view: View | None = None
    # Why the journal no longer replays to its end, if it does not.
    unreplayed: str | None = None
    # In a shared run, where `view` is the public's.
    seat_views: tuple[View, ...] = ()
    # That of a new run which is to be stored.
    snapshot: bytes | None = None


@contextmanager
def collector_paused_for(file: Sized) -> Iterator[None]:
    """Reading a large file makes enough objects for a full collection, which stops every thread.

    The one young collection that follows delays fewer players than twenty on the way would.
    """
    if not is_large(file):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def estimated_memory(view: View) -> int:
    return sum(
        len(encode(part)) * (_MEMORY_PER_TILE_BYTE if name == "map" else _MEMORY_PER_VIEW_BYTE)
        for name, part in view.items()
    )


def with_views(runner: GameRunner) -> LoadedGame:
    view, _ = runner.view({})
    if not isinstance(runner, SharedRunner):
        return LoadedGame(runner, view, estimated_memory(view))
    seat_views = tuple(runner.seat_view(seat) for seat in range(len(runner.results)))
    for each in seat_views:
        checked_diff({}, each)
    return LoadedGame(runner, view, estimated_memory(view), seat_views=seat_views)


def load_save(game: type[BaseGame], save: Save) -> LoadedGame:
    with collector_paused_for(save.data):
        runner, unreplayed = replay_journal(game, save)
    return replace(
        with_views(runner),
        checkpoint_seq=save.checkpoint_seq,
        recorded_view=_recorded_view(save),
        unreplayed=unreplayed,
    )


def _recorded_view(save: Save) -> View | None:
    # A run can go on without its recording.
    with suppress(StorageError):
        if save.last_chunk:
            reader = RecordingReader(save.last_chunk, save.run.seq)
            return reader.view if reader.seq == save.run.seq else None
    return None
