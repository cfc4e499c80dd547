"""Writes protocol/schemas and protocol/vectors again: python -m tests.protocol.generate"""

import json
import tempfile
from pathlib import Path

from tests.protocol import vector_tables
from tests.protocol.recording import Recorder
from tests.support.schemas import bundled_games, schemas
from tests.support.server import ServerProcess
from tickhold_protocol import encode, frame
from tickhold_server.games import Dice

FOLDER = Path(__file__).parents[2] / "protocol"
TURNS = 6


def _lines(items, indent=""):
    """A JSON array with an item a line, which reads and diffs well."""
    rows = ",\n".join(f"{indent}  {json.dumps(item, ensure_ascii=False)}" for item in items)
    return f"[\n{rows}\n{indent}]"


def files_without_a_server():
    files = {f"schemas/{name}.json": json.dumps(each, indent=2) for name, each in schemas().items()}
    for table in (vector_tables.frames, vector_tables.merge_patches, vector_tables.values):
        files[f"vectors/{table.__name__}.json"] = _lines(table())
    return files


def conversation_file(server, game):
    with Recorder(server) as client:
        run = client.ok("new", game=game, seed="vector", practice=True, paused=True)["run"]
        client.play(TURNS, Dice.seeded(game))
        client.refused("act", action={"do": "dance"})
        text = json.dumps(client.conversation)
        client.ok("sync")
    fixed = {run: "0123456789abcdef", client.hello["instance"]: "example"}
    for chance, constant in (fixed | {server.http_url: "http://127.0.0.1:8426"}).items():
        text = text.replace(chance, constant)
    conversation = json.loads(text)
    stream = b"".join(frame(encode(each)) for sender, each in conversation if sender == "server")
    messages = [{"from": sender, "message": message} for sender, message in conversation]
    return (
        f'{{\n  "messages": {_lines(messages, "  ")},\n'
        f'  "view": {json.dumps(client.view, ensure_ascii=False)},\n'
        f'  "server_hex": "{stream.hex()}"\n}}'
    )


def main():
    files = files_without_a_server()
    with tempfile.TemporaryDirectory() as data, ServerProcess(data) as server:
        for game in bundled_games():
            files[f"vectors/conversations/{game}.json"] = conversation_file(server, game)
    for name, text in files.items():
        (FOLDER / name).parent.mkdir(exist_ok=True)
        (FOLDER / name).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
