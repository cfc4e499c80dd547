import time

from tests.faults.playing import LONG_LOOP, begin, see_ticks
from tests.faults.rigged import RiggedServer
from tests.faults.transports import Tcp

HOUR = 3600
TICKS_A_SECOND = 4 * 4


def test_the_wall_clock_jumping_changes_no_tick_rate(tmp_path, closing):
    server = RiggedServer(tmp_path)
    # The clock must be replaced before anything is imported.
    server.may_fork = False
    closing(server)
    began = time.monotonic()
    player = begin(closing(Tcp(server)).register(), **LONG_LOOP, paused=True)
    player.ok("clock", paused=False, speed=4)
    saved_at = []
    for seconds in (HOUR, -2 * HOUR, 24 * HOUR):
        server.jump(seconds)
        player.ok("save")
        saved_at.append(player.ok("runs")["runs"][0]["saved_at"])
        # Timers that followed the wall would stand still for hours, or end the connection as idle.
        see_ticks(player, 8)
    # Or they would make up for lost time. A busy machine can only lower the count.
    assert player.view["tick"] <= (time.monotonic() - began) * TICKS_A_SECOND + 1
    assert saved_at[1] < saved_at[0] < saved_at[2]
