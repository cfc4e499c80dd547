"""A game turned into patches and into progress for the store. It knows no timer and no viewer."""

from collections.abc import Callable

from tickhold_protocol import View, diff, encode
from tickhold_server.games import Action, Event, Game
from tickhold_server.store.progress import Checkpoint, Ending, Progress
from tickhold_server.store.runs import Run
from tickhold_server.worlds.journal import Journal


class Playthrough:
    """Each change returns its `patch` message, encoded once for all who will see it."""

    __slots__ = ("_handed_at", "_view", "game", "journal", "paused", "result", "run")

    def __init__(self, run: Run, game: Game, journal: Journal | None, *, paused: bool) -> None:
        self.run = run
        self.game = game
        # None in a practice run.
        self.journal = journal
        self.paused = paused
        self.result = game.result()
        self._view = game.view()
        self._handed_at = run.seq

    def hand_to(self, attachment: int) -> None:
        """From here on, patches count as this attachment's play."""
        self.run.attachment, self._handed_at = attachment, self.run.seq

    def view(self) -> View:
        """The game's view with the host's own keys."""
        view = self._view | {"status": "playing"} | self._ending()
        if self.game.description.ticks_per_second:
            view["clock"] = self._clock()
        return view

    def _clock(self) -> View:
        return {"paused": self.paused, "speed": self.run.speed}

    def _ending(self) -> View:
        if self.result is None:
            return {}
        result = {"score": self.result.score, "summary": self.result.summary}
        if not self.run.daily:
            result["seed"] = self.run.seed
        return {"status": "won" if self.result.won else "lost", "result": result}

    def tick(self, now: float) -> bytes:
        return self._patch(self.game.tick(), now, True)

    def act(self, action: Action, now: float) -> bytes:
        return self._patch(self.game.act(action), now, action=action)

    def abandon(self, now: float) -> bytes:
        self.game.abandon()
        return self._patch([], now)

    def set_clock(self, paused: bool, speed: int, now: float) -> bytes | None:
        change = diff(self._clock(), {"paused": paused, "speed": speed})
        payload = self._patch([], now, clock=change) if change else None
        self.paused, self.run.speed = paused, speed
        return payload

    def _patch(
        self,
        events: list[Event],
        now: float,
        tick: bool = False,
        action: Action | None = None,
        clock: View | None = None,
    ) -> bytes:
        run, journal = self.run, self.journal
        view, result = self.game.view(), self.game.result()
        changes = diff(self._view, view)
        if journal and not journal.chunk_begun:
            journal.begin_chunk(run.acts, self.view())
        if clock:
            changes["clock"] = clock
        if result:
            self.result = result
            changes |= self._ending()
        message = {"t": "patch", "seq": run.seq + 1, "diff": changes}
        if events:
            message["events"] = events
        payload = encode(message)
        # The step is not yet in the journal, so a game's fault leaves that at the last good one.
        self._view = view
        run.seq += 1
        run.acts += action is not None
        if journal:
            journal.add(payload, now, tick, action)
        return payload

    def checkpoint(
        self, journal: Journal, *, wanted: bool, ranked: Callable[[], bool]
    ) -> Checkpoint | None:
        """A snapshot, if the run has just ended or one is due and there is anything new in it."""
        run, result = self.run, self.result
        run.summary = self.game.summary()
        just_ended = result is not None and run.status == "playing"
        due = journal.chunk_begun and (wanted or journal.chunk_is_full(run.seq))
        if not just_ended and not due:
            return None
        snapshot, ending = encode(self.game.snapshot()), None
        if result and just_ended:
            ending = Ending("won" if result.won else "lost", result.score, ranked())
            run.status, run.board = ending.status, run.board if ending.ranked else None
        version = self.game.description.snapshot_version
        return Checkpoint(version, snapshot, journal.checkpoint_seq, ending)

    def progress(self, journal: Journal, checkpoint: Checkpoint | None, release: bool) -> Progress:
        """Take all that the store does not have out of the journal."""
        run, from_seq = self.run, journal.taken_seq
        entries, recording = journal.take(run.seq, checkpoint=checkpoint is not None)
        return Progress(
            run=run.id,
            fence=run.fence,
            from_seq=from_seq,
            seq=run.seq,
            acts=run.acts,
            tick=self._view["tick"],
            summary=run.summary,
            speed=run.speed,
            played_by=run.attachment if run.seq > self._handed_at else 0,
            journal=entries,
            recording=recording,
            checkpoint=checkpoint,
            release=release,
        )
