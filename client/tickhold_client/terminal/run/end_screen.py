"""The end screen's keys: another try, the next map, or the replay."""

from tickhold_client.terminal.parts import Key
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_protocol import Message


def keys(run: ActiveRun) -> list[Key]:
    def key(name: str, label: str, request: Message) -> Key:
        async def go() -> None:
            # A key that was held as the run ended must not close the end screen.
            if not run.press.early:
                run.finish(request)

        return Key(name, label, go)

    snapshot, found = run.snapshot, []
    maps = {entry["id"]: entry["name"] for entry in run.game.get("maps", ())}
    same = {"t": "new", "game": snapshot["game"], "mode": snapshot["mode"]}
    same["private"] = run.private
    if run.scene.won and (following := _after(list(maps), snapshot.get("map"))):
        found.append(key("n", f"next map: {maps[following]}", {**same, "map": following}))
    if run.game and not snapshot.get("daily"):
        note, request = _again(run, {**same, "map": snapshot["map"]}, list(maps))
        found.append(key("r", ("play again" if run.scene.won else "retry") + note, request))
    return [*found, key("v", "view replay", {"t": "replay", "run": snapshot["run"]})]


def _again(run: ActiveRun, same: Message, maps: list[str]) -> tuple[str, Message]:
    """What to add to the key's label, and how to begin as this run began."""
    ranked = run.snapshot.get("ranked")
    if run.request:
        return "" if ranked else " (unranked)", {**run.request, "private": run.private}
    if ranked and same["map"] in maps and not run.game.get("ranked_options"):
        return "", same
    # A snapshot does not tell which seed, options or map file were chosen, so the user must.
    return "…", {**same, "t": "form"}


def _after(maps: list[str], current: str | None) -> str | None:
    return maps[maps.index(current) + 1] if current in maps[:-1] else None
