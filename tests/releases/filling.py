"""Puts one of each stored thing into a store, and notes what a later release must find there."""

from contextlib import ExitStack

from tests.end_to_end.test_sweeper_unlock import WINNING_SEED, play_to_the_end
from tests.faults import maps
from tests.faults.playing import GAMES
from tests.operations.commands import output
from tests.protocol.recording import Recorder
from tests.support import rooms
from tickhold_client import credentials
from tickhold_server.games import Dice
from tickhold_server.worlds.catalogue import installed_games

NAME, PASSWORD = "keeper", "for the tests"
OWN_MAP = "#######\n#@  $.#\n#######\n"
# Its view is over 64 KiB, so SQLite compresses the tail that holds it.
LARGE_MAP = maps.dungeon(side=260)


def take_turns(client, game):
    for turn in range(4):
        client.take_turn(Dice.seeded(f"{game} {turn}"))
    assert client.view["status"] == "playing"


def begin(client, game, **choices):
    run = client.ok("new", game=game, paused=True, **choices)["run"]
    take_turns(client, game)
    return run


def _noted(client, run, state):
    return {"run": run, "state": state, "seq": client.mirror.seq, "view": client.view}


def _begin_a_match(seats, game, kind, **choices):
    """With a line of chat. Each has moves in the save and in the journal."""
    code = rooms.gather(seats, game, kind, **choices)
    seats[0].ok("say", text="good luck")
    rooms.start(seats)
    for seat in seats:
        seat.ok("leave")
    # One at a time, since `step` is refused while another seat is present.
    for seat in seats:
        seat.ok("resume", run=seat.run)
        take_turns(seat, game)
        seat.ok("leave")
    for seat in seats:
        seat.ok("resume", run=seat.run)
    for seat in seats:
        seat.ok("act", action=_first_action(seat))
    for seat in seats:
        seat.ok("sync")
    noted = [{"token": seat.token, "snapshot": seat.snapshot} for seat in seats]
    return {"room": code, "chat": ["good luck"], "members": noted}


def _first_action(client):
    offer = client.ok("actions")["actions"][0]
    return offer["action"] | dict(zip("xy", offer.get("targets", [()])[0], strict=False))


def _begin_an_own_map(client):
    """One action to undo is in the save, and one in the journal."""
    run = client.register("mapper").ok("new", game="dungeon", map_text=OWN_MAP)["run"]
    views = []
    for then in ("save", "ping"):
        views.append(client.view)
        client.act("move", dir="right")
        client.ok(then)
    return {"token": client.token, "run": run, "earlier_views": views}


def fill_store(server, backup_file):
    """For each game a finished run, a saved one, and one that a crash leaves with a journal.

    Also daily attempts and a large map. Other accounts have matches and a map of their own.
    """
    with ExitStack() as stack:

        def connect():
            return stack.enter_context(Recorder(server))

        def left_open(game, **choices):
            other = connect().login(client.token)
            return _noted(other, begin(other, game, **choices), "crashed")

        def abandoned(game, **choices):
            run = begin(client, game, **choices)
            client.ok("abandon")
            return _noted(client, run, "finished")

        def match(name, *game_and_kind, **choices):
            seats = [connect().register(f"{name}-{number}") for number in range(2)]
            return _begin_a_match(seats, *game_and_kind, **choices)

        client = connect().register(NAME, password=PASSWORD)
        won = client.ok("new", game="sweeper", seed=WINNING_SEED)["run"]
        play_to_the_end(client)
        runs = [_noted(client, won, "finished")]
        for game in GAMES:
            runs += [abandoned(game), _noted(client, begin(client, game), "saved")]
            client.ok("leave")
            runs.append(left_open(game))
        runs.append(left_open("dungeon", map_text=LARGE_MAP))
        runs += [abandoned("sweeper", daily=True), left_open("dungeon", daily=True)]
        date = client.snapshot["daily"]
        facts = {
            "account": {"name": NAME, "password": PASSWORD, "token": client.token},
            "runs": runs,
            "listed": client.ok("runs")["runs"],
            "scores": {game: client.ok("scores", game=game)["scores"] for game in GAMES},
            "daily": {
                "date": date,
                "finished": client.ok("scores", game="sweeper", daily=date)["scores"],
                "open": runs[-1]["run"],
            },
            "matches": {
                "party": match("party", "sweeper", "shared"),
                "council": match("council", "loop", "shared"),
                "race": match("race", "dungeon", "race", minutes=240),
            },
            "own_map": _begin_an_own_map(connect()),
            "rules": {id: game.description.rules_version for id, game in installed_games().items()},
        }
        output("backup", backup_file, "--data", server.data_dir)
        server.kill()
    key = credentials.server_key(server.address, client.hello)
    credentials.store(key, credentials.Account(NAME, client.token))
    return facts
