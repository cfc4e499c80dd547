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
from tests.support.server import ServerProcess
from tickhold_client import credentials
from tickhold_server.games import Dice
from tickhold_server.store.sqlite import FILE_NAME

NAME, PASSWORD = "keeper", "for the tests"


def _begin(client, game, **choices):
    run = client.ok("new", game=game, paused=True, **choices)["run"]
    for turn in range(4):
        client.take_turn(Dice.seeded(f"{game} {turn}"))
    assert client.view["status"] == "playing"
    return run


def _noted(client, run, state):
    return {"run": run, "state": state, "seq": client.mirror.seq, "view": client.view}


def fill_store(server):
    """For each game a finished run, a saved one, and one that a crash leaves with a journal."""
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
        server.kill()
    key = credentials.server_key(server.address, client.hello)
    credentials.store(key, credentials.Account(NAME, client.token))
    account = {"name": NAME, "password": PASSWORD, "token": client.token}
    return {"account": account, "runs": runs, "listed": listed, "scores": scores}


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
