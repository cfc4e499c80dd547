"""The client's seat in the run: who holds it, and what happens to each `act`."""

import asyncio
from enum import Enum, auto

from tickhold_client.conform.difference import first_difference, shown
from tickhold_client.conform.play.cases import Trouble
from tickhold_client.conform.play.connection import Connection
from tickhold_client.conform.play.moves import Move, Moves
from tickhold_client.conform.play.run import ENDING, Run
from tickhold_client.conform.script import Fault
from tickhold_protocol import ErrorCode, Message

# How long the world stops after `storage`, unless a request ends the wait.
_STOP_SECONDS = 0.1
# Beyond what a client counts up to in one case.
_STRAY_ID = 60_000
_STORE_FAILED = "The store failed. The next snapshot shows what stands."


class Ownership(Enum):
    HELD = auto()
    # The next `resume` is cut short.
    HELD_UNTIL_RESUME = auto()
    # Another connection has the run, and the client has yet to hear of it.
    TAKEN = auto()
    # The client has been told so.
    LOST = auto()


class Seat:
    def __init__(self, run: Run, moves: Moves) -> None:
        self.run = run
        self.ownership = Ownership.HELD
        self.holder: Connection | None = None
        self._moves = moves
        self._attachment = 0
        # As on a real server, older ones stop working once a newer one is known to have arrived.
        self._oldest_attachment = 1
        self._stopped = False
        self._may_sync = False

    def resume(self, connection: Connection, request: Message) -> None:
        if difference := first_difference(self.run.id, request["run"], "run"):
            raise Fault(f"in its `resume`, {difference}")
        self._check_attachment(request.get("attachment"))
        if self.ownership is Ownership.TAKEN:
            self.ownership = Ownership.LOST
            connection.refuse(request, ErrorCode.TAKEN_OVER, "This run has been played elsewhere.")
            return
        if self.holder is not connection:
            self._detach()
        self.holder, self._attachment = connection, self._attachment + 1
        if self.ownership is Ownership.HELD_UNTIL_RESUME:
            self.ownership = Ownership.HELD
            connection.cut()
        self._snapshot()
        connection.reply(request, warnings=[], **({"log": []} if request.get("log") else {}))

    def _check_attachment(self, attachment: str | None) -> None:
        if self.ownership is Ownership.LOST:
            raise Fault(
                "it sent `resume` after it was told `taken_over`. "
                'It should have printed {"detached": "taken_over"} and exited'
            )
        if self.ownership is Ownership.TAKEN and attachment is None:
            raise Fault(
                "it took the run back from another connection, by a `resume` with no `attachment`. "
                "It should have sent the last snapshot's"
            )
        if attachment not in (
            None,
            *map(str, range(self._oldest_attachment, self._attachment + 1)),
        ):
            raise Fault(
                f"it resumed with the `attachment` {shown(attachment)}. "
                f"It should have sent the last snapshot's, {shown(str(self._oldest_attachment))}"
            )

    def sync(self, connection: Connection, request: Message) -> None:
        if not self._may_sync:
            raise Fault(f"it sent `sync` though it had missed no patch, up to `seq` {self.run.seq}")
        self._snapshot()
        connection.reply(request)

    def act(self, connection: Connection, request: Message) -> None:
        move = self._moves.sent(request)
        if difference := first_difference(self.run.id, request.get("run", self.run.id), "run"):
            raise Fault(f"in {move}, {difference}")
        acts = self.run.acts
        if connection is not self.holder:
            self._refuse_unattached(connection, move)
        elif self._stopped:
            self._refuse(connection, move, ErrorCode.STORAGE, _STORE_FAILED)
            self._snapshot()
        elif request.get("n", acts + 1) != acts + 1:
            self._may_sync = True
            message = f"The next action is number {acts + 1}, not {request['n']}."
            self._refuse(connection, move, ErrorCode.STALE, message, acts=acts)
        else:
            self._take(connection, move)

    def _take(self, connection: Connection, move: Move) -> None:
        trouble, move.trouble = move.trouble, None
        if trouble is Trouble.STRAY_REPLY:
            self._send_stray_reply(connection, move)
        if move.refusal:
            self._refuse(connection, move, move.refusal, "That cannot be done now.")
            return
        self._moves.check_turn(move)
        match trouble:
            case Trouble.CUT_BEFORE | Trouble.SHUTDOWN_BEFORE | Trouble.CUT_AND_TAKEN_OVER:
                self._cut_before(connection, move, trouble)
            case Trouble.CUT_AFTER | Trouble.CUT_AFTER_PATCH | Trouble.CUT_TWICE:
                self._cut_after(connection, move, trouble)
            case Trouble.STORAGE_KEPT | Trouble.STORAGE_LOST:
                self._fail_to_store(connection, move, trouble)
            case Trouble.TAKEN_OVER:
                self.ownership = Ownership.LOST
                self._detach()
                self._refuse_unattached(connection, move)
            case _:
                self._accept(connection, move, trouble)

    def _make(self, move: Move) -> list[Message]:
        """Let the move take effect, and return the patches."""
        run, self._oldest_attachment = self.run, self._attachment
        move.made_as = run.acts = run.acts + 1
        patches = [run.mark(move.name)]
        if "seats" in run.about:
            # The other seat moves too: once in secret, and once for all to see.
            patches += [run.patch({}), run.mark(f"answer_{move.number}")]
        return patches + ([run.patch(ENDING)] if move is self._moves.last else [])

    def _accept(self, connection: Connection, move: Move, trouble: Trouble | None) -> None:
        pushes = self._make(move)
        if trouble is Trouble.SNAPSHOT_FOR_PATCH:
            pushes = [self.run.snapshot(self._attachment)]
        elif trouble is Trouble.SEQ_GAP:
            self._may_sync = True
            pushes = [self.run.mark("after_the_gap")]
        for push in pushes:
            connection.send(push)
        connection.reply(move.request)
        move.answered("ok")

    def _cut_before(self, connection: Connection, move: Move, trouble: Trouble) -> None:
        if trouble is Trouble.SHUTDOWN_BEFORE:
            connection.send({"t": "bye", "code": "shutdown", "message": "The server is stopping."})
        elif trouble is Trouble.CUT_AND_TAKEN_OVER:
            self.ownership = Ownership.TAKEN
        connection.cut()
        move.story = "had not taken effect when the connection was lost"

    def _cut_after(self, connection: Connection, move: Move, trouble: Trouble) -> None:
        patches = self._make(move)
        if trouble is Trouble.CUT_AFTER_PATCH:
            connection.send(patches[0])
        elif trouble is Trouble.CUT_TWICE:
            self.ownership = Ownership.HELD_UNTIL_RESUME
        connection.cut()
        move.story = "took effect just before the connection was lost"

    def _fail_to_store(self, connection: Connection, move: Move, trouble: Trouble) -> None:
        stored = self.run.copy()
        # A patch does not wait for the store.
        for patch in self._make(move):
            connection.send(patch)
        self._refuse(connection, move, ErrorCode.STORAGE, _STORE_FAILED)
        move.story = "got `storage` but took effect"
        if trouble is Trouble.STORAGE_LOST:
            self.run, move.made_as = stored, None
            move.story = "got `storage` and did not take effect"
        self._stopped = self._may_sync = True
        asyncio.get_running_loop().call_later(_STOP_SECONDS, self._end_stop)

    def _end_stop(self) -> None:
        if self._stopped:
            self._snapshot()

    def _snapshot(self) -> None:
        self._stopped = False
        if self.holder:
            self.holder.send(self.run.snapshot(self._attachment))

    def _detach(self) -> None:
        if self.holder:
            self.holder.send({"t": "detached", "run": self.run.id, "reason": "taken_over"})
        self.holder = None

    def _refuse_unattached(self, connection: Connection, move: Move) -> None:
        self._refuse(connection, move, ErrorCode.NOT_ATTACHED, "No run is attached.")
        if self.ownership is Ownership.LOST and move is self._moves.last:
            # A client that thinks it still has the run now resumes, and so fails without a wait.
            connection.cut()

    @staticmethod
    def _refuse(connection: Connection, move: Move, code: str, message: str, **fields: int) -> None:
        connection.refuse(move.request, code, message, **fields)
        move.answered(code)

    @staticmethod
    def _send_stray_reply(connection: Connection, move: Move) -> None:
        """The opposite of the move's own reply, under an `id` that the client has not used."""
        if move.refusal:
            connection.reply({"id": _STRAY_ID})
        else:
            connection.refuse({"id": _STRAY_ID}, ErrorCode.INTERNAL, "This answers no request.")
