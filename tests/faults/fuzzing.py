"""What must hold of any input to our readers, and a coverage-guided search for where it does not.

python -m tests.faults.fuzzing frames|maps [libFuzzer's flags]     (needs atheris)
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path


def read_frames(data):
    """Bytes are requests, or are refused with the protocol's own errors."""
    from tickhold_protocol import FrameError, FrameReader, RequestError, decode, encode
    from tickhold_protocol.frames import decode_json
    from tickhold_protocol.requests import read_request, request_id
    from tickhold_protocol.values import normalise

    reader = FrameReader(4096)
    reader.feed(data)
    payloads = [data]
    with contextlib.suppress(FrameError):
        payloads += iter(reader.read, None)
    for payload in payloads:
        for read in (decode, decode_json):
            try:
                message = normalise(read(payload, 64))
                request_id(message)
                read_request(message)
            except (FrameError, RequestError) as refusal:
                encode(str(refusal))
            else:
                encode(message)


def read_map(game, text):
    """A map is refused with a message that can be sent, or can be shown, played and saved."""
    from tests.support.games import random_step, restored, start
    from tickhold_protocol import encode
    from tickhold_protocol.values import normalise
    from tickhold_server.games import BadMap, BadOptions, Dice
    from tickhold_server.games.mapfile import titled_map

    encode(titled_map("custom", text).name)
    try:
        run = start(game, map_text=text)
    except (BadMap, BadOptions) as refusal:
        assert 0 < len(encode(str(refusal))) < 1000  # noqa: PT017
        return
    encode(run.warnings)
    dice = Dice.seeded("fuzz")
    for _ in range(3):
        if run.result() is None:
            encode(random_step(run, dice))
    view = json.loads(json.dumps(run.view()))
    assert normalise(view) == view
    encode(run.view())
    assert restored(run).view() == run.view()


def games_with_maps():
    from tickhold_server.worlds.catalogue import installed_games

    return [game for game in installed_games().values() if game.description.map_words]


def _frame_seeds():
    from tests.faults.samples import REQUESTS
    from tickhold_protocol import encode

    requests = [{"id": 1, **request} for request in REQUESTS]
    return [*map(encode, requests), *(json.dumps(each).encode() for each in requests)]


def main():
    import atheris

    target, *flags = sys.argv[1:]
    with atheris.instrument_imports(include=["tickhold_protocol", "tickhold_server"]):
        games = games_with_maps()
        from tests.faults.samples import map_texts

    def read_maps(data):
        for game in games:
            read_map(game, data.decode(errors="replace"))

    seeds = _frame_seeds() if target == "frames" else [text.encode() for text in map_texts()]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            (Path(corpus) / str(number)).write_bytes(seed)
        bounds = ["-max_total_time=120", "-timeout=10", "-rss_limit_mb=1024"]
        atheris.Setup(
            [sys.argv[0], corpus, *bounds, *flags],
            {"frames": read_frames, "maps": read_maps}[target],
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
