"""The end screen's keys: another try, the next map, or the replay."""

from tickhold_client.terminal.parts import Key
from tickhold_client.terminal.run import again
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_protocol import Message


def keys(run: ActiveRun) -> list[Key]:
    def key(name: str, label: str, request: Message | None) -> Key:
        """With no `request`, it asks for the seed of another try."""

        async def go() -> None:
            # A key that was held as the run ended must not close the end screen.
            if run.press.early:
                return
            if request:
                run.finish(request)
            elif choice := await run.choose(label.capitalize(), again.seed_choices(run)):
                run.finish(choice.value)

        return Key(name, label, go)

    snapshot, found = run.snapshot, []
    replay = key("v", "view replay", {"t": "replay", "run": snapshot["run"]})
    if run.in_company:
        return [replay]
    maps = {entry["id"]: entry["name"] for entry in run.game.get("maps", ())}
    if run.scene.won and (following := _after(list(maps), snapshot.get("map"))):
        same = {"game": snapshot["game"], "mode": snapshot["mode"], "private": run.private}
        request = {"t": "new", **same, "map": following}
        found.append(key("n", f"next map: {maps[following]}", request))
    if not again.why_not(run):
        found.append(
            key("r", "an ordinary run on this map", again.request(run))
            if snapshot.get("daily")
            else key("r", "play again" if run.scene.won else "retry", None)
        )
    return [*found, replay]


def _after(maps: list[str], current: str | None) -> str | None:
    return maps[maps.index(current) + 1] if current in maps[:-1] else None
