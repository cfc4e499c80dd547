"""What became of each move, and whether what the client sends and prints agrees with that."""

from collections.abc import Sequence
from typing import Any

from tickhold_client.conform.difference import first_difference, shown
from tickhold_client.conform.play.cases import Step
from tickhold_client.conform.script import Fault
from tickhold_protocol import ErrorCode, Message

# Far more than the troubles of any case can call for.
_MOST_SENDS = 20


class Move:
    def __init__(self, number: int, step: Step) -> None:
        self.number = number
        self.name = f"move_{number}"
        self.refusal = step.refusal
        # None once it has happened.
        self.trouble = step.trouble
        action = {"do": self.name, **step.fields}
        self.offer: Message = {"action": action, "label": f"Move {number}", **step.offer}
        self.sends = 0
        self.request: Message = {}
        # The `n` under which it took effect.
        self.made_as: int | None = None
        # The codes that the client may print for it.
        self.refused_with: list[str] = []
        # What last happened to it, as the end of a sentence that begins with its name.
        self.story = "was never sent"

    def __str__(self) -> str:
        return f"move {self.number}"

    @property
    def action(self) -> Message:
        """What the client should send."""
        target = self.offer.get("targets", [()])[-1]
        return dict(self.offer["action"], **dict(zip("xy", target, strict=False)))

    @property
    def is_made(self) -> bool:
        return self.made_as is not None

    def answered(self, code: str) -> None:
        sent = [f"`{key}` {self.request[key]}" for key in ("id", "n") if key in self.request]
        self.story = f"got `{code}` when it was sent with {' and '.join(sent)}"
        if code not in ("ok", ErrorCode.STALE, ErrorCode.NOT_ATTACHED):
            self.refused_with.append(code)


class Moves:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._all = [Move(number, step) for number, step in enumerate(steps, 1)]
        self._by_name = {move.name: move for move in self._all}
        self.last = self._all[-1]
        self._printed = 0

    def offers(self) -> list[Message]:
        return [move.offer for move in self._all if not move.is_made]

    def sent(self, request: Message) -> Move:
        """The move that an `act` asks for."""
        name = request["action"].get("do")
        if not isinstance(name, str) or name not in self._by_name:
            raise Fault(f"it sent the action {shown(request['action'])}, which was not offered")
        move = self._by_name[name]
        if difference := first_difference(move.action, request["action"], "action"):
            rule = "An offer's action goes back as it came"
            rule += ", with the `x` and `y` of its last target" if "targets" in move.offer else ""
            raise Fault(f"in {move}, {difference}. {rule}")
        if move.sends == _MOST_SENDS:
            raise Fault(f"it sent {move} over {_MOST_SENDS} times. The move last {move.story}")
        move.sends, move.request = move.sends + 1, request
        return move

    def check_turn(self, move: Move) -> None:
        """The move is about to take effect."""
        if move.is_made:
            how = f"with `n` {move.request['n']}" if "n" in move.request else "with no `n`"
            raise Fault(
                f"it made {move} twice. The move {move.story}, and it sent it again {how}. "
                f"It should have kept the `n` {move.made_as}, and compared that with `acts`"
            )
        for other in self._all:
            if other.number < move.number and not (other.is_made or other.refused_with):
                raise Fault(
                    f"it lost {other}, which {other.story}. "
                    f"It went on to {move}, and should have sent {other} first"
                )
            if other.number > move.number and other.is_made:
                raise Fault(f"it made {move} after {other}, and should have kept their order")

    @property
    def unprinted(self) -> Move | None:
        """The first move whose outcome the client still owes."""
        return self._all[self._printed] if self._printed < len(self._all) else None

    def printed(self, outcome: Any, *, run_lost: bool) -> None:
        if (move := self.unprinted) is None:
            raise Fault(f"it printed more outcomes than the {len(self._all)} moves")
        self._printed += 1
        right = ["ok"] if move.is_made else move.refused_with
        if outcome in right or (outcome == ErrorCode.STORAGE and outcome in move.refused_with):
            return
        # The protocol has no code for a move that the client itself drops with the run.
        if run_lost and outcome != "ok" and not move.is_made:
            return
        if right:
            advice = f"printed {shown(right[-1])}"
        else:
            advice = "sent it again" if move.sends else "sent it and waited for its own reply"
        raise Fault(
            f"it printed the outcome {shown(outcome)} for {move}, which {move.story}. "
            f"It should have {advice}"
        )
