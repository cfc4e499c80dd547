"""A game with seats in motion. Each seat has a view of its own, and the public's is recorded."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from tickhold_protocol import ErrorCode, RequestError, View, encode
from tickhold_server.games import PUBLIC, Event, Result
from tickhold_server.games.checks import checked_diff
from tickhold_server.games.contract import Action
from tickhold_server.store.runs import Run
from tickhold_server.worlds.callbacks import weakly
from tickhold_server.worlds.journal import Cause, EncodedNotice
from tickhold_server.worlds.loading import LoadedGame
from tickhold_server.worlds.seats import Seat
from tickhold_server.worlds.shared_runner import Notice, SharedRunner
from tickhold_server.worlds.simulation import Simulation
from tickhold_server.worlds.stream import ViewStream, host_view
from tickhold_server.worlds.ticker import FollowUp
from tickhold_server.worlds.turn_timer import TurnTimer


class SharedSimulation(Simulation):
    _runner: SharedRunner

    def __init__(self, run: Run, game: LoadedGame, *parts: Any, **options: Any) -> None:
        super().__init__(run, game, *parts, **options)
        self._seat_streams = [
            ViewStream(view | self._seat_host(seat, self.stream.host_view), self.stream.seq)
            for seat, view in enumerate(game.seat_views)
        ]
        self._keep_results()
        # If the saved game has anybody present, its last world ended under them all.
        self._is_newly_loaded = True
        self._turns: TurnTimer | None = None
        if run.turn_seconds:
            self._turns = TurnTimer(self._services.clock, run.turn_seconds, weakly(self._time_out))

    def view_of(self, seat: Seat) -> View:
        return self._seat_streams[seat.number].view()

    def result_of(self, seat: Seat) -> Result | None:
        return seat.result

    def check_may_step(self, seat: Seat) -> None:
        if self._runner.present - {seat.number}:
            raise RequestError(ErrorCode.ILLEGAL_ACTION, "You cannot step while others play.")
        super().check_may_step(seat)

    # What happens to a seat

    def act(self, seat: Seat, fields: dict[str, Any], number: int | None) -> None:
        stream = self._seat_streams[seat.number]
        tick = stream.game_view["tick"]
        super().act(seat, fields, number)
        # Otherwise a seat could hold the others up with actions that lead nowhere.
        if self._turns and stream.game_view["tick"] != tick:
            self._turns.end_turn(seat.number)
            self._time_turns()

    def _encode_action(self, seat: Seat, action: Action) -> bytes:
        return encode([seat.number, action])

    def abandon(self, seat: Seat) -> None:
        self._check_unfinished(seat)
        self._tell(seat.number, "resign")

    def set_present(self, seats: Collection[int]) -> None:
        runner = self._runner
        gone = runner.present if self._is_newly_loaded else runner.present.difference(seats)
        self._is_newly_loaded = False
        # Those who are waited for go last, so that their going decides nothing if all go.
        for seat in sorted(gone, key=lambda seat: (seat in runner.waiting_for, seat)):
            if not runner.results[seat]:
                self._tell(seat, "leave")
        for seat in sorted(set(seats) - runner.present):
            if not runner.results[seat]:
                self._tell(seat, "arrive")
        self._time_turns()

    def _time_out(self, seat: int) -> None:
        with suppress(RequestError):
            self._tell(seat, "time_out")

    def _tell(self, seat: int, notice: Notice) -> None:
        self._check_store()
        try:
            events = self._runner.tell(seat, notice)
            send = self._diff(events, self._now(), EncodedNotice(encode([seat, notice])))
        except Exception as error:
            raise self._fail(error) from error
        send()
        self.schedule_ticks()
        # No reply may be waiting for it.
        assert self.persistence
        self._services.saver.hurry(self.persistence)

    def _time_turns(self) -> None:
        if self._turns and (awaited := self._runner.waiting_for) and self._runner.present:
            self._turns.wait_for(awaited, self._seconds_to_start())
        elif self._turns:
            self._turns.wait_for(())

    def stop(self) -> None:
        super().stop()
        if self._turns:
            self._turns.wait_for(())

    # From a change to everybody's patches

    def _diff(self, events: list[Event], now: float, cause: Cause) -> FollowUp:
        stream, result = self.stream, self._runner.result
        host = host_view(self._run, result, stream.clock) if result else stream.host_view
        return self._patches(host, events, now, cause)

    def _host_patch(self, host: View) -> FollowUp:
        return self._patches(host, [], self._now(), None)

    def _patches(self, host: View, events: list[Event], now: float, cause: Cause) -> FollowUp:
        """Nothing is recorded or moved on until every view has been checked."""
        runner, public = self._runner, self.stream
        before = public.game_view
        view, changes = runner.view(before)
        shown = _events_for(PUBLIC, events) if runner.has_public_view else []
        public_patch = self._checked(public.next_patch(changes, host, shown))
        steps = []
        for seat, stream in enumerate(self._seat_streams):
            old, new = stream.game_view, runner.seat_view(seat)
            # What it shares with the public view has been diffed already.
            common, baseline = {}, old.copy()
            for key, change in changes.items():
                if new.get(key) is view.get(key) and old.get(key) is before.get(key):
                    common[key], baseline[key] = change, new.get(key)
            own = checked_diff(baseline, new)
            own_host, own_events = self._seat_host(seat, host), _events_for(seat, events)
            same_host = own_host is host and stream.host_view == public.host_view
            if same_host and not own and len(common) == len(changes) and own_events == shown:
                patch = public_patch
            else:
                patch = self._checked(stream.next_patch(common | own, own_host, own_events))
            steps.append((stream, new, own_host, patch))
        self._record(public_patch, view, host, now, cause)
        for stream, new, own_host, _ in steps:
            stream.advance(new, own_host)
        if any(runner.results):
            self._keep_results()
        self._time_turns()
        return partial(self._send_each, public_patch, [step[-1] for step in steps])

    def _keep_results(self) -> None:
        for seat, result in zip(self._seats, self._runner.results, strict=True):
            seat.result = result

    def _seat_host(self, seat: int, public: View) -> View:
        if (result := self._runner.results[seat]) is None:
            return public
        has_ended = self._runner.result is not None
        return host_view(self._run, result, public.get("clock"), with_seed=has_ended)

    def _send_each(self, public_patch: bytes, patches: list[bytes]) -> None:
        for seat, patch in zip(self._seats, patches, strict=True):
            if seat.viewer:
                seat.viewer.show(patch)
        self._audience.show(public_patch)


def _events_for(recipient: int, events: list[Event]) -> list[Event]:
    if not events:
        return []
    return [
        {key: value for key, value in event.items() if key != "to"} if "to" in event else event
        for event in events
        if "to" not in event or recipient in event["to"]
    ]
