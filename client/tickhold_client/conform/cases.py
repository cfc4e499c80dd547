"""The first level. Each case is the server's part of one conversation."""

from tickhold_client.conform.script import FIRST_VIEW
from tickhold_client.conform.scripted_server import Case, ScriptedServer
from tickhold_protocol.values import MAX_INTEGER

CASES: dict[str, Case] = {}


def case(play: Case) -> Case:
    CASES[play.__name__] = play
    return play


def _tick(server: ScriptedServer, times: int = 1) -> None:
    for _ in range(times):
        server.patch({"tick": server.view["tick"] + 1})


@case
async def handshake(server: ScriptedServer) -> None:
    await server.start()
    _tick(server)


@case
async def pushes_first(server: ScriptedServer) -> None:
    new = await server.open()
    server.snapshot(FIRST_VIEW, seq=0)
    _tick(server, 2)
    server.send({"t": "audience", "count": 1})
    server.reply(new, run="r1", warnings=[])
    _tick(server)


@case
async def split_frames(server: ScriptedServer) -> None:
    await server.start()
    await server.trickle(2, 300)
    server.patch({"tick": 1, "motto": "żółw 🐢"})
    await server.trickle(1)
    _tick(server, 2)
    await server.stall(held=5)
    _tick(server, 40)
    await server.trickle(37, 41, 43)


@case
async def joined_frames(server: ScriptedServer) -> None:
    await server.start()
    _tick(server, 200)


@case
async def nested_merge(server: ScriptedServer) -> None:
    await server.start()
    server.patch({"entities": {"player": {"x": 1}}})
    server.patch({"entities": {"e2": {"kind": "rat", "x": -1, "y": 0}, "e1": {"hp": 2}}})
    # It changes nothing, but it counts.
    server.patch({})
    server.patch({"map": {"top": -2, "height": 3, "rows": {"-2": "...."}}})


@case
async def deletions(server: ScriptedServer) -> None:
    await server.start()
    server.patch({"entities": {"e1": {"asleep": None}}})
    server.patch({"tick": 1, "entities": {"e1": None, "never_there": None}})
    server.patch({"entities": {"e1": {"kind": "rat", "x": 1, "y": 0, "asleep": None}}})
    server.patch({"stats": {"hp": None}})


@case
async def replacements(server: ScriptedServer) -> None:
    await server.start({**FIRST_VIEW, "route": [[0, 0], [1, 0], [2, 0]], "note": "text"})
    server.patch({"route": [[5, 5]]})
    server.patch({"route": []})
    server.patch({"route": {"to": 1}, "note": {"now": "a map"}})
    server.patch({"route": "gone", "note": [{"in": "an array"}]})
    server.patch({"stats": {"hp": 0, "flag": False, "word": ""}, "fresh": {}, "entities": {}})
    server.patch({"stats": {"hp": False, "flag": 0}})


@case
async def awkward_values(server: ScriptedServer) -> None:
    await server.start()
    for number in (255, 2**16, 2**31 - 1, 2**31, 2**32, MAX_INTEGER, 0.1, 1e-7):
        server.patch({"stats": {"up": number, "down": -number}})
    for text in ("Zoë", "日本語", "🐢", 'a "quote", a \\ and a\nbreak', "x" * 70_000):
        server.patch({"stats": {"text": text}})
    # JavaScript objects inherit keys of these names.
    server.patch({"constructor": {"name": 1}, "stats": {"toString": "text", "length": 2}})


@case
async def unknown_fields(server: ScriptedServer) -> None:
    server.extra = {"from_the_future": {"nested": [1, "two", {"three": 3.5}]}}
    await server.start({**FIRST_VIEW, "weather": {"rain": True}})
    server.patch({"weather": {"wind": 3}, "entities": {"player": {"mood": "calm"}}})


@case
async def unknown_messages(server: ScriptedServer) -> None:
    await server.start()
    server.send({"t": "fireworks"})
    server.patch({"tick": 1}, events=[{"kind": "eclipse", "text": "It grows dark.", "depth": 2}])
    server.send({"t": "ghost", "seq": 2, "diff": {"tick": 99}, "view": {}})
    _tick(server)


@case
async def snapshot_mid_stream(server: ScriptedServer) -> None:
    await server.start()
    _tick(server)
    alone = {"player": FIRST_VIEW["entities"]["player"]}
    server.snapshot({**FIRST_VIEW, "tick": 50, "entities": alone}, seq=50)
    _tick(server)
    server.snapshot({**FIRST_VIEW, "tick": 40}, seq=40)
    _tick(server)


@case
async def seq_gap(server: ScriptedServer) -> None:
    await server.start()
    _tick(server)
    server.lose_patch({"tick": 2, "stats": {"hp": 4}})
    server.patch({"tick": 3}, expected=False)
    server.patch({"tick": 4}, expected=False)
    sync = await server.request("sync")
    server.snapshot(server.view, server.seq)
    server.reply(sync)
    _tick(server)


@case
async def large_snapshot(server: ScriptedServer) -> None:
    side = 128
    rows = {str(y): "." * side for y in range(side)}
    grid = {"left": 0, "top": 0, "width": side, "height": side, "rows": rows}
    rats = {
        f"e{n}": {"kind": "rat", "x": n % side, "y": n // side, "title": f"Rat {n} " * 24}
        for n in range(5_000)
    }
    await server.start({**FIRST_VIEW, "map": grid, "entities": FIRST_VIEW["entities"] | rats})
    _tick(server)


@case
async def keep_alive(server: ScriptedServer) -> None:
    await server.start(idle_seconds=1)
    server.reply(await server.request())
    _tick(server)


@case
async def bye(server: ScriptedServer) -> None:
    await server.start()
    _tick(server)
    server.bye("closing_time", "The arcade is closing for the night.")
