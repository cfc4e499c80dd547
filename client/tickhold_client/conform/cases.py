"""Each case is the server's part of one conversation."""

from collections.abc import Awaitable, Callable

from tickhold_client.conform.stage import FIRST_VIEW, Stage
from tickhold_protocol.values import MAX_INTEGER

Case = Callable[[Stage], Awaitable[None]]
CASES: dict[str, Case] = {}


def case(play: Case) -> Case:
    CASES[play.__name__] = play
    return play


def _tick(stage: Stage, times: int = 1) -> None:
    for _ in range(times):
        stage.patch({"tick": stage.view["tick"] + 1})


@case
async def handshake(stage: Stage) -> None:
    await stage.start()
    _tick(stage)


@case
async def pushes_first(stage: Stage) -> None:
    new = await stage.open()
    stage.snapshot(FIRST_VIEW, seq=0)
    _tick(stage, 2)
    stage.send({"t": "audience", "count": 1})
    stage.reply(new, run="r1", warnings=[])
    _tick(stage)


@case
async def split_frames(stage: Stage) -> None:
    await stage.start()
    await stage.trickle(2, 300)
    stage.patch({"tick": 1, "motto": "żółw 🐢"})
    await stage.trickle(1)
    _tick(stage, 2)
    await stage.stall(held=5)
    _tick(stage, 40)
    await stage.trickle(37, 41, 43)


@case
async def joined_frames(stage: Stage) -> None:
    await stage.start()
    _tick(stage, 200)


@case
async def nested_merge(stage: Stage) -> None:
    await stage.start()
    stage.patch({"entities": {"player": {"x": 1}}})
    stage.patch({"entities": {"e2": {"kind": "rat", "x": -1, "y": 0}, "e1": {"hp": 2}}})
    # It changes nothing, but it counts.
    stage.patch({})
    stage.patch({"map": {"top": -2, "height": 3, "rows": {"-2": "...."}}})


@case
async def deletions(stage: Stage) -> None:
    await stage.start()
    stage.patch({"entities": {"e1": {"asleep": None}}})
    stage.patch({"tick": 1, "entities": {"e1": None, "never_there": None}})
    stage.patch({"entities": {"e1": {"kind": "rat", "x": 1, "y": 0, "asleep": None}}})
    stage.patch({"stats": {"hp": None}})


@case
async def replacements(stage: Stage) -> None:
    await stage.start({**FIRST_VIEW, "route": [[0, 0], [1, 0], [2, 0]], "note": "text"})
    stage.patch({"route": [[5, 5]]})
    stage.patch({"route": []})
    stage.patch({"route": {"to": 1}, "note": {"now": "a map"}})
    stage.patch({"route": "gone", "note": [{"in": "an array"}]})
    stage.patch({"stats": {"hp": 0, "flag": False, "word": ""}, "fresh": {}, "entities": {}})
    stage.patch({"stats": {"hp": False, "flag": 0}})


@case
async def awkward_values(stage: Stage) -> None:
    await stage.start()
    for number in (255, 2**16, 2**31 - 1, 2**31, 2**32, MAX_INTEGER, 0.1, 1e-7):
        stage.patch({"stats": {"up": number, "down": -number}})
    for text in ("Zoë", "日本語", "🐢", 'a "quote", a \\ and a\nbreak', "x" * 70_000):
        stage.patch({"stats": {"text": text}})
    # JavaScript objects inherit keys of these names.
    stage.patch({"constructor": {"name": 1}, "stats": {"toString": "text", "length": 2}})


@case
async def unknown_fields(stage: Stage) -> None:
    stage.extra = {"from_the_future": {"nested": [1, "two", {"three": 3.5}]}}
    await stage.start({**FIRST_VIEW, "weather": {"rain": True}})
    stage.patch({"weather": {"wind": 3}, "entities": {"player": {"mood": "calm"}}})


@case
async def unknown_messages(stage: Stage) -> None:
    await stage.start()
    stage.send({"t": "fireworks"})
    stage.patch({"tick": 1}, events=[{"kind": "eclipse", "text": "It grows dark.", "depth": 2}])
    stage.send({"t": "ghost", "seq": 2, "diff": {"tick": 99}, "view": {}})
    _tick(stage)


@case
async def snapshot_mid_stream(stage: Stage) -> None:
    await stage.start()
    _tick(stage)
    alone = {"player": FIRST_VIEW["entities"]["player"]}
    stage.snapshot({**FIRST_VIEW, "tick": 50, "entities": alone}, seq=50)
    _tick(stage)
    stage.snapshot({**FIRST_VIEW, "tick": 40}, seq=40)
    _tick(stage)


@case
async def seq_gap(stage: Stage) -> None:
    await stage.start()
    _tick(stage)
    stage.lose_patch({"tick": 2, "stats": {"hp": 4}})
    stage.patch({"tick": 3}, expected=False)
    stage.patch({"tick": 4}, expected=False)
    sync = await stage.request("sync")
    stage.snapshot(stage.view, stage.seq)
    stage.reply(sync)
    _tick(stage)


@case
async def large_snapshot(stage: Stage) -> None:
    side = 128
    rows = {str(y): "." * side for y in range(side)}
    grid = {"left": 0, "top": 0, "width": side, "height": side, "rows": rows}
    rats = {
        f"e{n}": {"kind": "rat", "x": n % side, "y": n // side, "title": f"Rat {n} " * 24}
        for n in range(5_000)
    }
    await stage.start({**FIRST_VIEW, "map": grid, "entities": FIRST_VIEW["entities"] | rats})
    _tick(stage)


@case
async def keep_alive(stage: Stage) -> None:
    await stage.start(idle_seconds=1)
    stage.reply(await stage.request())
    _tick(stage)


@case
async def bye(stage: Stage) -> None:
    await stage.start()
    _tick(stage)
    stage.bye("closing_time", "The arcade is closing for the night.")
