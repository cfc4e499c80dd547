"""Rooms: hosting, joining, listing, and what their members ask."""

from functools import partial

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Host, Join, Kick, Part, Ready, Rooms, Say
from tickhold_server.net.addresses import address_key
from tickhold_server.net.handlers.games import check_unlocked
from tickhold_server.net.handlers.runs import MAX_ROWS
from tickhold_server.net.session import Session
from tickhold_server.rooms.lobby import Finder, not_in_a_room
from tickhold_server.rooms.messages import describe_line, describe_room
from tickhold_server.rooms.starting import plan_room, try_choices
from tickhold_server.store import Transaction, chat, matches, membership, ownership, rooms
from tickhold_server.store.membership import Joiner
from tickhold_server.store.rooms import Room

CHAT_LINES_SHOWN = 50
# Strangers must not be able to hold each other up.
QUICK_MATCH_TURN_SECONDS = 60.0


async def host(session: Session, request: Host) -> Message:
    account = session.logged_in()
    open_room, warnings = await _new_room(session, request)
    code, _ = await session.server.lobby.enter(session, account.id, open_room)
    return {"room": code, "warnings": warnings}


async def _new_room(session: Session, request: Host) -> tuple[Finder, list[str]]:
    plan = plan_room(request, session.services)
    await check_unlocked(session, plan.entry, plan.mode)
    choices, warnings = await try_choices(request, plan, session.services)

    def open_room(tx: Transaction, joiner: Joiner, now: int) -> str:
        most = session.services.limits.rooms
        return membership.open_room(tx, joiner, choices, plan.map_file, most, now)

    return open_room, warnings


async def join(session: Session, request: Join) -> Message:
    account, server = session.logged_in(), session.server
    if request.room is None:
        code, lines = await server.lobby.enter(session, account.id, await _quick(session, request))
    else:
        code = request.room.strip().upper()[:20]
        await _check_code(session, code)
        _, lines = await server.lobby.enter(session, account.id, lambda *_: code)
    shown = lines[-CHAT_LINES_SHOWN:] if server.settings.chat else []
    return {"room": code, "chat": [describe_line(code, line) for line in shown]}


async def _check_code(session: Session, code: str) -> None:
    """The limit is applied after the lookup, so that a burst of guesses cannot outrun it."""
    account, store = session.logged_in().id, session.services.store
    limit, key = session.server.wrong_codes, address_key(session.peer)
    if not await store.read(rooms.is_known_to, code, account):
        limit.spend(key)
        raise rooms.no_such_room()
    # A member who reconnects must not be kept out by a neighbour's guesses.
    if (refusal := limit.refusal(key)) and code not in await store.read(rooms.codes_of, account):
        raise refusal


async def _quick(session: Session, request: Join) -> Finder:
    game, kind = request.game, request.kind
    assert game is not None
    assert kind is not None
    usual = Host(id=0, game=game, kind=kind, public=True, turn_seconds=QUICK_MATCH_TURN_SECONDS)
    open_room, _ = await _new_room(session, usual)

    def find(tx: Transaction, joiner: Joiner, now: int) -> str:
        for code in membership.quick_matches(tx, joiner.account, game, kind):
            room = matches.settle(tx, code, now)
            if room and membership.has_place(room, joiner.account):
                return code
        return open_room(tx, joiner, now)

    return find


async def list_rooms(session: Session, request: Rooms) -> Message:
    services = session.services
    account = session.logged_in().id if request.mine else None
    if request.game is not None:
        services.catalogue.entry(request.game)
    page, following = await services.store.read(
        rooms.listed, account, request.game, request.before, min(request.limit, MAX_ROWS)
    )
    rows = [describe_room(room, services.calendar.now()) for room in page]
    return {"rooms": rows, "next": following} if following else {"rooms": rows}


def _member(session: Session) -> str:
    """The account of a connection that hears a room."""
    if session.room is None:
        raise not_in_a_room()
    return session.logged_in().id


async def ready(session: Session, request: Ready) -> Message:
    account = _member(session)

    def change(tx: Transaction, room: Room) -> None:
        membership.set_ready(tx, room, account, request.ready)
        if request.ready:
            ownership.check_quota(tx, account, session.services.quota)

    await session.server.lobby.change(session, account, change)
    return {}


async def say(session: Session, request: Say) -> Message:
    account, server, services = _member(session), session.server, session.services
    if not server.settings.chat:
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "Chat is turned off on this server.")
    server.chat_lines.spend(account)
    now, keep = services.calendar.now(), services.limits.chat_lines
    await server.lobby.change(
        session, account, lambda tx, room: chat.add(tx, room.code, account, request.text, now, keep)
    )
    services.metrics.chat_lines.inc()
    return {}


async def kick(session: Session, request: Kick) -> Message:
    account = _member(session)
    change = partial(membership.kick, account=account, player=request.player)
    await session.server.lobby.change(session, account, change)
    return {}


async def part(session: Session, request: Part) -> Message:
    await session.server.lobby.part(session, _member(session))
    return {}
