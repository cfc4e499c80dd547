"""Keeps what this release stores and says, for all later ones: python -m tests.releases.record"""

import gzip
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path

from tests.end_to_end.test_sweeper_unlock import WINNING_SEED, play_to_the_end
from tests.faults.playing import GAMES
from tests.protocol.recording import Recorder
from tests.support import rooms
from tests.support.server import ServerProcess
from tickhold_client import credentials
from tickhold_protocol.requests import REQUESTS
from tickhold_server.games import Dice
from tickhold_server.store.sqlite import FILE_NAME
from tickhold_server.worlds.catalogue import installed_games

NAME, PASSWORD = "keeper", "for the tests"
OWN_MAP = "#######\n#@  $.#\n#######\n"


def _begin(client, game, **choices):
    run = client.ok("new", game=game, paused=True, **choices)["run"]
    for turn in range(4):
        client.take_turn(Dice.seeded(f"{game} {turn}"))
    assert client.view["status"] == "playing"
    return run


def _noted(client, run, state):
    return {"run": run, "state": state, "seq": client.mirror.seq, "view": client.view}


def _begin_a_match(server, stack):
    """A party of two, with a line of chat, and a move each."""
    seats = [stack.enter_context(Recorder(server)).register(name) for name in ("ada", "bea")]
    code = rooms.gather(seats, "sweeper", "shared")
    seats[0].ok("say", text="good luck")
    rooms.start(seats)
    for seat in seats:
        rooms.room_when(seat, lambda room: "starts_in" not in room)
        seat.ok("act", action={"do": "flag", "x": 0, "y": seat.snapshot["seat"]})
    for seat in seats:
        seat.ok("sync")
    noted = [{"token": seat.token, "acts": 1, "view": seat.view} for seat in seats]
    return {"room": code, "run": seats[0].run, "chat": ["good luck"], "seats": noted}


def _begin_an_own_map(client):
    """One action to undo is in the save, and one in the journal."""
    run = client.register("mapper").ok("new", game="dungeon", map_text=OWN_MAP)["run"]
    views = []
    for then in ("save", "ping"):
        views.append(client.view)
        client.act("move", dir="right")
        client.ok(then)
    return {"token": client.token, "run": run, "earlier_views": views}


def fill_store(server):
    """For each game a finished run, a saved one, and one that a crash leaves with a journal.

    Other accounts have a match and a map of their own.
    """
    with ExitStack() as stack:
        client = stack.enter_context(Recorder(server)).register(NAME, password=PASSWORD)
        won = client.ok("new", game="sweeper", seed=WINNING_SEED)["run"]
        play_to_the_end(client)
        runs = [_noted(client, won, "finished")]
        for game in GAMES:
            run = _begin(client, game)
            client.ok("abandon")
            runs.append(_noted(client, run, "finished"))
            runs.append(_noted(client, _begin(client, game), "saved"))
            client.ok("leave")
            other = stack.enter_context(Recorder(server)).login(client.token)
            runs.append(_noted(other, _begin(other, game), "crashed"))
        scores = {game: client.ok("scores", game=game)["scores"] for game in GAMES}
        listed = client.ok("runs")["runs"]
        match = _begin_a_match(server, stack)
        own_map = _begin_an_own_map(stack.enter_context(Recorder(server)))
        server.kill()
    key = credentials.server_key(server.address, client.hello)
    credentials.store(key, credentials.Account(NAME, client.token))
    account = {"name": NAME, "password": PASSWORD, "token": client.token}
    facts = {"account": account, "runs": runs, "listed": listed, "scores": scores}
    rules = {game: kind.description.rules_version for game, kind in installed_games().items()}
    return facts | {"match": match, "own_map": own_map, "rules": rules}


def converse(server):
    """Every request, and a refusal of each game, as `(connection, sender, message)`."""
    with Recorder(server) as player, Recorder(server) as onlooker:
        player.ok("ping")
        player.register("talker")
        player.ok("password", password=PASSWORD)
        player.ok("login", name="talker", password=PASSWORD)
        player.login(player.token)
        player.ok("games")
        lines = []

        def note():
            for number, client in enumerate((player, onlooker)):
                lines.extend([number, *line] for line in client.conversation)
                client.conversation.clear()

        for game in GAMES:
            run = _begin(player, game, seed="release")
            player.refused("act", action={"do": "dance"})
            player.refused("act", action=player.ok("actions")["actions"][0]["action"], n=1)
            player.ask("clock", speed=2)
            for request in ("sync", "save", "leave", "runs"):
                player.ok(request)
            player.ok("resume", run=run)
            onlooker.ok("live")
            onlooker.ok("watch", run=run)
            note()
            player.ok("abandon")
            onlooker.ok("replay", run=run)
            onlooker.ok("step", ticks=5)
            onlooker.ok("scores", game=game)
            note()
            player.ok("privacy", run=run, private=True)
            player.ok("delete", run=run)
            onlooker.refused("replay", run=run)
            note()

        run = player.ok("new", game="dungeon", map_text=OWN_MAP, seed="release")["run"]
        player.act("move", dir="right")
        player.ok("undo", n=2, run=run)
        player.ok("levels", game="dungeon", map_text=OWN_MAP)
        player.ok("new", again=run)
        player.ok("leave")
        player.ok("rename", name="speaker")
        code = player.ok("host", game="sweeper", kind="race", public=True)["room"]
        player.ok("say", text="hello")
        note()
        onlooker.register("listener")
        onlooker.ok("rooms")
        onlooker.ok("join", room=code)
        onlooker.ok("ready", ready=True)
        note()
        player.ok("kick", player="listener")
        player.ok("part")
        player.ok("unregister", password=PASSWORD)
        onlooker.ok("logout")
        note()
    return lines


def main():
    folder = Path(__file__).parent / version("tickhold")
    if folder.exists():
        sys.exit(f"{folder.name} is recorded. A release's files never change: raise the version.")
    with tempfile.TemporaryDirectory() as data, ServerProcess(data) as server:
        os.environ["TICKHOLD_DATA"] = data
        facts = fill_store(server)
        tokens = Path(data, credentials.FILE_NAME).read_bytes()
        # Closing the file folds the crashed server's log into it.
        with closing(sqlite3.connect(Path(data, FILE_NAME))) as store:
            store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        store_bytes = Path(data, FILE_NAME).read_bytes()
    with tempfile.TemporaryDirectory() as data, ServerProcess(data) as server:
        conversation = converse(server)
    unsaid = REQUESTS.keys() - {message["t"] for _, _, message in conversation}
    assert not unsaid, f"Add these requests to `converse`: {unsaid}"
    folder.mkdir()
    for name, content in {
        "store.db": store_bytes,
        "credentials": tokens,
        "store.json": json.dumps(facts).encode(),
        "conversation.json": json.dumps(conversation).encode(),
    }.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main()
