"""What an operator sets and sees of rooms."""

from tests.support.cluster import fetch
from tests.support.rooms import gather, start
from tests.support.server import ServerProcess
from tests.support.waiting import eventually
from tests.support.wire import Wire


def test_chat_off_and_a_limit(tmp_path):
    env = {"TICKHOLD_CHAT": "false", "TICKHOLD_LIMITS_ROOMS": "1"}
    with ServerProcess(tmp_path, env=env) as server, Wire(server).register() as ada:
        gather([ada], "dungeon", "race")
        assert ada.refused("say", text="Hello.") == "illegal_action"
        assert ada.refused("host", game="dungeon", kind="race") == "full"


def test_rooms_are_counted_and_their_codes_and_chat_are_not_logged(server):
    with Wire(server).register() as ada, Wire(server).register() as bob:
        code = gather([ada, bob], "dungeon", "race")
        ada.ok("say", text="A private word")
        start([ada, bob])
    expected = {
        'tickhold_rooms{status="playing"} 1.0',
        'tickhold_matches_total{kind="race"} 1.0',
        "tickhold_chat_lines_total 1.0",
    }
    eventually(lambda: expected <= set(fetch(f"{server.http_url}/metrics")[1].splitlines()))
    log = server.log()
    assert "match_started" in log
    assert code not in log
    assert "private word" not in log
