"""One open run: who is attached to it, when it ticks, and when it is saved and closed."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred, fail

from tickhold_protocol import ErrorCode, Message, RequestError, encode
from tickhold_protocol.errors import DetachReason
from tickhold_server.games import IllegalAction, Offer
from tickhold_server.games.registry import read_action
from tickhold_server.store import StorageError
from tickhold_server.store.progress import Progress
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.playthrough import Playthrough
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.stage import Viewer, snapshot_message
from tickhold_server.worlds.ticker import Beat, Sequel

log = logging.getLogger(__name__)


class World:
    """Lives from `new` or `resume` until its player has left and the store has it all.

    `on_stop` is called when the store refuses it, and `on_close` when it is over.
    """

    def __init__(
        self,
        play: Playthrough,
        entry: Entry,
        services: Services,
        *,
        on_stop: Callable[["World"], None],
        on_close: Callable[["World"], None],
    ) -> None:
        self.run = play.run
        self.entry = entry
        self.player: Viewer | None = None
        self.spectators: list[Viewer] = []
        # Spectators who follow the stored recording, as all do in a cluster.
        self._elsewhere = 0
        self.closing = False
        # Why the store refused it, after which it only waits to be replaced.
        self.stopped: StorageError | None = None
        self._play = play
        self._journal = play.journal
        self._services = services
        self._on_stop = on_stop
        self._on_close = on_close
        self._beat: Beat | None = None
        self._broken = self._wants_checkpoint = self._released = False

    # What viewers see

    def snapshot(self, viewer: Viewer) -> Message:
        run, playing = self.run, viewer is self.player
        message = snapshot_message(
            run,
            self.entry,
            role="player" if playing else "spectator",
            ranked=self._ranked(),
            seq=run.seq,
            acts=run.acts,
            view=self._play.view(),
        )
        message["spectators"] = len(self.spectators) + self._elsewhere
        if playing and self._journal:
            message["attachment"] = str(run.attachment)
        return message

    def _ranked(self) -> bool:
        return self.run.is_ranked(self._services.calendar.today())

    @property
    def realtime(self) -> bool:
        return self.entry.description.ticks_per_second is not None

    @property
    def paused(self) -> bool:
        return self._play.paused

    @property
    def practice(self) -> bool:
        return self._journal is None

    # Who is attached

    def seat(self, player: Viewer, attachment: int) -> None:
        """Give the world to a player, in place of any other."""
        if self.player and self.realtime and not self._play.result:
            self.set_clock(paused=True, speed=None)
        previous, self.player = self.player, player
        self._play.hand_to(attachment)
        if previous and previous is not player:
            previous.detached(DetachReason.TAKEN_OVER)
        watched = player in self.spectators
        if watched:
            self.spectators.remove(player)
        player.moved_to(self)
        if watched:
            self._tell_audience()
        self._pace()

    def admit(self, spectator: Viewer) -> None:
        joined = spectator not in self.spectators
        if joined:
            self.spectators.append(spectator)
        spectator.moved_to(self)
        if joined:
            self._tell_audience()

    def dismiss(self, spectator: Viewer, reason: DetachReason) -> None:
        self.leave(spectator)
        spectator.detached(reason)

    def leave(self, viewer: Viewer) -> Deferred[None] | None:
        if viewer is self.player:
            self.player = None
            return self.close(DetachReason.LEFT)
        if viewer in self.spectators:
            self.spectators.remove(viewer)
            self._tell_audience()
        return None

    def count_elsewhere(self, spectators: int) -> None:
        if spectators != self._elsewhere:
            self._elsewhere = spectators
            self._tell_audience()

    def _tell_audience(self) -> None:
        self._broadcast(encode({"t": "audience", "count": len(self.spectators) + self._elsewhere}))

    def _broadcast(self, payload: bytes) -> None:
        if self.player:
            self.player.show(payload)
        for spectator in self.spectators:
            spectator.show(payload)

    # Play

    def act(self, fields: dict[str, Any]) -> None:
        action = read_action(self.entry.game, fields)
        self._change(lambda now: self._play.act(action, now))

    def abandon(self) -> None:
        self._change(self._play.abandon)

    def set_clock(self, *, paused: bool | None, speed: int | None) -> None:
        pause = self.paused if paused is None else paused
        self._change(lambda now: self._play.set_clock(pause, speed or self.run.speed, now))

    def step(self) -> bool:
        """Run one tick of a paused world, unless it waits or has ended."""
        play, seq = self._play, self.run.seq
        if not play.result:
            self._change(lambda now: None if play.game.waiting() else play.tick(now))
        return self.run.seq > seq

    def actions(self) -> list[Offer]:
        try:
            return [] if self._play.result else self._play.game.actions()
        except Exception as error:
            raise self._fail() from error

    def _change(self, make_patch: Callable[[float], bytes | None]) -> None:
        if self.stopped:
            raise self.stopped.again()
        if self._play.result:
            raise RequestError(ErrorCode.ILLEGAL_ACTION, "This run has ended.")
        try:
            if payload := make_patch(self._services.clock.seconds()):
                self._broadcast(payload)
                self._pace()
        except IllegalAction as refusal:
            raise RequestError(ErrorCode.ILLEGAL_ACTION, str(refusal)) from refusal
        except Exception as error:
            raise self._fail() from error

    def _pace(self) -> None:
        """Be on the ticker exactly while ticks should pass, so that a still world costs nothing."""
        play, rate = self._play, self.entry.description.ticks_per_second
        halted = play.paused or play.result or self.closing or self.stopped
        runs = rate and not halted and not play.game.waiting()
        interval = 1 / (rate * self.run.speed) if rate and runs else None
        if self._beat and self._beat.interval != interval:
            self._beat.cancel()
            self._beat = None
        if interval and not self._beat:
            self._beat = self._services.ticker.every(interval, self._tick)

    def _tick(self, now: float) -> Sequel | None:
        play, journal = self._play, self._journal
        if journal and journal.is_too_far_ahead(now):
            if journal.is_due(now):
                self._services.saver.hurry(self)
            return None
        try:
            payload = play.tick(now)
            if still := play.result is not None or play.game.waiting():
                self._pace()
        except Exception:
            self._fail()
            return None
        if journal and (still or self._elsewhere or journal.is_due(now)):
            self._services.saver.soon(self)
        return partial(self._broadcast, payload)

    # Saving and closing

    def stored(self, *, checkpoint: bool = False) -> Deferred[None] | None:
        """Fires once the store has all that has happened. None if it already does."""
        journal = self._journal
        if journal is None:
            return None
        if self.stopped:
            return fail(self.stopped.again())
        self._wants_checkpoint |= checkpoint and not self._released
        if self._wants_checkpoint or self.run.seq > journal.taken_seq:
            self._services.saver.hurry(self)
            return journal.next_write()
        return journal.this_write() if journal.writing else None

    def should_store(self) -> bool:
        now = self._services.clock.seconds()
        return self._journal is not None and self._journal.is_due(now)

    def close(self, reason: DetachReason) -> Deferred[None] | None:
        """Detach everybody, save, and give the run up."""
        if self._journal is None or self.stopped:
            self.drop(reason)
        elif not self.closing:
            self._detach_all(reason)
            return self.stored(checkpoint=True)
        return self.stored()

    def drop(self, reason: DetachReason) -> None:
        """Close without saving, for a run that is no longer this world's to write."""
        self._detach_all(reason)
        if self._journal and not self.stopped:
            self.stopped = StorageError("this server no longer has the run")
            self._journal.failed(self.stopped)
        self._on_close(self)

    def _detach_all(self, reason: DetachReason) -> None:
        self.closing = True
        self._pace()
        viewers = [self.player, *self.spectators] if self.player else self.spectators
        self.player, self.spectators = None, []
        for viewer in viewers:
            viewer.detached(reason)

    def _fail(self) -> RequestError:
        """The game's state is suspect, so save its journal up to the fault and no snapshot."""
        log.exception("Run %s of %s failed", self.run.id, self.run.game)
        self._broken = True
        if stored := self.close(DetachReason.FAILED):
            stored.addErrback(lambda failure: None)
        return RequestError(ErrorCode.INTERNAL, "The game failed. The run was saved and stopped.")

    def take_progress(self) -> Progress | None:
        journal = self._journal
        if journal is None or self.stopped or self._released:
            return None
        checkpoint, wanted = None, self._wants_checkpoint
        try:
            if not self._broken:
                checkpoint = self._play.checkpoint(journal, wanted=wanted, ranked=self._ranked)
        except Exception:
            self._fail()
        self._wants_checkpoint, self._released = False, self.closing
        release = self.closing and not self._services.handing_over
        return self._play.progress(journal, checkpoint, release=release)

    def begin(self) -> Progress:
        """The first write of a new run: its opening view and snapshot."""
        journal = self._journal
        assert journal
        journal.begin_chunk(0, self._play.view())
        checkpoint = self._play.checkpoint(journal, wanted=True, ranked=self._ranked)
        return self._play.progress(journal, checkpoint, release=False)

    def progress_stored(self) -> None:
        assert self._journal
        if self._released:
            self._on_close(self)
        self._journal.written()

    def progress_lost(self, error: StorageError) -> None:
        assert self._journal
        if self.stopped:
            return
        self.stopped = error
        self._pace()
        if self.closing:
            self._on_close(self)
        self._journal.failed(error)
        if not self.closing:
            self._on_stop(self)
