"""Getting a game ready for a world, from a plan or a save. It is slow, so a thread does it."""

from contextlib import suppress

from msgspec import Struct

from tickhold_protocol import View
from tickhold_server.games import Game
from tickhold_server.store import StorageError
from tickhold_server.store.ownership import Save
from tickhold_server.worlds.journal import replay_journal
from tickhold_server.worlds.recording import RecordingReader
from tickhold_server.worlds.runner import GameRunner


class LoadedGame(Struct, frozen=True):
    runner: GameRunner
    # The game's view, checked whole.
    view: View
    # The seq at which the save's snapshot was made.
    checkpoint_seq: int = 0
    # The view that the run's last seq stands for, if it has a recording that can be read.
    recorded_view: View | None = None
    # Why the journal no longer replays to its end, if it does not.
    unreplayed: str | None = None


def load_save(game: type[Game], save: Save) -> LoadedGame:
    runner, unreplayed = replay_journal(game, save)
    view, _ = runner.view({})
    return LoadedGame(runner, view, save.checkpoint_seq, _recorded_view(save), unreplayed)


def _recorded_view(save: Save) -> View | None:
    # A run can go on without its recording.
    with suppress(StorageError):
        if save.last_chunk:
            reader = RecordingReader(save.last_chunk, save.run.seq)
            return reader.view if reader.seq == save.run.seq else None
    return None
