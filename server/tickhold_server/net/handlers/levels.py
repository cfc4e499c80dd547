"""The levels of a map file, of a listed map, or of a run's map."""

from collections.abc import Sequence
from functools import partial

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Levels, New
from tickhold_server.games import BadMap, Level
from tickhold_server.net.handlers.games import maps_won, progress_fields
from tickhold_server.net.handlers.runs import without_again
from tickhold_server.net.session import Session
from tickhold_server.worlds.catalogue import Entry
from tickhold_server.worlds.levels import level_id, read_levels
from tickhold_server.worlds.plan import failing_to_start, map_limits


async def levels(session: Session, request: Levels) -> Message:
    if request.run is None:
        return {"levels": await _rows(session, request)}
    like_it, _ = await without_again(session, New(id=request.id, again=request.run))
    rows = await _rows(session, like_it)
    if not rows:
        return {"levels": rows}
    return {"levels": rows, "level": (like_it.options or {}).get("level", 1)}


async def _rows(session: Session, source: Levels | New) -> list[Message]:
    assert source.game is not None
    entry = session.services.catalogue.entry(source.game)
    if source.map_text is not None:
        return list(map(_row, await _read(session, entry, source.map_text)))
    map_id, modes = entry.map(source.map).id, list(entry.modes.values())
    listed, won = entry.levels.get(map_id, ()), await maps_won(session)
    return [
        _row(level) | progress_fields(modes, won.get((entry.id, level_id(map_id, number)), {}))
        for number, level in enumerate(listed, 1)
    ]


async def _read(session: Session, entry: Entry, text: str) -> Sequence[Level]:
    services = session.services
    read = partial(read_levels, entry.game, text, map_limits(services.limits))
    try:
        with failing_to_start(entry):
            return await services.builder_for(text).run(read)
    except BadMap as error:
        raise RequestError(ErrorCode.BAD_MAP, str(error)) from error


def _row(level: Level) -> Message:
    fields = {"name": level.name, "author": level.author, "fault": level.fault}
    return {key: text for key, text in fields.items() if text}
