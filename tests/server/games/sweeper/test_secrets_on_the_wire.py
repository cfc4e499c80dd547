"""As `test_secrets`, but of all the bytes that a whole server writes to its sockets."""

import pytest

from tests.server.games.sweeper.scenes import WAYS, Scene
from tests.support.games import restored
from tickhold_server.games.sweeper import Sweeper

# The script reveals the first five columns of the first two rows, and no more.
ONE = """
    @.E$M.......U
    ..T.......E..
    ......tt$$...
    EEE....g....P
"""
# As many monsters, but they and the stair are elsewhere, and there is less to find.
OTHER = """
    @.E$M..E.....
    ..T.....U...E
    .........E...
    p....E.......
"""
# Each number in the second row is 2 or more in both, and several differ.
ALIKE_IN_BLUR = ("@.E$M ..T EEEEE", "@.E$M ..T EE.EEE")
# The tile below the merchant, which the Bomb reveals, counts 1 or 0.
ALIKE_IN_HAZE = ("@.E$M ..T .....E", "@.E$M ..T .......E")


def moves(arrows):
    return [{"do": "move", "dir": WAYS[arrow]} for arrow in arrows]


SCRIPT = [
    *moves("^v>"),
    *({"do": "flag", "x": x, "y": y} for x, y in [(2, 1), (12, 0), (7, 0), (0, 0), (20, 0)]),
    *moves(">"),
    {"do": "flag", "x": 2, "y": 1},
    {"do": "buy", "item": "shop_heal"},
    # Into an ambush, a fight, the gold and the merchant.
    *moves("^>>>>>>"),
    *({"do": "buy", "item": f"shop_{kind}"} for kind in ("heal", "heal", "rope", "shield")),
    *({"do": name} for name in ("bomb", "bomb", "pact", "rope", "dig")),
]


def tapped(client):
    """The bytes that reach a client from now on."""
    heard = client.socket.delivered
    heard.clear()
    return heard


@pytest.fixture
def overheard(rig, monkeypatch):
    """Plays the script on a picture, and gives what the player and a spectator were sent."""
    rig.restart({"sweeper": Sweeper})

    def play(picture, doom):
        game = Scene(picture, doom=doom, treasures=["bomb", "blood_pact"], gold=99).game
        player, spectator = rig.player(), rig.connect()
        heard = tapped(player), tapped(spectator)
        with monkeypatch.context() as patch:
            patch.setattr(Sweeper, "start", lambda setup: restored(game))
            run = player.ok("new", game="sweeper")["run"]
        spectator.ok("watch", run=run)
        answers = set()
        for action in SCRIPT:
            answers.add(player.ask("act", action=action).get("code"))
            player.ok("actions")
        player.ok("sync")
        player.ok("leave")
        player.ok("resume", run=run)
        assert answers == {None, "illegal_action", "bad_request"}
        assert (player.view["status"], player.view["entities"]["player"]["x"]) == ("playing", 3)
        assert set(spectator.kinds_arrived()) == {"patch", "detached"}

        # These two names are drawn at random, apart from the world.
        for name in (run, player.name):
            heard = [each.replace(name.encode(), b"-" * len(name)) for each in heard]
        return heard

    return play


@pytest.mark.parametrize("doom", [[], ["blur"], ["haze"], ["sealed"]], ids=str)
def test_what_lies_under_the_dark_changes_no_byte(overheard, doom):
    assert overheard(ONE, doom) == overheard(OTHER, doom)


@pytest.mark.parametrize(("event", "pictures"), [("blur", ALIKE_IN_BLUR), ("haze", ALIKE_IN_HAZE)])
def test_the_true_number_changes_no_byte(overheard, event, pictures):
    one, other = pictures
    assert overheard(one, [event]) == overheard(other, [event])
    assert overheard(one, []) != overheard(other, [])
