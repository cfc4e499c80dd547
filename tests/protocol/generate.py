"""Writes the schemas, the vectors and TypeScript's types: python -m tests.protocol.generate"""

import json
import re
import tempfile
from pathlib import Path

from tests.protocol import typescript, vector_tables
from tests.protocol.extension_vectors import EXTENSIONS
from tests.protocol.recording import Recorder
from tests.support.schemas import bundled_games, schemas
from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_protocol import encode, frame
from tickhold_server.games import Dice

FOLDER = Path(__file__).parents[2] / "protocol"
TYPESCRIPT = "../client/tickhold_client/web/protocol/messages.d.ts"
TURNS = 6


def _lines(items, indent=""):
    """A JSON array with an item a line, which reads and diffs well."""
    rows = ",\n".join(f"{indent}  {json.dumps(item, ensure_ascii=False)}" for item in items)
    return f"[\n{rows}\n{indent}]"


def files_without_a_server():
    files = {f"schemas/{name}.json": json.dumps(each, indent=2) for name, each in schemas().items()}
    for table in (vector_tables.frames, vector_tables.merge_patches, vector_tables.values):
        files[f"vectors/{table.__name__}.json"] = _lines(table())
    return files | {TYPESCRIPT: typescript.declarations(schemas())}


def _with_fixed_ids(conversation, server):
    """The same, with something constant for all that is random or tells the time."""
    text = json.dumps(conversation).replace(server.http_url, "http://127.0.0.1:8426")
    for number, run in enumerate(dict.fromkeys(re.findall(r'"run": "(\w{16})"', text))):
        text = text.replace(run, f"0123456789abcde{15 - number:x}")
    for number, code in enumerate(dict.fromkeys(re.findall(r'"room": ("\w{6}")', text))):
        text = text.replace(code, f'"ACEFH{3 + number}"')
    text = re.sub(r'"starts_in": [\d.]+', '"starts_in": 3.0', text)
    text = re.sub(r'("(?:instance|token)": )"[^"]*"', r'\1"example"', text)
    text = re.sub(r'("(?:next|before)": "\d+)\.\d+', r"\1.0", text)
    return json.loads(re.sub(r'("(?:ended_)?at": )"[^"]*"', r'\1"2030-01-01T12:00:00.000Z"', text))


def extension_file(server, talk):
    with Recorder(server) as client, Wire(server) as other:
        talk(client, other)
    conversation = _with_fixed_ids(client.conversation, server)
    return _lines({"from": sender, "message": message} for sender, message in conversation)


def conversation_file(server, game):
    with Recorder(server) as client:
        client.ok("new", game=game, seed="vector", practice=True, paused=True)
        client.play(TURNS, Dice.seeded(game))
        client.refused("act", action={"do": "dance"})
        conversation = _with_fixed_ids(client.conversation, server)
        client.ok("sync")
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
        for talk in EXTENSIONS:
            files[f"vectors/extensions/{talk.__name__}.json"] = extension_file(server, talk)
    for name, text in files.items():
        (FOLDER / name).parent.mkdir(exist_ok=True)
        (FOLDER / name).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
