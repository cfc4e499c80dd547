"""What one world has done that the store does not have, when it is written, and who waits."""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum

from msgspec import Struct, field
from msgspec.structs import replace
from twisted.internet.defer import Deferred, fail

from tickhold_server.games.checks import ContractError
from tickhold_server.store import StorageError
from tickhold_server.store.progress import Checkpoint, Ending, Progress
from tickhold_server.store.runs import Run
from tickhold_server.store.seats import SeatProgress
from tickhold_server.worlds.journal import Cause, Journal
from tickhold_server.worlds.loading import LoadedGame
from tickhold_server.worlds.race_progress import race_summary
from tickhold_server.worlds.recording import RecordingWriter
from tickhold_server.worlds.seats import Seat, Seats
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.stream import ViewStream, status_of

# A crash may lose 2 seconds of ticks. This leaves time to gather a commit and to make it.
WRITE_EVERY_SECONDS = 1.2
MAX_UNSTORED_SECONDS = 2.0
# A snapshot ends a chunk, so these bound both what a crash must replay and a seek must apply.
PATCHES_PER_CHUNK = 500
BYTES_PER_CHUNK = 512 * 1024
# Compressing and writing a snapshot with its chunk take about twice as long as making it.
_SNAPSHOT_COST_FACTOR = 3


class WriteKind(IntEnum):
    """When several are asked of one write, the highest holds."""

    # The journal and the recording, and a snapshot only if their chunk is full.
    JOURNAL = 0
    SNAPSHOT = 1
    # A snapshot, after which the run is given up.
    LAST = 2
    # The game has failed and its state is suspect, so it is asked for nothing.
    LAST_WITHOUT_SNAPSHOT = 3


class _Write(Struct):
    kind: WriteKind = WriteKind.JOURNAL
    oldest_patch_at: float = math.inf
    waiters: list[Deferred[None]] = field(default_factory=list)
    has_undo: bool = False
    # What it holds that a room shows.
    has_summary: bool = False
    has_result: bool = False
    has_snapshot: bool = False

    @property
    def is_needed(self) -> bool:
        return self.oldest_patch_at < math.inf or self.kind > WriteKind.JOURNAL

    def wait(self) -> Deferred[None]:
        self.waiters.append(Deferred())
        return self.waiters[-1]


