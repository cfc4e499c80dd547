"""The games on offer and an account's runs: listing, starting, resuming and deleting."""

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Delete, Games, New, Resume, Runs
from tickhold_server.games import Mode
from tickhold_server.net.caller import Caller, Stored
from tickhold_server.store import accounts, runs
from tickhold_server.store.runs import Page, Run
from tickhold_server.worlds.calendar import rfc3339
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.plan import plan_run
from tickhold_server.worlds.world import World

MAX_ROWS = 200


async def games(caller: Caller, request: Games) -> Message:
    services = caller.services
    today, wins = services.calendar.today(), await _wins(caller)
    attempted: set[str] = set()
    if caller.account:
        attempted = await services.store.read(accounts.dailies_attempted, caller.account.id, today)
    entries = services.catalogue.entries.values()
    return {"games": [_game_row(entry, wins, today, entry.id in attempted) for entry in entries]}


async def _wins(caller: Caller) -> set[tuple[str, str]]:
    if caller.account is None:
        return set()
    await caller.settled()
    return await caller.services.store.read(accounts.wins, caller.account.id)


def _game_row(entry: Entry, wins: set[tuple[str, str]], today: str, attempted: bool) -> Message:
    description = entry.description
    row = {
        "id": entry.id,
        "name": description.name,
        "about": description.about,
        "realtime": description.ticks_per_second is not None,
        "modes": [
            {"id": mode.id, "name": mode.name, "about": mode.about} | _lock(entry, mode, wins)
            for mode in entry.modes.values()
        ],
        "maps": [{"id": m.id, "name": m.name, "about": m.about} for m in entry.maps.values()],
        "options": entry.options_schema,
        "ranked_options": description.ranked_options,
        "map_files": bool(description.map_words),
        "daily": {
            "date": today,
            "mode": entry.mode(None).id,
            "map": entry.map(description.daily_map).id,
            "attempted": attempted,
        },
    }
    if description.ticks_per_second:
        row["ticks_per_second"] = description.ticks_per_second
    return row


def _lock(entry: Entry, mode: Mode, wins: set[tuple[str, str]]) -> Message:
    if mode.needs_win is None or (entry.id, mode.needs_win) in wins:
        return {}
    unlock = f"Win a run in {entry.mode(mode.needs_win).name} mode to unlock {mode.name}."
    return {"locked": True, "needs_win": mode.needs_win, "unlock": unlock}


async def new(caller: Caller, request: New) -> Message:
    account = None if request.practice else caller.logged_in()
    plan = plan_run(request, caller.services)
    await caller.settled()
    if plan.mode.needs_win and (lock := _lock(plan.entry, plan.mode, await _wins(caller))):
        raise RequestError(ErrorCode.LOCKED, lock["unlock"])
    world, warnings = await caller.hub.host.create(
        plan, account, private=request.private, paused=request.paused
    )
    world.seat(caller, world.run.attachment)
    return {"run": world.run.id, "warnings": warnings}


async def own_runs(caller: Caller, request: Runs) -> Message:
    account = caller.logged_in()
    await caller.settled()
    page = await caller.services.store.read(
        runs.of_account, account.id, request.before, min(request.limit, MAX_ROWS)
    )
    today = caller.services.calendar.today()
    return page_reply(page, [_own_row(run, today) for run in page.runs])


def page_reply(page: Page, rows: list[Message]) -> Message:
    return {"runs": rows, "next": page.next} if page.next else {"runs": rows}


def run_row(run: Run) -> Message:
    return {
        "run": run.id,
        "game": run.game,
        "mode": run.mode,
        "map": run.map,
        "map_name": run.map_name,
        "tick": run.tick,
        "summary": run.summary,
    }


def _own_row(run: Run, today: str) -> Message:
    row = run_row(run) | {
        "status": run.status,
        "saved_at": rfc3339(run.saved_at),
        "private": bool(run.private),
        "ranked": run.is_ranked(today),
    }
    optional = {"score": run.score, "daily": run.daily}
    return row | {key: value for key, value in optional.items() if value is not None}


async def resume(caller: Caller, request: Resume) -> Stored:
    account = caller.logged_in()
    warnings = await caller.hub.host.resume(request.run, account, caller, request.attachment)
    # The checkpoint puts a crash's journal behind the run, and covers a world that was taken over.
    world = caller.stage
    stored = world.stored(checkpoint=True) if isinstance(world, World) else None
    return Stored(stored, {"warnings": warnings})


async def delete(caller: Caller, request: Delete) -> Message:
    account = caller.logged_in()
    await caller.settled()
    await caller.hub.host.delete(request.run, account)
    caller.hub.gallery.deleted(request.run)
    return {}
