"""How fast a bot plays, and what it may do with the clock."""

import contextlib
from collections.abc import Callable

from tickhold_client.bots import Stuck
from tickhold_client.bots.names import is_bot
from tickhold_client.sdk.blocking import Client

# A running world may move on between the bot's view and its action, but not this often in a row.
_MAX_REFUSALS = 20


class Stepped:
    """As fast as the bot thinks: a real-time world stays paused, and moves by `step`."""

    def begin_turn(self, client: Client) -> None:
        pass

    def pass_time(self, client: Client) -> None:
        if client.step(1)["ticks"] == 0:
            raise Stuck("The game waits for an action, and the bot has none.")

    def gives_up(self, client: Client, refusals: int) -> bool:
        """Whether the bot is stuck, now that this many actions in a row were refused."""
        return True


class Watchable(Stepped):
    """At a pace that people can follow."""

    def __init__(self, speed: int, moves_a_second: float = 4) -> None:
        """A turn-based game gets `moves_a_second` at speed 1."""
        self._speed = speed
        self._rest_seconds = 1 / moves_a_second / speed
        self._seen = 0

    def begin_turn(self, client: Client) -> None:
        clock = client.view.get("clock")
        if clock is None:
            self._rest(client)
        elif clock["paused"] or clock["speed"] != self._speed:
            # At the start, and again after a reconnection.
            client.clock(paused=False, speed=self._speed)
        self._seen = client.seq

    def pass_time(self, client: Client) -> None:
        self._await_patch(client, unless=lambda: client.view["clock"]["paused"])

    def gives_up(self, client: Client, refusals: int) -> bool:
        return refusals > _MAX_REFUSALS

    def _rest(self, client: Client) -> None:
        with contextlib.suppress(TimeoutError):
            client.wait_until(lambda: not client.playing, self._rest_seconds)

    def _await_patch(self, client: Client, unless: Callable[[], bool]) -> None:
        client.wait_until(lambda: client.seq != self._seen or not client.playing or unless())


def racing(game: str, speed: int) -> Watchable:
    """Slowly enough that a person, who must stop to think, has a chance."""
    # Dungeon is nearly all thought. Any slower, and Sweeper's 2,000 moves would outlast a race.
    return Watchable(speed, moves_a_second=0.75 if game == "dungeon" else 1.5)


class Sharing(Watchable):
    """In a run with other seats, whose moves come at any time and whose clock it is too."""

    def __init__(self, speed: int) -> None:
        super().__init__(speed, moves_a_second=2)
        self._clock_has_run = False
        self._was_idle = False
        self._snapshot: object = None

    def notice_clock(self, client: Client) -> None:
        """Call this at each push: somebody may start and pause the clock between two turns."""
        if client.view["tick"] or not _is_paused(client):
            self._clock_has_run = True

    def begin_turn(self, client: Client) -> None:
        # In real time a bot that only looked must look at the next tick too, to drink in time.
        if not (self._was_idle and "clock" in client.view):
            self._rest(client)
        self._was_idle, self._snapshot = False, client.snapshot
        if _is_paused(client) and not (self._clock_has_run and _a_person_is_present(client)):
            client.clock(paused=False)
        self._seen = client.seq

    def pass_time(self, client: Client) -> None:
        self._was_idle = True
        # The snapshot changes on a reconnection, and when a seat comes or goes.
        self._await_patch(client, unless=lambda: client.snapshot is not self._snapshot)

    def gives_up(self, client: Client, refusals: int) -> bool:
        # If the world has changed since the bot looked, that may be why it was refused.
        return client.seq == self._seen and super().gives_up(client, refusals)


def _is_paused(client: Client) -> bool:
    return bool(client.view.get("clock", {}).get("paused"))


def _a_person_is_present(client: Client) -> bool:
    """One whose seat has ended does not count, since they can no longer unpause."""
    members = room["members"] if (room := client.room) else []
    playing = {each["player"] for each in members if each.get("status") == "playing"}
    seats = (client.snapshot or {}).get("seats", ())
    present = {seat["player"] for seat in seats if seat["present"]}
    return any(name != client.name and not is_bot(name) for name in playing & present)
