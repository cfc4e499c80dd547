"""The play level's server: it routes requests, and judges what the client prints."""

from typing import Any

from tickhold_client.conform.difference import first_difference, shown
from tickhold_client.conform.play.cases import PlayCase
from tickhold_client.conform.play.connection import Connection, Stage
from tickhold_client.conform.play.moves import Moves
from tickhold_client.conform.play.room import MATCH_RUN, PLAYER, SEATS, Phase, Room
from tickhold_client.conform.play.run import Run
from tickhold_client.conform.play.seat import Ownership, Seat
from tickhold_client.conform.script import HELLO, UNSCRIPTED, Fault, Script, check_hello
from tickhold_client.conform.transports import Peer
from tickhold_protocol import ErrorCode, Message

_TOKEN = "conform"
_NEXT_REQUEST = {Stage.OPENED: "`hello`", Stage.GREETED: "`login`", Stage.LOGGED_IN: "`resume`"}
_NEEDS = {
    **dict.fromkeys(["resume", "join", "ready"], Stage.LOGGED_IN),
    **dict.fromkeys(["actions", "act", "sync"], Stage.RESUMED),
}


class PlayServer(Script):
    def __init__(self, case: PlayCase) -> None:
        super().__init__()
        self._room = Room() if case.in_room else None
        run_id, about = (MATCH_RUN, SEATS) if case.in_room else ("conform", {"player": PLAYER})
        self._moves = Moves(case.steps)
        self._seat = Seat(Run(run_id, case.seq, case.acts, about), self._moves)
        self._connections: dict[Peer, Connection] = {}
        self._offered = False
        self._printed_last_line = False

    # Requests.

    def opened(self, peer: Peer) -> None:
        super().opened(peer)
        self._connections[peer] = Connection(peer)

    def answer(self, peer: Peer, request: Message) -> None:
        connection, kind = self._connections[peer], request["t"]
        if connection.stage is Stage.CUT:
            return
        if connection.stage is Stage.OPENED:
            check_hello(request)
            connection.stage = Stage.GREETED
            connection.reply(request, **HELLO | {"features": ["rooms"] if self._room else []})
        elif connection.stage < _NEEDS.get(kind, Stage.GREETED):
            raise Fault(
                f"it sent `{kind}` on a connection with no {_NEXT_REQUEST[connection.stage]}"
            )
        else:
            self._route(connection, request)

    def _route(self, connection: Connection, request: Message) -> None:
        match request["t"]:
            case "login":
                self._login(connection, request)
            case "join" if self._room:
                self._room.join(connection, request)
            case "ready" if self._room:
                self._room.ready(connection, request)
            case "resume":
                self._resume(connection, request)
            case "act":
                self._act(connection, request)
            case "actions" | "sync":
                self._read_run(connection, request)
            case "ping" | "save" | "leave":
                connection.reply(request)
            case "new" | "register" | "host" | "join" | "ready" as kind:
                then = "`join`" if self._room else "`resume`"
                raise Fault(f"it sent `{kind}`, and in this case should send `login` and {then}")
            case _:
                connection.refuse(request, **UNSCRIPTED)

    def _login(self, connection: Connection, request: Message) -> None:
        if difference := first_difference(_TOKEN, request.get("token"), "token"):
            raise Fault(f"in its `login`, {difference}")
        connection.stage = Stage.LOGGED_IN
        connection.reply(request, name=PLAYER, token=_TOKEN, has_password=False)

    def _resume(self, connection: Connection, request: Message) -> None:
        if self._room and self._room.phase is Phase.WAITING:
            raise Fault(
                "it sent `resume` before the match began. `features` has `rooms`, "
                "so it should have sent `join` and `ready` first"
            )
        connection.stage = Stage.RESUMED
        self._seat.resume(connection, request)

    def _act(self, connection: Connection, request: Message) -> None:
        if self._room and self._room.phase is Phase.COUNTDOWN:
            raise Fault("it sent `act` too early, and should wait for a `room` with no `starts_in`")
        self._seat.act(connection, request)

    def _read_run(self, connection: Connection, request: Message) -> None:
        if connection is not self._seat.holder:
            connection.refuse(request, ErrorCode.NOT_ATTACHED, "No run is attached.")
        elif request["t"] == "sync":
            self._seat.sync(connection, request)
        else:
            self._offered = True
            connection.reply(
                request, actions=[] if self._seat.run.has_ended else self._moves.offers()
            )

    # The client's output.

    @property
    def _run_lost(self) -> bool:
        return self._seat.ownership is Ownership.LOST

    def printed(self, line: Message) -> None:
        if "outcome" in line:
            self._moves.printed(line["outcome"], run_lost=self._run_lost)
        elif "detached" in line:
            self._printed_detached(line["detached"])
        elif "view" not in line:
            raise Fault(f"it printed {shown(line)}, which has no `outcome`, `view` or `detached`")
        elif not self._run_lost:
            self._printed_view(line["view"])

    def _printed_detached(self, reason: Any) -> None:
        if not self._run_lost:
            raise Fault("it printed `detached` though the server had not taken the run from it")
        if difference := first_difference("taken_over", reason, "detached"):
            raise Fault(f"in what it printed, {difference}")
        self._printed_last_line = True

    def _printed_view(self, view: Any) -> None:
        if move := self._moves.unprinted:
            raise Fault(f"it printed the view before the outcome of {move}, which {move.story}")
        if difference := first_difference(self._seat.run.view, view):
            raise Fault(f"when the run has ended, at `seq` {self._seat.run.seq}, {difference}")
        self._printed_last_line = True

    def unfinished(self, ending: str, *, exited: bool, output: bytes) -> str | None:
        if not self._printed_last_line:
            return f"{ending} {self._owed()}"
        if self._room and self._room.hearing is not self._seat.holder:
            return (
                "it did not `join` again after the connection was lost, so it cannot hear the room"
            )
        return None if exited else f"{ending} and it had not exited after its last line"

    def _owed(self) -> str:
        if self._run_lost:
            return 'without printing {"detached": "taken_over"}, though it was told so'
        if awaited := self._awaited_request():
            return f"while the server waited for {awaited}"
        if move := self._moves.unprinted:
            return f"without the outcome of {move}, which {move.story}"
        return f"without the view, though the run ended at `seq` {self._seat.run.seq}"

    def _awaited_request(self) -> str | None:
        if not self.peers:
            return "a connection"
        connection = self._connections[self.peers[-1]]
        if connection.stage is Stage.CUT:
            return "it to reconnect, having cut the connection"
        if self._room and self._room.phase is Phase.WAITING and connection.stage is Stage.LOGGED_IN:
            return "`ready`" if self._room.hearing else "`join`"
        return _NEXT_REQUEST.get(connection.stage, None if self._offered else "`actions`")
