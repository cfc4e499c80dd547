"""What WebSocket's permessage-deflate (RFC 7692) would save and cost on real patches.

Many connections take turns, each with its own compressor, as they would on a server.
"""

import time
import zlib

import msgspec

from tests.benchmarks import loop
from tests.benchmarks.swarm import Swarm
from tickhold_protocol import diff, encode
from tickhold_server.games.loop import Loop
from tickhold_server.games.loop.actions import Depart

CONNECTIONS, PATCHES = 500, 200
# The window's bits, zlib's memLevel, and whether the window is kept between messages.
SETTINGS = {
    "zlib's defaults": (15, 8, True),
    "a 2 KiB window": (11, 4, True),
    "each message alone": (11, 4, False),
}
# Each message ends with these, and the RFC leaves them out.
FLUSH_BYTES = 4


def patches_of(game):
    patches, view = [], game.view()
    while len(patches) < PATCHES:
        is_at_castle = isinstance(game, Loop) and game.waiting()
        events = game.act(Depart()) if is_at_castle else game.tick()
        before, view = view, game.view()
        patch = {"t": "patch", "seq": len(patches) + 1, "diff": diff(before, view)}
        patches.append(patch | {"events": events} if events else patch)
    return patches


def deflate(payloads, bits, level, keeps_window):
    """The mean bytes and microseconds of a message."""
    flush = zlib.Z_SYNC_FLUSH if keeps_window else zlib.Z_FULL_FLUSH
    compressors = [zlib.compressobj(wbits=-bits, memLevel=level) for _ in range(CONNECTIONS)]
    size, began = 0, time.process_time()
    for payload in payloads:
        for each in compressors:
            size += len(each.compress(payload) + each.flush(flush)) - FLUSH_BYTES
    count = len(payloads) * CONNECTIONS
    return size / count, (time.process_time() - began) * 1e6 / count


def main():
    print(f"{'':44}{'bytes':>8}{'µs':>8}{'KiB':>8}")
    for game in (Swarm.start(None), *loop.runs_at(6, 1)):
        patches = patches_of(game)
        for form, encoder in {"msgpack": encode, "JSON": msgspec.json.encode}.items():
            payloads, name = list(map(encoder, patches)), f"{type(game).__name__}, {form}"
            print(f"{name:44}{sum(map(len, payloads)) / PATCHES:8.0f}")
            for setting, (bits, level, keeps_window) in SETTINGS.items():
                size, cost = deflate(payloads, bits, level, keeps_window)
                # By the formula in zconf.h. Without a window to keep, all share one compressor.
                kib = (2 ** (bits + 2) + 2 ** (level + 9)) / 1024 * keeps_window
                print(f"  {setting:42}{size:8.0f}{cost:8.1f}{kib:8.0f}", flush=True)


if __name__ == "__main__":
    main()
