from types import SimpleNamespace

import pytest

from tickhold_client.terminal.run import turn_timer


@pytest.fixture
def room(monkeypatch):
    room = SimpleNamespace(info={"turn_seconds": 60}, starts_in=None, now=0)
    monkeypatch.setattr(turn_timer, "monotonic", lambda: room.now)
    return room


def test_a_turn_begins_with_the_wait_and_runs_on_through_other_patches(room):
    timer = turn_timer.TurnTimer(room)
    left = []
    for room.now, awaited in [(0, False), (5, True), (25, True), (30, False), (40, True)]:
        timer.view_changed(awaited, by_snapshot=False)
        left.append(timer.seconds_left)
    assert left == [None, 60, 40, None, 60]
    room.now = 101
    assert timer.seconds_left is None
    timer.restart()
    assert timer.seconds_left == 60


@pytest.mark.parametrize(("starts_in", "left"), [(2, 62), (None, None)])
def test_a_snapshot_tells_when_the_turn_begins_only_in_the_countdown(room, starts_in, left):
    timer, room.starts_in = turn_timer.TurnTimer(room), starts_in
    timer.view_changed(True, by_snapshot=True)
    timer.view_changed(True, by_snapshot=False)
    assert timer.seconds_left == left
