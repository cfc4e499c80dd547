"""The games on offer and an account's runs: listing, starting, resuming and deleting."""

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Delete, Games, New, Resume, Runs
from tickhold_server.games import Mode
from tickhold_server.net.session import Session, Stored
from tickhold_server.store import accounts, runs
from tickhold_server.store.runs import Page, Run
from tickhold_server.worlds.calendar import rfc3339
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.plan import plan_run
from tickhold_server.worlds.world import World

MAX_ROWS = 200


async def games(session: Session, request: Games) -> Message:
    services = session.services
    today, wins = services.calendar.today(), await _wins(session)
    attempted: set[str] = set()
    if session.account:
        attempted = await services.store.read(accounts.dailies_attempted, session.account.id, today)
    entries = services.catalogue.entries.values()
    return {"games": [_game_row(entry, wins, today, entry.id in attempted) for entry in entries]}


async def _wins(session: Session) -> set[tuple[str, str]]:
    if session.account is None:
        return set()
    await session.settled()
    return await session.services.store.read(accounts.wins, session.account.id)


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


async def new(session: Session, request: New) -> Message:
    account = None if request.practice else session.logged_in()
    plan = plan_run(request, session.services)
    await session.settled()
    if plan.mode.needs_win and (lock := _lock(plan.entry, plan.mode, await _wins(session))):
        raise RequestError(ErrorCode.LOCKED, lock["unlock"])
    world, warnings = await session.server.host.create(
        plan, account, private=request.private, paused=request.paused
    )
    world.seat(session, world.run.attachment)
    return {"run": world.run.id, "warnings": warnings}


async def own_runs(session: Session, request: Runs) -> Message:
    account = session.logged_in()
    await session.settled()
    page = await session.services.store.read(
        runs.of_account, account.id, request.before, min(request.limit, MAX_ROWS)
    )
    today = session.services.calendar.today()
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


async def resume(session: Session, request: Resume) -> Stored:
    account = session.logged_in()
    warnings = await session.server.host.resume(request.run, account, session, request.attachment)
    # The checkpoint puts a crash's journal behind the run, and covers a world that was taken over.
    world = session.stage
    stored = world.stored(checkpoint=True) if isinstance(world, World) else None
    return Stored(stored, {"warnings": warnings})


async def delete(session: Session, request: Delete) -> Message:
    account = session.logged_in()
    await session.settled()
    await session.server.host.delete(request.run, account)
    session.server.gallery.deleted(request.run)
    return {}
