"""Requests about the attached run."""

from collections.abc import Callable

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Abandon, Act, Actions, Clock, Leave, Save, Step, Sync, Undo
from tickhold_server.games.registry import offer_row
from tickhold_server.net.session import Session
from tickhold_server.worlds.replay import Replay
from tickhold_server.worlds.seats import Seat
from tickhold_server.worlds.simulation import Simulation


def act(session: Session, request: Act) -> Message:
    simulation, seat = _playing(session, request.run)
    simulation.act(seat, request.action, request.n)
    return {}


def undo(session: Session, request: Undo) -> Message:
    simulation, seat = _playing(session, request.run)
    simulation.undo(seat, request.n)
    return {}


def abandon(session: Session, request: Abandon) -> Message:
    simulation, seat = _playing(session, request.run)
    simulation.abandon(seat)
    return {}


def _playing(session: Session, run_id: str | None) -> tuple[Simulation, Seat]:
    simulation, seat = session.playing()
    if run_id not in (None, simulation.run_id):
        message = "That was meant for another run than the attached one."
        raise RequestError(ErrorCode.STALE, message, acts=seat.acts)
    return simulation, seat


def actions(session: Session, request: Actions) -> Message:
    simulation, seat = session.playing(only_reading=True)
    return {"actions": [offer_row(offer) for offer in simulation.actions(seat)]}


def clock(session: Session, request: Clock) -> Message:
    def check(simulation: Simulation, seat: Seat) -> None:
        simulation.check_may_move(seat)
        if not request.paused or request.speed:
            simulation.check_quota(seat)

    _with_clock(session, check).set_clock(paused=request.paused, speed=request.speed)
    return {}


async def step(session: Session, request: Step) -> Message:
    source = session.source
    stepped = _with_clock(session, lambda game, seat: game.check_may_step(seat))
    if not stepped.paused:
        raise RequestError(ErrorCode.ILLEGAL_ACTION, "Pause before stepping.")
    ticks = 0
    while ticks < request.ticks and session.source is source and await stepped.step():
        ticks += 1
        await session.yield_if_due()
    return {"ticks": ticks}


def _with_clock(session: Session, check: Callable[[Simulation, Seat], None]) -> Simulation | Replay:
    if isinstance(session.source, Replay):
        return session.source
    simulation, seat = session.playing()
    if not simulation.description.ticks_per_second:
        message = f"{simulation.description.name} is played turn by turn and has no clock."
        raise RequestError(ErrorCode.BAD_REQUEST, message)
    check(simulation, seat)
    return simulation


def sync(session: Session, request: Sync) -> Message:
    session.attached()
    session.refresh()
    return {}


def save(session: Session, request: Save) -> Message:
    simulation, _ = session.playing()
    simulation.save()
    return {}


def leave(session: Session, request: Leave) -> Message:
    session.attached()
    session.leave()
    return {}
