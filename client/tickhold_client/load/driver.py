"""A load from start to end: connect the bots, measure, and tidy up."""

import asyncio
import gc
import resource
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tickhold_client.load.figures import Figures
from tickhold_client.load.line import Line, Tally
from tickhold_client.load.plan import Plan
from tickhold_client.load.seat import Seat
from tickhold_client.sdk.address import Address, tls_context, why_unreachable
from tickhold_client.sdk.errors import NotFound, TickholdError, Unreachable
from tickhold_protocol import Message

_JOINING_AT_ONCE = 32
# For a bot to get its first run, and for a run to be deleted.
_PATIENCE_SECONDS = 30.0


async def drive(
    plan: Plan,
    *,
    on_start: Callable[[], None] = lambda: None,
    on_end: Callable[[], None] = lambda: None,
    on_trouble: Callable[[TickholdError], None] = lambda error: None,
) -> Figures:
    """Run a load. `on_start` and `on_end` bracket the measured time, with every bot playing.

    The first bot that cannot start raises its error. After a later one no more are tried,
    `on_trouble` hears why, and the load goes on with those that play.
    """
    load = _Load(plan)
    _allow_sockets()
    try:
        with _few_collections():
            if trouble := await load.gather():
                on_trouble(trouble)
            gc.freeze()
            await asyncio.sleep(plan.warm_up)
            figures = await load.measure(on_start, on_end)
        if not plan.keep and not plan.choices.get("practice"):
            await load.delete_runs()
        return figures
    finally:
        load.close()


def _allow_sockets() -> None:
    with suppress(ValueError, OSError):
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2**20), hard))


@contextmanager
def _few_collections() -> Iterator[None]:
    """A pause of the bots' own collector would be reported as the server's lateness."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)


class _Load:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._address = Address.parse(plan.address)
        self._tls = tls_context(plan.ca_file) if self._address.tls else None
        self._name = f"load-{secrets.token_hex(4)}"
        self._tally = Tally()
        self._lines: list[Line] = []
        self._seats: list[Seat] = []
        self._game: Message = {}
        self._pinging: asyncio.Task[None] | None = None

    async def gather(self) -> TickholdError | None:
        """Seat the bots, and say what stopped that if anything did."""
        await self._join(0)
        self._pinging = asyncio.create_task(self._keep_alive())
        numbers, troubles = iter(range(1, self._plan.bots)), list[TickholdError]()

        async def join_in_turn() -> None:
            try:
                while not troubles and (number := next(numbers, None)):
                    await self._join(number)
            except TickholdError as error:
                troubles.append(error)

        await asyncio.gather(*(join_in_turn() for _ in range(_JOINING_AT_ONCE)))
        return troubles[0] if troubles else None

    async def _join(self, number: int) -> None:
        plan, address, line = self._plan, self._address, Line(self._tally)
        self._lines.append(line)
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await asyncio.get_running_loop().create_connection(
                    lambda: line, address.host, address.port, ssl=self._tls
                )
                await line.greet()
                self._game = self._game or await self._find_game(line)
                if not plan.choices.get("practice"):
                    await line.ask("register", name=f"{self._name}-{number}")
                seat = Seat(plan, self._game, number, line, self._tally)
                await seat.begin()
                self._seats.append(seat)
        except OSError as error:
            line.close()
            raise Unreachable(why_unreachable(address, error)) from error

    async def _find_game(self, line: Line) -> Message:
        games: dict[str, Message] = {row["id"]: row for row in (await line.ask("games"))["games"]}
        if self._plan.game not in games:
            message = f"The server hosts {', '.join(games)}, and not {self._plan.game}."
            raise NotFound({"code": "not_found", "message": message})
        return games[self._plan.game]

    async def _keep_alive(self) -> None:
        """Ping one bot after another, since all at once would be a load of its own."""
        lines, round_seconds = self._lines, self._lines[0].idle_seconds / 3
        while True:
            began = time.monotonic()
            for number, line in enumerate(lines, 1):
                due = began + round_seconds * number / self._plan.bots
                await asyncio.sleep(due - time.monotonic())
                if line.idle_seconds:
                    line.send({"t": "ping"})

    async def measure(self, on_start: Callable[[], None], on_end: Callable[[], None]) -> Figures:
        tally = self._tally
        on_start()
        figures = tally.figures = Figures(bots=self._plan.bots, errors=tally.figures.errors)
        began, cpu = time.monotonic(), time.process_time()
        for seat in self._seats:
            seat.start_counting(began)
        await asyncio.sleep(self._plan.seconds)
        figures.seconds = time.monotonic() - began
        figures.own_cpu = (time.process_time() - cpu) / figures.seconds
        figures.playing = sum(seat.playing for seat in self._seats)
        for seat in self._seats:
            seat.stop()
        tally.figures = Figures()
        on_end()
        return figures

    async def delete_runs(self) -> None:
        seats = iter(self._seats)

        async def delete_in_turn() -> None:
            with suppress(TimeoutError):
                for seat in seats:
                    with suppress(TickholdError):
                        await _delete_runs(seat.line)

        await asyncio.gather(*(delete_in_turn() for _ in range(_JOINING_AT_ONCE)))

    def close(self) -> None:
        if self._pinging:
            self._pinging.cancel()
        for line in self._lines:
            line.close()


async def _delete_runs(line: Line) -> None:
    while rows := (await asyncio.wait_for(line.ask("runs"), _PATIENCE_SECONDS))["runs"]:
        for row in rows:
            await asyncio.wait_for(line.ask("delete", run=row["run"]), _PATIENCE_SECONDS)
