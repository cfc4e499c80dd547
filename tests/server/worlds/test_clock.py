import pytest


@pytest.mark.parametrize("speed", [1, 2, 4, 8])
def test_speed_multiplies_the_games_rate(rig, speed):
    client = rig.player("tally", paused=True)
    client.ok("clock", paused=False, speed=speed)
    before = client.view["tick"]
    rig.run(2)
    client.arrived()
    assert client.view["tick"] - before == 8 * speed
    assert client.view["clock"] == {"paused": False, "speed": speed}


def test_paused_waiting_ended_and_turn_based_worlds_need_no_timer(rig):
    rig.player("tally", paused=True)
    rig.player("abacus")
    rig.player("tally").act("rest")
    rig.player("tally").act("win")
    rig.run(1)
    assert rig.clock.getDelayedCalls() == []


def test_a_waiting_world_goes_on_when_its_player_acts(rig):
    client = rig.player("tally", paused=True)
    client.act("rest")
    client.ok("clock", paused=False)
    rig.run(1)
    assert client.arrived() == []
    client.act("rest")
    rig.run(1)
    assert client.kinds_arrived() == ["patch"] * 4


def test_a_clock_that_does_not_change_sends_no_patch(rig):
    client = rig.player("tally", paused=True)
    client.ok("clock", paused=True, speed=1)
    assert client.mirror.seq == 0


def test_step_runs_a_patch_a_tick_until_the_game_waits(rig):
    client = rig.player("tally", paused=True)
    assert client.ok("step", ticks=1000)["ticks"] == 1000
    assert client.mirror.seq == client.view["tick"] == 1000
    client.act("rest")
    assert client.ok("step", ticks=5)["ticks"] == 0


def test_step_needs_a_paused_real_time_world(rig):
    assert rig.player("tally").refused("step", ticks=1) == "illegal_action"
    turn_based = rig.player("abacus", paused=True)
    assert turn_based.refused("step", ticks=1) == turn_based.refused("clock") == "bad_request"
    assert "clock" not in turn_based.view


def test_sync_goes_to_one_connection_and_does_not_advance_seq(rig):
    player, spectator = rig.player("abacus"), rig.connect()
    spectator.ok("watch", run=player.run)
    player.act("add", amount=1)
    spectator.arrived()
    player.ok("sync")
    assert (player.snapshot["seq"], player.snapshot["acts"]) == (1, 1)
    assert spectator.arrived() == []


def test_past_its_worlds_a_server_is_full(rig):
    rig.restart(worlds=1)
    first, second = rig.player("tally"), rig.player()
    assert second.refused("new", game="tally") == "full"
    first.ok("leave")
    second.ok("new", game="tally")
    assert first.refused("resume", run=first.run) == "full"


def test_a_busy_ticker_refuses_new_worlds_and_keeps_the_old(rig, monkeypatch):
    playing = rig.player("tally")
    monkeypatch.setattr(rig.services.ticker, "load", lambda: 0.9)
    assert rig.player().refused("new", game="tally") == "full"
    rig.again(playing).ok("resume", run=playing.run)
