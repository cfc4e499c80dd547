"""Where the end screen leads: another try, the next map, or the replay."""

from typing import TYPE_CHECKING

from tickhold_client.terminal.parts import Key
from tickhold_protocol import Message

if TYPE_CHECKING:
    from tickhold_client.terminal.run.table import RunTable


def keys(table: "RunTable") -> list[Key]:
    def key(name: str, label: str, request: Message) -> Key:
        async def go() -> None:
            # A key that was held as the run ended must not sweep the end screen away.
            if not table.press.early:
                table.finish(request)

        return Key(name, label, go)

    snapshot, found = table.snapshot, []
    maps = {entry["id"]: entry["name"] for entry in table.game.get("maps", ())}
    same = {"t": "new", "game": snapshot["game"], "mode": snapshot["mode"]}
    same["private"] = table.private
    if table.scene.won and (following := _after(list(maps), snapshot.get("map"))):
        found.append(key("n", f"next map: {maps[following]}", {**same, "map": following}))
    if table.game and not snapshot.get("daily"):
        note, request = _again(table, {**same, "map": snapshot["map"]}, list(maps))
        found.append(key("r", ("play again" if table.scene.won else "retry") + note, request))
    return [*found, key("v", "view replay", {"t": "replay", "run": snapshot["run"]})]


def _again(table: "RunTable", same: Message, maps: list[str]) -> tuple[str, Message]:
    """What to add to the key's label, and how to begin as this run began."""
    ranked = table.snapshot.get("ranked")
    if table.request:
        return "" if ranked else " (unranked)", {**table.request, "private": table.private}
    if ranked and same["map"] in maps and not table.game.get("ranked_options"):
        return "", same
    # A snapshot does not tell which seed, options or map file were chosen, so the user must.
    return "…", {**same, "t": "form"}


def _after(maps: list[str], current: str | None) -> str | None:
    return maps[maps.index(current) + 1] if current in maps[:-1] else None
