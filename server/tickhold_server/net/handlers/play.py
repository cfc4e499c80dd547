"""Requests about the attached run."""

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Abandon, Act, Actions, Clock, Leave, Save, Step, Sync
from tickhold_server.games import Offer
from tickhold_server.net.session import Session, Stored
from tickhold_server.worlds.replay import Replay
from tickhold_server.worlds.world import World


def act(session: Session, request: Act) -> Stored:
    world = _playing(session, request.run)
    acts = world.run.acts
    # A stopped world's count may not stand, so it answers for itself.
    if request.n not in (None, acts + 1) and not world.stopped:
        message = f"The next action is number {acts + 1}, not {request.n}."
        raise RequestError(ErrorCode.STALE, message, acts=acts)
    world.act(request.action)
    return Stored(world.stored())


def _playing(session: Session, run_id: str | None) -> World:
    world = session.playing()
    if run_id not in (None, world.run.id):
        message = "That was meant for another run than the attached one."
        raise RequestError(ErrorCode.STALE, message, acts=world.run.acts)
    return world


def actions(session: Session, request: Actions) -> Message:
    return {"actions": [_offer_row(offer) for offer in session.playing().actions()]}


def _offer_row(offer: Offer) -> Message:
    row: Message = {"action": offer.action, "label": offer.label}
    if offer.key is not None:
        row["key"] = offer.key
    if offer.targets is not None:
        row["targets"] = offer.targets
    return row


def _timed(session: Session) -> World | Replay:
    stage = session.attached()
    if isinstance(stage, Replay):
        return stage
    world = session.playing()
    if not world.realtime:
        message = f"{world.entry.description.name} is played turn by turn and has no clock."
        raise RequestError(ErrorCode.BAD_REQUEST, message)
    return world


def clock(session: Session, request: Clock) -> Stored:
    stage = _timed(session)
    stage.set_clock(paused=request.paused, speed=request.speed)
    return Stored(stage.stored() if isinstance(stage, World) else None)


async def step(session: Session, request: Step) -> Stored:
    stage = _timed(session)
    if not stage.paused:
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "Pause before stepping.")
    ticks = 0
    while ticks < request.ticks and session.stage is stage and await _step_once(stage):
        ticks += 1
        await session.breathe()
    return Stored(stage.stored() if isinstance(stage, World) else None, {"ticks": ticks})


async def _step_once(stage: World | Replay) -> bool:
    if isinstance(stage, Replay):
        return await stage.step()
    stepped = stage.step()
    if stage.should_store() and (stored := stage.stored()):
        await stored
    return stepped


def sync(session: Session, request: Sync) -> Message:
    session.attached()
    session.refresh()
    return {}


def save(session: Session, request: Save) -> Stored:
    return Stored(session.playing().stored(checkpoint=True))


def leave(session: Session, request: Leave) -> Message:
    session.attached()
    session.leave()
    return {}


def abandon(session: Session, request: Abandon) -> Stored:
    world = _playing(session, request.run)
    world.abandon()
    return Stored(world.stored())
