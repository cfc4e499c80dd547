"""An account's runs: starting, listing, resuming, deleting and hiding."""

from contextlib import suppress

from msgspec.structs import replace

from tickhold_protocol import Message, RequestError
from tickhold_protocol.requests import Delete, New, Privacy, Resume, Runs
from tickhold_server.net.handlers.games import check_unlocked
from tickhold_server.net.session import Session
from tickhold_server.store import map_files, runs
from tickhold_server.store.runs import Page, Run
from tickhold_server.worlds import again
from tickhold_server.worlds.calendar import rfc3339
from tickhold_server.worlds.plan import plan_run
from tickhold_server.worlds.recording import latest_events
from tickhold_server.worlds.world import World

MAX_ROWS = 200


async def new(session: Session, request: New) -> Message:
    account = None if request.practice else session.logged_in()
    request, unknowns = await _without_again(session, request)
    plan = plan_run(request, session.services)
    await check_unlocked(session, plan.entry, plan.mode)
    run, warnings = await session.server.host.create(
        plan, account, session, private=request.private, paused=request.paused
    )
    session.server.following.player_attached(run.account)
    return {"run": run.id, "warnings": [*unknowns, *warnings]}


async def _without_again(session: Session, request: New) -> tuple[New, list[str]]:
    if request.again is None:
        return request, []
    world = session.source
    if isinstance(world, World) and world.run.id == request.again and not world.run.account:
        run = replace(world.run, status=world.simulation.stream.view()["status"])
        map_file = world.unstored_map_file
    else:
        run = await session.server.spectating.find(request.again, session)
        map_file = await session.services.store.read(map_files.find, run.id)
    return again.spell_out(request, run, map_file, session.services.catalogue.entry(run.game))


async def own_runs(session: Session, request: Runs) -> Message:
    account = session.logged_in()
    page = await session.services.store.read(
        runs.of_account, account.id, request.before, min(request.limit, MAX_ROWS)
    )
    return page_reply(page, [_own_row(run, session.services.is_ranked(run)) for run in page.runs])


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


def _own_row(run: Run, ranked: bool) -> Message:
    row = run_row(run) | {
        "status": run.status,
        "saved_at": rfc3339(run.saved_at),
        "private": bool(run.private),
        "ranked": ranked,
    }
    optional = {"score": run.score, "daily": run.daily}
    return row | {key: value for key, value in optional.items() if value is not None}


async def resume(session: Session, request: Resume) -> Message:
    account = session.logged_in()
    warnings = await session.server.host.resume(request.run, account, session, request.attachment)
    session.server.following.player_attached(account.id)
    reply: Message = {"warnings": warnings}
    if request.log and isinstance(world := session.source, World):
        reply["log"] = []
        # The run is resumed by now, and is no worse for a recording that has gone.
        with suppress(RequestError):
            seq = world.simulation.stream.seq
            reply["log"] = await latest_events(session.services, world.run.id, seq)
    return reply


async def delete(session: Session, request: Delete) -> Message:
    await session.server.host.delete(request.run, session.logged_in())
    session.server.spectating.deleted(request.run)
    return {}


async def privacy(session: Session, request: Privacy) -> Message:
    await session.server.spectating.set_private(request.run, session.logged_in(), request.private)
    return {}
