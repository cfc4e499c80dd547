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
    again = "play again" if table.scene.won else "retry"
    if table.request and not snapshot.get("daily"):
        again += "" if snapshot.get("ranked") else " (unranked)"
        found.append(key("r", again, {**table.request, "private": table.private}))
    elif snapshot.get("map") in maps and not snapshot.get("daily"):
        found.append(key("r", again, {**same, "map": snapshot["map"]}))
    return [*found, key("v", "view replay", {"t": "replay", "run": snapshot["run"]})]


def _after(maps: list[str], current: str | None) -> str | None:
    return maps[maps.index(current) + 1] if current in maps[:-1] else None
