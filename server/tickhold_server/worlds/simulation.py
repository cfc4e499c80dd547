"""A game in motion: the one path that each action, tick and change of the clock takes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgpack

from tickhold_protocol import ErrorCode, RequestError, View, diff, encode
from tickhold_protocol.views import Pace
from tickhold_server.games import Event, IllegalAction, Offer
from tickhold_server.games.checks import ContractError
from tickhold_server.store.runs import Run
from tickhold_server.worlds.audience import Audience
from tickhold_server.worlds.journal import TICK, Cause
from tickhold_server.worlds.loading import LoadedGame
from tickhold_server.worlds.persistence import Persistence, WriteKind
from tickhold_server.worlds.seats import Seat, Seats
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.stream import ViewStream, host_view
from tickhold_server.worlds.ticker import FollowUp, RepeatingCall


class Simulation:
    """The world closes on `on_game_failed`, and replaces this after `on_write_failed`."""

    def __init__(
        self,
        run: Run,
        game: LoadedGame,
        seats: Seats,
        audience: Audience,
        services: Services,
        *,
        paused: bool,
        on_game_failed: Callable[[Exception], None],
        on_write_failed: Callable[[], None],
    ) -> None:
        self.description = game.runner.description
        self._run = run
        self._runner = game.runner
        self._seats = seats
        self._audience = audience
        self._services = services
        self._on_game_failed = on_game_failed
        self._ticking: RepeatingCall | None = None
        clock = Pace(paused=paused, speed=run.speed) if self.description.ticks_per_second else None
        host = host_view(run, game.runner.result, clock)
        self.stream = ViewStream(game.recorded_view or game.view | host, run.seq)
        # A practice run has no account, and is never stored.
        self.persistence: Persistence | None = None
        if run.account:
            self.persistence = Persistence(
                run, game, self.stream, seats, services, on_game_failed, on_write_failed
            )
        if run.status == "playing":
            self._catch_up(game.view, host)

    def _catch_up(self, view: View, host: View) -> None:
        """One seq is one view, so a run that comes back paused or under new rules gets a patch."""
        recorded = self.stream.game_view
        # In a recording, a tuple has become a list.
        changes = diff(recorded, view) and diff(recorded, msgpack.unpackb(encode(view)))
        if changes or host != self.stream.host_view:
            self._record(self.stream.next_patch(changes, host, []), view, host, self._now(), None)
        # The next diff can skip only the game's own objects.
        self.stream.game_view = view

    # What players ask for

    def act(self, seat: Seat, fields: dict[str, Any], number: int | None) -> None:
        """Check, apply, diff and send. `net.request` then has it stored, and answers."""
        self._check_store()
        if number not in (None, seat.acts + 1):
            message = f"The next action is number {seat.acts + 1}, not {number}."
            raise RequestError(ErrorCode.STALE, message, acts=seat.acts)
        try:
            action = self._runner.read_action(fields)
            self._check_unfinished()
            encoded_action = encode(action)
            events = self._runner.act(action)
            patch = self._diff(events, self._now(), encoded_action)
        except IllegalAction as refusal:
            raise RequestError(ErrorCode.ILLEGAL_ACTION, str(refusal)) from refusal
        except RequestError:
            raise
        except Exception as error:
            raise self._fail(error) from error
        seat.acts += 1
        self.send(patch)
        self.schedule_ticks()

    def abandon(self) -> None:
        self._check_store()
        self._check_unfinished()
        try:
            self._runner.abandon()
            patch = self._diff([], self._now(), None)
        except Exception as error:
            raise self._fail(error) from error
        self.send(patch)
        self.stop_ticks()

    def actions(self) -> list[Offer]:
        try:
            return self._runner.actions()
        except Exception as error:
            raise self._fail(error) from error

    def save(self) -> None:
        if self.persistence:
            self.persistence.ask_for(WriteKind.SNAPSHOT)

    async def step(self) -> bool:
        """Run one tick while paused, unless the game waits or has ended."""
        self._check_store()
        if self._runner.result or self._runner.waiting:
            return False
        try:
            patch = self._diff(self._runner.tick(), self._now(), TICK)
        except Exception as error:
            raise self._fail(error) from error
        self.send(patch)
        if self.persistence and self.persistence.is_due(self._now()):
            await self.persistence.write()
        return True

    def set_clock(self, *, paused: bool | None, speed: int | None) -> None:
        self._check_store()
        self._check_unfinished()
        old: Pace = self.stream.host_view["clock"]
        new = Pace(paused=old["paused"] if paused is None else paused, speed=speed or old["speed"])
        if new != old:
            host = host_view(self._run, None, new)
            patch = self.stream.next_patch({}, host, [])
            try:
                self._record(patch, self.stream.game_view, host, self._now(), None)
            except Exception as error:
                raise self._fail(error) from error
            self.send(patch)
            self.schedule_ticks()

    @property
    def run_id(self) -> str:
        return self._run.id

    @property
    def has_ended(self) -> bool:
        return self._runner.result is not None

    def _check_store(self) -> None:
        if self.persistence and self.persistence.error:
            raise self.persistence.error.again()

    def _check_unfinished(self) -> None:
        if self._runner.result:
            raise RequestError(ErrorCode.ILLEGAL_ACTION, "This run has ended.")

    def _fail(self, error: Exception) -> RequestError:
        self._on_game_failed(error)
        return RequestError(ErrorCode.INTERNAL, "The game failed. The run was saved and stopped.")

    # From a change to its patch

    def _diff(self, events: list[Event], now: float, cause: Cause) -> bytes:
        """The patch for what the game has just done."""
        stream, result = self.stream, self._runner.result
        view, changes = self._runner.view(stream.game_view)
        host = host_view(self._run, result, stream.clock) if result else stream.host_view
        patch = stream.next_patch(changes, host, events)
        if len(patch) > self._services.limits.push_bytes:
            raise ContractError("A patch may not be larger than `push_bytes`", "view()")
        return self._record(patch, view, host, now, cause)

    def _record(self, patch: bytes, view: View, host: View, now: float, cause: Cause) -> bytes:
        """Keep a patch for the store, and move the stream on. If this raises, neither happened."""
        if self.persistence:
            self.persistence.add(patch, now, cause)
        self.stream.advance(view, host)
        return patch

    def send(self, payload: bytes) -> None:
        self._seats.show(payload)
        if self._audience.spectators:
            self._audience.show(payload)

    # Ticks

    @property
    def paused(self) -> bool:
        """A turn-based or finished run counts as paused, and one that is waiting does not."""
        clock = self.stream.clock
        return clock is None or clock["paused"] or self._runner.result is not None

    def schedule_ticks(self) -> None:
        """Be on the ticker only while ticks should pass, so that a still world costs nothing."""
        rate, interval = self.description.ticks_per_second, None
        if rate and not self.paused and not self._runner.waiting:
            interval = 1 / (rate * self.stream.host_view["clock"]["speed"])
        if self._ticking and self._ticking.interval != interval:
            self.stop_ticks()
        if interval and not self._ticking:
            self._ticking = self._services.ticker.every(interval, self._tick)

    def stop_ticks(self) -> None:
        if self._ticking:
            self._ticking.cancel()
            self._ticking = None

    def _tick(self, now: float) -> FollowUp | None:
        persistence, runner = self.persistence, self._runner
        due = persistence is not None and persistence.is_due(now)
        if persistence and persistence.is_too_far_ahead(now):
            if due:
                self._services.saver.hurry(persistence)
            return None
        try:
            patch = self._diff(runner.tick(), now, TICK)
        except Exception as error:
            self._on_game_failed(error)
            return None
        if halted := runner.waiting or runner.result is not None:
            self.stop_ticks()
        if persistence and (halted or due or self._audience.elsewhere):
            self._services.saver.soon(persistence)
        return partial(self.send, patch)

    def _now(self) -> float:
        return self._services.clock.seconds()
