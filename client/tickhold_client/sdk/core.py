"""A client without I/O: bytes and the time go in; bytes, replies and a current view come out.

A driver opens a stream and calls `connected`. It passes on what it reads, writes the channel's
output, calls `wake` at the channel's deadline, and closes the stream once `channel` is None. While
the state is `RECONNECTING`, it opens another after `back_off()` seconds.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial

from tickhold_client.sdk.channel import Channel, hello
from tickhold_client.sdk.errors import (
    ConnectionLost,
    NotAttached,
    OutcomeUnknown,
    TickholdError,
    refusal,
)
from tickhold_client.sdk.outbox import REATTACHING, Call, Outbox
from tickhold_protocol import (
    ByeCode,
    ErrorCode,
    FrameError,
    Message,
    Mirror,
    SeqGap,
    encode,
)

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 3.0
# Room for the `id`, `n` and `run` that a request gains when it is sent.
_ENVELOPE_BYTES = 128
# Coming back would only earn the same `bye`.
_FINAL_BYES = frozenset({ByeCode.BAD_FRAME, ByeCode.TOO_LARGE, ByeCode.REVOKED})
_TRANSIENT_ERRORS = frozenset(
    {ErrorCode.STORAGE, ErrorCode.FULL, ErrorCode.RATE_LIMITED, ErrorCode.INTERNAL}
)


def _is_transient(reply: Message) -> bool:
    return reply.get("code") in _TRANSIENT_ERRORS and not reply.get("damaged")


def _unranks(event: Message) -> bool:
    return event.get("kind") == "undo" and bool(event.get("unranked"))


def _not_attached() -> NotAttached:
    return NotAttached({"code": "not_attached", "message": "No run is attached."})


class State(StrEnum):
    CONNECTING = "connecting"
    CONNECTED = "connected"
    RECONNECTING = "reconnecting"
    CLOSED = "closed"


class Core:
    def __init__(
        self, *, client: str, timeout: float, reconnect_seconds: float, features: Sequence[str] = ()
    ) -> None:
        """`reconnect_seconds` is how long to go on reconnecting: 0 for not at all."""
        self.state = State.CONNECTING
        self.error: TickholdError | None = None
        self.channel: Channel | None = None
        self.hello: Message = {}
        self.account: Message = {}
        self.snapshot: Message | None = None
        self.following: str | None = None
        self.room: Message | None = None
        self.mirror = Mirror()
        self.spectators = 0
        self.on_push: Callable[[Message], None] = lambda push: None
        self.on_state: Callable[[State], None] = lambda state: None
        self.timeout = timeout
        self._client = client
        self._features = features
        # The newest line of the room's chat that has been passed on.
        self._last_line: Message = {}
        self._reconnect_seconds = reconnect_seconds
        self._outbox = Outbox()
        self._attempts = 0
        self._lost_at: float | None = None
        self._now = 0.0

    # What the driver calls.

    def connected(self, now: float) -> None:
        self._now = now
        self.channel = Channel(now, self.timeout)
        self.channel.send(hello(self._client, self._features), self._greeted)

    def submit(self, call: Call, now: float) -> None:
        self._advance(now)
        size = len(encode(call.message)) + _ENVELOPE_BYTES
        if self.state is State.CLOSED:
            call.fail(self.error or ConnectionLost("The client is closed."))
        elif size > (limit := self.hello["limits"]["request_bytes"]):
            message = f"A request of {size:,} bytes is over the server's limit of {limit:,}."
            call.fail(refusal({"code": ErrorCode.BAD_REQUEST, "message": message}))
        else:
            self._outbox.add(call)
            self._send_calls()

    def receive(self, data: bytes, now: float) -> None:
        self._advance(now)
        if (channel := self.channel) is None:
            return
        try:
            for message, _ in channel.receive(data):
                self._handle(channel, message)
                if self.channel is not channel:
                    return
        except (FrameError, LookupError, TypeError, AttributeError) as error:
            cause = error if isinstance(error, FrameError) else f"A message is broken: {error!r}."
            self.close(ConnectionLost(f"The server does not speak Tickhold's protocol. {cause}"))
        self._send_calls()

    def wake(self, now: float) -> None:
        self._advance(now)
        if self.channel and self.channel.dead:
            self._lose(ConnectionLost(f"The server has not answered for {self.timeout:g} s."))
        elif self.channel:
            self.channel.keep_alive()

    def disconnected(self, error: TickholdError, now: float) -> None:
        """The stream ended, or could not be opened."""
        self._advance(now)
        self._lose(error)

    def back_off(self) -> float:
        self._attempts += 1
        return min(FIRST_PAUSE * 2.0 ** min(self._attempts - 1, 16), LONGEST_PAUSE)

    def close(self, error: TickholdError | None = None) -> None:
        if self.state is not State.CLOSED:
            self.channel, self.error = None, error
            self._outbox.fail_all(error or ConnectionLost("The client is closed."))
            self._enter(State.CLOSED)

    # The conversation.

    def _advance(self, now: float) -> None:
        self._now = now
        if self.channel:
            self.channel.now = now

    def _enter(self, state: State) -> None:
        if state is not self.state:
            self.state = state
            self.on_state(state)

    def _send_calls(self) -> None:
        if self.channel and self.state is State.CONNECTED:
            playing = self.snapshot and self.snapshot["role"] == "player"
            run = self.snapshot["run"] if self.snapshot and playing else None
            for call in self._outbox.release(run):
                self.channel.send(call.message, partial(self._answered, call))

    def _handle(self, channel: Channel, message: Message) -> None:
        match message.get("t"):
            case "ok" | "error":
                channel.deliver(message)
                return
            case "snapshot":
                self.snapshot = message
                self.spectators = message.get("spectators", 0)
                # The player may have taken another name.
                if self.following and message["role"] == "spectator":
                    self.following = message.get("player")
                self.mirror.snapshot(message)
                self._outbox.counted(message["acts"])
            case "patch":
                if not self._patched(channel, message):
                    return
            case "audience":
                self.spectators = message["count"]
            case "privacy" if self.snapshot:
                self.snapshot = self.snapshot | {"private": message["private"]}
            case "seats" if self.snapshot:
                self.snapshot = self.snapshot | {"seats": message["seats"]}
            case "detached" if self.snapshot and self.snapshot["run"] == message["run"]:
                self.snapshot = None
            case "room" | "chat" | "parted":
                self._heard(message)
        self.on_push(message)
        if message.get("t") == "bye":
            error = ConnectionLost(str(message.get("message")), message.get("code"))
            (self.close if error.code in _FINAL_BYES else self._lose)(error)

    def _heard(self, push: Message) -> None:
        if push["t"] == "chat":
            self._last_line = push
        elif push["t"] == "parted":
            self.room = None
        else:
            self._follow_rename(push)
            self.room = push

    def _follow_rename(self, room: Message) -> None:
        """We hear only a room that we are in, so a name of ours that has gone was changed."""
        if self.room and self.room["room"] == room["room"]:
            old, new = ([each["player"] for each in r["members"]] for r in (self.room, room))
            name, others = self.account.get("name"), [each for each in new if each not in old]
            if name in old and name not in new and others:
                self.account = self.account | {"name": others[0]}

    def _patched(self, channel: Channel, patch: Message) -> bool:
        if self.snapshot and any(map(_unranks, patch.get("events", ()))):
            self.snapshot = self.snapshot | {"ranked": False}
        try:
            return self.mirror.patch(patch)
        except SeqGap:
            channel.send({"t": "sync"})
            return False

    def _answered(self, call: Call, reply: Message) -> None:
        store_failed = reply.get("code") == ErrorCode.STORAGE and _is_transient(reply)
        if call.is_counted and store_failed and self._reconnect_seconds:
            # As after a lost connection, only resuming can tell whether the action stands.
            self._lose(refusal(reply))
            return
        self._recovered()
        if reply["t"] == "ok":
            self._took_effect(call.kind, reply)
        self._outbox.answered(call, reply)

    def _took_effect(self, request: str, reply: Message) -> None:
        if request in REATTACHING:
            self.following = reply.get("player")
        match request:
            case "register" | "login":
                self.account, self.snapshot, self.room = reply, None, None
            case "logout" | "unregister":
                self.account, self.snapshot, self.room = {}, None, None
            case "host" | "join":
                self._last_line = (reply.get("chat") or [{}])[-1]
            case "part":
                self.room = None
            case "rename":
                self.account = self.account | {"name": reply["name"]}
            case "password":
                self.account = self.account | {"has_password": True}
            case "leave":
                self.snapshot = None
            case "watch" if self.following and not self._shows(self.following):
                # They are in no run, so no snapshot has replaced that of the run which was left.
                self.snapshot = None

    def _shows(self, player: str) -> bool:
        snapshot = self.snapshot or {}
        return (snapshot.get("role"), snapshot.get("player")) == ("spectator", player)

    # Losing the connection, and getting back to where we were.

    def _lose(self, error: TickholdError) -> None:
        if self.state is State.CLOSED:
            return
        if self._lost_at is None:
            self._lost_at = self._now
        if self.state is State.CONNECTING or self._now - self._lost_at >= self._reconnect_seconds:
            self.close(error)
            return
        self.channel, self.error = None, error
        if self._outbox.is_in_flight("part"):
            # Joining again would undo it.
            self.room = None
        self._outbox.interrupted(OutcomeUnknown(f"{error} The request may have taken effect."))
        self._enter(State.RECONNECTING)

    def _recovered(self) -> None:
        self._attempts, self._lost_at = 0, None

    def _ask(self, message: Message, on_reply: Callable[[Message], None]) -> None:
        assert self.channel is not None
        self.channel.send(message, on_reply)

    def _give_up_or_retry(self, reply: Message) -> None:
        (self._lose if _is_transient(reply) else self.close)(refusal(reply))

    def _greeted(self, reply: Message) -> None:
        assert self.channel is not None
        if reply["t"] != "ok":
            self._give_up_or_retry(reply)
        elif self.account and reply.get("instance") != self.hello.get("instance"):
            # The token is a secret between us and the store that made it.
            self.close(ConnectionLost("A different server now answers at this address."))
        else:
            self.hello = reply
            self.channel.set_limits(reply["limits"])
            if self.account:
                self._ask({"t": "login", "token": self.account["token"]}, self._logged_in)
            else:
                self._reattach()

    def _logged_in(self, reply: Message) -> None:
        if reply["t"] == "ok":
            self.account = reply
            self._rejoin()
        else:
            self._give_up_or_retry(reply)

    def _rejoin(self) -> None:
        if self.room:
            code = self.room["room"]
            self._ask({"t": "join", "room": code}, partial(self._rejoined, code))
        else:
            self._reattach()

    def _rejoined(self, code: str, reply: Message) -> None:
        if reply.get("code") in (ErrorCode.STORAGE, ErrorCode.INTERNAL):
            self._lose(refusal(reply))
            return
        if reply["t"] == "ok":
            since = self._last_line.get("at", "")
            pushes = [{"t": "chat"} | line for line in reply["chat"] if line["at"] > since]
        else:
            pushes = [{"t": "parted", "room": code, "reason": "lost"}]
        for push in pushes:
            self._heard(push)
            self.on_push(push)
        if self.channel:
            self._reattach()

    def _reattach(self) -> None:
        if self.following:
            self._follow_again()
            return
        match self.snapshot:
            case {"role": "player", "run": run, **rest}:
                request = {"t": "resume", "run": run, "attachment": rest.get("attachment")}
            case {"role": "spectator", "run": run}:
                request = {"t": "watch", "run": run}
            case {"role": "replay", "run": run}:
                request = {"t": "replay", "run": run, "from": self.mirror.seq}
            case _:
                self._ready(_not_attached())
                return
        self._ask(request, partial(self._reattached, run))

    def _follow_again(self) -> None:
        if lost := self.snapshot:
            # The player may be in another run by now, or in none.
            self.snapshot = None
            self.on_push({"t": "detached", "run": lost["run"], "reason": "left"})
        self._ask({"t": "watch", "player": self.following}, self._followed_again)

    def _followed_again(self, reply: Message) -> None:
        if _is_transient(reply):
            self._lose(refusal(reply))
        else:
            self.following = reply.get("player")
            self._ready(_not_attached())

    def _reattached(self, run: str, reply: Message) -> None:
        if _is_transient(reply):
            self._lose(refusal(reply))
        elif reply["t"] == "ok" and self.snapshot:
            self._ready(self.snapshot["acts"])
        elif reply["t"] == "ok":
            self._reattach()
        else:
            self.snapshot = None
            reason = "taken_over" if reply.get("code") == ErrorCode.TAKEN_OVER else "lost"
            self.on_push({"t": "detached", "run": run, "reason": reason})
            self._ready(refusal(reply))

    def _ready(self, acts: int | TickholdError) -> None:
        if self.state is State.CLOSED:
            return
        self._outbox.settle(acts)
        if not self._outbox:
            # Otherwise the first reply says so: a store that still fails must not reset the pause.
            self._recovered()
        self.error = None
        self._enter(State.CONNECTED)
