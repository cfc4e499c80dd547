"""The bot wins Sweeper over a socket, and doom opens for its account alone, for good."""

from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_client.bots.sweeper import Bot

WINNING_SEED = "seed 0"


def doom_is_open(wire):
    [sweeper] = [game for game in wire.ok("games")["games"] if game["id"] == "sweeper"]
    [doom] = [mode for mode in sweeper["modes"] if mode["id"] == "doom"]
    reply = wire.ask("new", game="sweeper", mode="doom")
    if doom.get("locked"):
        assert (reply["code"], "Normal" in doom["unlock"]) == ("locked", True)
    return reply["t"] == "ok"


def play_to_the_end(wire):
    """The bot waits for each patch, but not for the disk: replies are counted afterwards."""
    bot, unanswered = Bot(wire.snapshot["legend"]), 0
    while wire.view["status"] == "playing":
        wire.send("act", action=bot.choose(wire.view))
        unanswered += 1
        while (message := wire.until("patch", "ok", "error"))["t"] != "patch":
            assert message["t"] == "ok", message
            unanswered -= 1
    assert {wire.reply()["t"] for _ in range(unanswered)} == {"ok"}


def test_a_win_opens_doom_for_that_account_through_a_delete_and_a_restart(tmp_path):
    with ServerProcess(tmp_path) as server:
        with Wire(server) as winner, Wire(server) as other, Wire(server) as guest:
            winner.register()
            other.register().ok("new", game="sweeper")
            other.ok("abandon")
            assert not doom_is_open(winner)

            run = winner.ok("new", game="sweeper", seed=WINNING_SEED)["run"]
            play_to_the_end(winner)
            view = winner.view
            assert (view["status"], view["stats"]["floor"]) == ("won", 8)
            assert sum(line["points"] for line in view["breakdown"]) == view["result"]["score"]

            assert doom_is_open(winner)
            assert not doom_is_open(other)
            assert guest.refused("new", game="sweeper", mode="doom", practice=True) == "locked"
            winner.ok("delete", run=run)
            assert doom_is_open(winner)

        server.kill()
        server.start()
        with Wire(server) as wire:
            assert doom_is_open(wire.login(winner.token))
            assert not doom_is_open(wire.login(other.token))
