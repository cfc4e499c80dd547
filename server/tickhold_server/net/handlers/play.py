"""Requests about the attached run."""

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Abandon, Act, Actions, Clock, Leave, Save, Step, Sync
from tickhold_server.games import Offer
from tickhold_server.net.caller import Caller, Stored
from tickhold_server.worlds.replay import Replay
from tickhold_server.worlds.world import World


def act(caller: Caller, request: Act) -> Stored:
    world = _playing(caller, request.run)
    acts = world.run.acts
    # A stopped world's count may not stand, so it answers for itself.
    if request.n not in (None, acts + 1) and not world.stopped:
        message = f"The next action is number {acts + 1}, not {request.n}."
        raise RequestError(ErrorCode.STALE, message, acts=acts)
    world.act(request.action)
    return Stored(world.stored())


def _playing(caller: Caller, run_id: str | None) -> World:
    world = caller.playing()
    if run_id not in (None, world.run.id):
        message = "That was meant for another run than the attached one."
        raise RequestError(ErrorCode.STALE, message, acts=world.run.acts)
    return world


def actions(caller: Caller, request: Actions) -> Message:
    return {"actions": [_offer_row(offer) for offer in caller.playing().actions()]}


def _offer_row(offer: Offer) -> Message:
    row: Message = {"action": offer.action, "label": offer.label}
    if offer.key is not None:
        row["key"] = offer.key
    if offer.targets is not None:
        row["targets"] = offer.targets
    return row


def _timed(caller: Caller) -> World | Replay:
    stage = caller.attached()
    if isinstance(stage, Replay):
        return stage
    world = caller.playing()
    if not world.realtime:
        message = f"{world.entry.description.name} is played turn by turn and has no clock."
        raise RequestError(ErrorCode.BAD_REQUEST, message)
    return world


def clock(caller: Caller, request: Clock) -> Stored:
    stage = _timed(caller)
    stage.set_clock(paused=request.paused, speed=request.speed)
    return Stored(stage.stored() if isinstance(stage, World) else None)


async def step(caller: Caller, request: Step) -> Stored:
    stage = _timed(caller)
    if not stage.paused:
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "Pause before stepping.")
    ticks = 0
    while ticks < request.ticks and caller.stage is stage and await _step_once(stage):
        ticks += 1
        await caller.breathe()
    return Stored(stage.stored() if isinstance(stage, World) else None, {"ticks": ticks})


async def _step_once(stage: World | Replay) -> bool:
    if isinstance(stage, Replay):
        return await stage.step()
    stepped = stage.step()
    if stage.should_store() and (stored := stage.stored()):
        await stored
    return stepped


def sync(caller: Caller, request: Sync) -> Message:
    caller.attached()
    caller.refresh()
    return {}


def save(caller: Caller, request: Save) -> Stored:
    return Stored(caller.playing().stored(checkpoint=True))


def leave(caller: Caller, request: Leave) -> Message:
    caller.attached()
    caller.leave()
    return {}


def abandon(caller: Caller, request: Abandon) -> Stored:
    world = _playing(caller, request.run)
    world.abandon()
    return Stored(world.stored())
