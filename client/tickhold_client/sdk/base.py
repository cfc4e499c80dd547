"""The state and listeners that both clients offer without asking the server."""

import logging
import warnings
from collections.abc import Callable
from typing import Generic, TypeVar, cast

from tickhold_client.sdk.address import Address, ClearTextWarning
from tickhold_client.sdk.core import Core, State
from tickhold_client.sdk.errors import TickholdError
from tickhold_client.sdk.methods import Requests
from tickhold_protocol import Message, View
from tickhold_protocol.replies import HelloOk, Member, RoomInfo

T = TypeVar("T")
Stop = Callable[[], None]


class Listeners(Generic[T]):
    def __init__(self) -> None:
        self._all: dict[object, Callable[[T], object]] = {}

    def add(self, listener: Callable[[T], object]) -> Stop:
        key = object()
        self._all[key] = listener

        def stop() -> None:
            self._all.pop(key, None)

        return stop

    def notify(self, value: T) -> None:
        for listener in self._all.copy().values():
            try:
                listener(value)
            except Exception:
                # One listener's bug must not cost the others a message, or the client its view.
                logging.getLogger("tickhold_client").exception("A listener failed.")


class Session:
    """The core with its address and listeners, shared by a client and its connection."""

    def __init__(self, address: Address, core: Core) -> None:
        self.address = address
        self.core = core
        self.pushes: Listeners[Message] = Listeners()
        self.states: Listeners[State] = Listeners()
        core.on_push = self.pushes.notify
        core.on_state = self.states.notify

    def warn_if_exposed(self, request: Message) -> None:
        if "password" in request and self.address.in_clear:
            text = f"The password goes to {self.address} unencrypted. Use tls:// if it offers it."
            warnings.warn(text, ClearTextWarning, stacklevel=4)


class BaseClient(Requests):
    _session: Session

    @property
    def address(self) -> Address:
        return self._session.address

    @property
    def state(self) -> State:
        return self._session.core.state

    @property
    def error(self) -> TickholdError | None:
        """Why the client is reconnecting or closed, unless you closed it."""
        return self._session.core.error

    @property
    def hello(self) -> HelloOk:
        """What the server said of itself."""
        return cast(HelloOk, self._session.core.hello)

    @property
    def name(self) -> str | None:
        """The account that is logged in."""
        return self._session.core.account.get("name")

    @property
    def token(self) -> str | None:
        return self._session.core.account.get("token")

    @property
    def has_password(self) -> bool | None:
        """Whether the account has one. None without an account, or if the server does not say."""
        return self._session.core.account.get("has_password")

    @property
    def following(self) -> str | None:
        """The player who is followed, even between their runs."""
        return self._session.core.following

    @property
    def snapshot(self) -> Message | None:
        """The attached run's last snapshot, for its `game`, `role`, `ranked` and so on."""
        return self._session.core.snapshot

    @property
    def run(self) -> str | None:
        """The attached run's id."""
        snapshot = self.snapshot
        return snapshot["run"] if snapshot else None

    @property
    def view(self) -> View:
        """The latest view, which outlasts its run. Each patch makes a new one: only read it."""
        return self._session.core.mirror.view

    @property
    def legend(self) -> Message:
        return self._session.core.mirror.legend

    @property
    def seq(self) -> int:
        return self._session.core.mirror.seq

    @property
    def spectators(self) -> int:
        return self._session.core.spectators

    @property
    def room(self) -> RoomInfo | None:
        """The last `room` push of the room that is heard."""
        return cast(RoomInfo | None, self._session.core.room)

    @property
    def member(self) -> Member | None:
        """This account's row of the room's `members`."""
        members = room["members"] if (room := self.room) else []
        return next((each for each in members if each["player"] == self.name), None)

    @property
    def playing(self) -> bool:
        """Whether a run is attached and has not ended."""
        return self.snapshot is not None and self.view.get("status") == "playing"

    def on_push(self, listener: Callable[[Message], object]) -> Stop:
        """Call `listener` with each push, once `view` shows it. Call the result to stop."""
        return self._session.pushes.add(listener)

    def on_event(self, listener: Callable[[Message], object]) -> Stop:
        """Call `listener` with each of the game's events: `{kind, text, ...}`."""

        def unpack(push: Message) -> None:
            if push.get("t") == "patch":
                for event in push.get("events") or ():
                    listener(event)

        return self.on_push(unpack)

    def on_state(self, listener: Callable[[State], object]) -> Stop:
        """Call `listener` at each change of `state`."""
        return self._session.states.add(listener)