class Persistence:
    """One write gathers while the one before it is under way. After a failed one, it is over.

    `on_game_failed` is called if the game fails while it is being saved, and `on_write_failed`
    if the store refuses a write.
    """

    def __init__(
        self,
        run: Run,
        game: LoadedGame,
        stream: ViewStream,
        seats: Seats,
        services: Services,
        on_game_failed: Callable[[Exception], None],
        on_write_failed: Callable[[], None],
    ) -> None:
        self.error: StorageError | None = None
        self._run = run
        self._runner = game.runner
        self._stream = stream
        self._seats = seats
        self._services = services
        self._on_game_failed = on_game_failed
        self._on_write_failed = on_write_failed
        self._journal = Journal()
        self._recording = RecordingWriter(game.checkpoint_seq, run.seq, services.clock.seconds())
        self._chunk_length = _first_chunk_length(next(services.world_numbers))
        # What the store will have once the write under way is done.
        self._taken_seq, self._summary = run.seq, run.summary
        self._taken_seats: Sequence[SeatProgress] = tuple(
            SeatProgress(number, row.acts, 0, bool(row.present), row.status, row.score)
            for number, row in enumerate(run.seats)
        )
        self._ended_at: int | None = None
        self._ending: Ending | None = None
        self._next = _Write()
        self._under_way: _Write | None = None

    def is_ranked(self) -> bool:
        return self._ending.ranked if self._ending else self._services.is_ranked(self._run)

    # What goes into the next write

    def add(self, patch: bytes, now: float, cause: Cause) -> None:
        """Keep a patch. The stream must still be at the view before it."""
        if not self._recording.chunk_begun:
            self._recording.begin_chunk(self._seats.acts, self._stream.view())
        self._recording.add(patch, now, type(cause) is bytes)
        self._journal.add(cause)
        if self._runner.result and not self._ended_at:
            self._ended_at = self._services.calendar.now()
        if now < self._next.oldest_patch_at:
            self._next.oldest_patch_at = now

    def note_undo(self) -> None:
        """The run goes on, unranked, even if the store has been told that it was lost."""
        if self._run.board or self._run.status != "playing" or self._ending:
            self._next.has_undo = True
            self._run = replace(self._run, status="playing", board=None)
        self._ending = self._ended_at = None

    def ask_for(self, kind: WriteKind) -> None:
        self._next.kind = max(self._next.kind, kind)

    # When it is written

    def stored(self) -> Deferred[None] | None:
        """Fires once the store has all that has happened. None if it already does."""
        if self.error or self._next.is_needed:
            return self.write()
        return self._under_way.wait() if self._under_way else None

    def write(self) -> Deferred[None]:
        if self.error:
            return fail(self.error.again())
        self._services.saver.hurry(self)
        return self._next.wait()

    def is_due(self, now: float) -> bool:
        return now - self._next.oldest_patch_at >= WRITE_EVERY_SECONDS

    def is_too_far_ahead(self, now: float) -> bool:
        limit, oldest = now - MAX_UNSTORED_SECONDS, self._under_way or self._next
        return oldest.oldest_patch_at <= limit or self._next.oldest_patch_at <= limit

    # What the saver calls

    def first_progress(self, snapshot: bytes | None = None) -> Progress:
        """The write that creates a run: its opening view, and its snapshot unless that is given."""
        self._recording.begin_chunk(0, self._stream.view())
        self.ask_for(WriteKind.SNAPSHOT)
        return self._take(self._read_game(snapshot))

    def take_progress(self) -> Progress | None:
        if self.error or not self._next.is_needed:
            return None
        try:
            checkpoint = self._read_game()
        except ContractError as error:
            self._on_game_failed(error)
            checkpoint = None
        return self._take(checkpoint)

    def _read_game(self, snapshot: bytes | None = None) -> Checkpoint | None:
        """Note the summary, and make a checkpoint if one is due and would hold anything new."""
        runner, kind, ending = self._runner, self._next.kind, None
        if kind is WriteKind.LAST_WITHOUT_SNAPSHOT:
            return None
        summary = runner.summary()
        if self._run.racing and not runner.result:
            summary = race_summary(self._stream.game_view, summary)
        self._next.has_summary, self._summary = summary != self._summary, summary
        if (result := runner.result) and self._run.status == "playing" and not self._ending:
            # An undo cancels an action, and is counted as one.
            actions = self._seats.acts - 2 * runner.undos
            ending = Ending(
                status_of(result), result.score, self.is_ranked(), self._ended_at, actions
            )
            self._next.has_result = True
        due = self._recording.chunk_begun and (kind >= WriteKind.SNAPSHOT or self._chunk_is_full())
        if not ending and not due:
            return None
        version, snapshot = runner.description.snapshot_version, snapshot or self._paid_snapshot()
        self._ending = self._ending or ending
        return Checkpoint(version, snapshot, self._recording.first_seq, ending)

    def _paid_snapshot(self) -> bytes:
        """It is made after the request that asked for it, whose own time does not include it."""
        if not (players := self._seats.viewers):
            return self._runner.snapshot()
        clock, payer = self._services.clock, players[0].payer
        with players[0].stalls.charged_to(payer.stalls, _SNAPSHOT_COST_FACTOR):
            started, snapshot = clock.seconds(), self._runner.snapshot()
        now = clock.seconds()
        cost = (now - started) * _SNAPSHOT_COST_FACTOR
        if payer.requests.debt(now) > cost:
            self._services.rest.after_work(cost, now)
        payer.requests.spend(now - cost, now)
        return snapshot

    def _chunk_is_full(self) -> bool:
        patches = self._stream.seq - self._recording.first_seq
        return patches >= self._chunk_length or self._recording.patch_bytes >= BYTES_PER_CHUNK

    def _take(self, checkpoint: Checkpoint | None) -> Progress:
        run, stream, write = self._run, self._stream, self._next
        seat = self._seats[0]
        has_played = not run.seats and stream.seq > seat.taken_at_seq
        progress = Progress(
            run=run.id,
            fence=run.fence,
            from_seq=self._taken_seq,
            seq=stream.seq,
            acts=self._seats.acts,
            tick=stream.game_view["tick"],
            summary=self._summary,
            speed=stream.clock["speed"] if stream.clock else 1,
            played_by=seat.attachment if has_played else 0,
            journal=self._journal.take(),
            recording=self._recording.take(),
            checkpoint=checkpoint,
            release=write.kind >= WriteKind.LAST and not self._services.handing_over,
            seats=self._take_seats() if run.seats else (),
            has_undo=write.has_undo,
        )
        if checkpoint:
            write.has_snapshot = True
            if self._chunk_is_full():
                self._chunk_length = PATCHES_PER_CHUNK
            self._recording.end_chunk(stream.seq)
        self._taken_seq, self._under_way, self._next = stream.seq, write, _Write()
        return progress

    def _take_seats(self) -> tuple[SeatProgress, ...]:
        before, self._taken_seats = self._taken_seats, list(map(self._seat_progress, self._seats))
        changed = [
            pair for pair in zip(before, self._taken_seats, strict=True) if pair[0] != pair[1]
        ]
        self._next.has_result |= any(old.status != new.status for old, new in changed)
        return tuple(new for _, new in changed)

    def _seat_progress(self, seat: Seat) -> SeatProgress:
        result = seat.result
        return SeatProgress(
            seat=seat.number,
            acts=seat.acts,
            played_by=seat.attachment if seat.acts > seat.taken_at_acts else 0,
            present=seat.viewer is not None,
            status=status_of(result),
            score=result.score if result else None,
        )

    def write_done(self) -> None:
        write, self._under_way = self._under_way, None
        if self._run.room and write and (write.has_summary or write.has_result):
            self._services.on_match_news(self._run.room, write.has_result)
        if write and write.has_snapshot:
            self._services.quotas.review_soon(seat.account for seat in self._seats if seat.viewer)
        for waiter in write.waiters if write else ():
            waiter.callback(None)

    def write_failed(self, error: StorageError) -> None:
        if not self.error:
            self.error = error
            self._on_write_failed()
            self.give_up()

    def give_up(self) -> None:
        """Write nothing more, and fail all who wait."""
        self.error = self.error or StorageError("this server no longer has the run")
        writes, self._under_way, self._next = (self._under_way, self._next), None, _Write()
        for waiter in [waiter for write in writes if write for waiter in write.waiters]:
            waiter.errback(self.error)


def _first_chunk_length(world_number: int) -> int:
    """Worlds that open together, as after a restart, must not all be snapshotted together."""
    # 277 is near the golden section of 450 and shares no factor with it, so it spreads evenly.
    return PATCHES_PER_CHUNK - world_number * 277 % 450
