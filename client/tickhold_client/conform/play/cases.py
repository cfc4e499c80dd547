"""The play level. Each case is a list of moves, and what the server does to each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from tickhold_protocol import Message


class Trouble(Enum):
    """What happens the first time that a move comes with the right `n`."""

    # The connection is lost.
    CUT_BEFORE = auto()
    SHUTDOWN_BEFORE = auto()
    CUT_AFTER = auto()
    CUT_AFTER_PATCH = auto()
    # As CUT_AFTER, and again before the reply to the next `resume`.
    CUT_TWICE = auto()
    # The reply is `storage`.
    STORAGE_KEPT = auto()
    STORAGE_LOST = auto()
    # Another connection takes the run: while the client is connected, or while it is not.
    TAKEN_OVER = auto()
    CUT_AND_TAKEN_OVER = auto()
    # The reply is as usual, but something comes before it.
    SNAPSHOT_FOR_PATCH = auto()
    SEQ_GAP = auto()
    STRAY_REPLY = auto()


@dataclass(frozen=True)
class Step:
    trouble: Trouble | None = None
    # The code with which the move is refused, however often it is sent.
    refusal: str | None = None
    # Added to the offer's action, and to the offer.
    fields: Message = field(default_factory=dict)
    offer: Message = field(default_factory=dict)


@dataclass(frozen=True)
class PlayCase:
    # The last is always plain, since it ends the run.
    steps: Sequence[Step]
    seq: int = 0
    acts: int = 0
    in_room: bool = False


_PLAIN = Step()
_ILLEGAL = Step(refusal="illegal_action")


def _among_plain(*troubles: Trouble) -> list[Step]:
    return [_PLAIN, *(step for each in troubles for step in (Step(each), _PLAIN, _PLAIN))]


PLAY_CASES = {
    "act": PlayCase(
        [
            Step(fields={"dir": "up"}, offer={"key": "up"}),
            Step(fields={"item": "7", "count": 0, "sceptre": False}),
            Step(fields={"say": "żółw 🐢", "path": [[1, -2], []], "aim": {"power": 0.1}}),
            Step(fields={"id": "e1", "n": 2**32, "t": "rat"}, offer={"from_the_future": [1]}),
            _PLAIN,
        ]
    ),
    "targets": PlayCase(
        [
            Step(offer={"targets": [[0, 0], [2, -1]]}),
            Step(fields={"item": "7"}, offer={"targets": [[-1, 0]]}),
            Step(offer={"targets": [[1, -1], [2, 0], [0, 0]]}),
            _PLAIN,
        ]
    ),
    "refusals": PlayCase(
        [_PLAIN, _ILLEGAL, _PLAIN, Step(refusal="limit"), Step(refusal="out_of_season"), _PLAIN]
    ),
    "stale": PlayCase(
        [*_among_plain(Trouble.SNAPSHOT_FOR_PATCH), _ILLEGAL, *[_PLAIN] * 4], seq=40, acts=7
    ),
    "sync_reply": PlayCase([_PLAIN, Step(Trouble.SEQ_GAP), _ILLEGAL, _PLAIN, _ILLEGAL, _PLAIN]),
    "stray_reply": PlayCase(
        [_PLAIN, Step(Trouble.STRAY_REPLY), Step(Trouble.STRAY_REPLY, "illegal_action"), _PLAIN]
    ),
    "cut_before": PlayCase(_among_plain(Trouble.CUT_BEFORE, Trouble.SHUTDOWN_BEFORE)),
    "cut_after": PlayCase(_among_plain(Trouble.CUT_AFTER, Trouble.CUT_AFTER_PATCH)),
    "cut_twice": PlayCase(_among_plain(Trouble.CUT_TWICE)),
    "storage_kept": PlayCase([*_among_plain(Trouble.STORAGE_KEPT), _PLAIN]),
    "storage_lost": PlayCase([*_among_plain(Trouble.STORAGE_LOST), _PLAIN]),
    "detached": PlayCase(_among_plain(Trouble.TAKEN_OVER)),
    "taken_over": PlayCase(_among_plain(Trouble.CUT_AND_TAKEN_OVER)),
    "seat": PlayCase([_PLAIN, _PLAIN, _ILLEGAL, _PLAIN, _PLAIN], in_room=True),
    "seat_cut": PlayCase(_among_plain(Trouble.CUT_BEFORE, Trouble.CUT_AFTER), in_room=True),
    "many_moves": PlayCase([_PLAIN] * 300),
    "high_numbers": PlayCase([_PLAIN] * 12, seq=2**16 - 4, acts=2**16 - 8),
}
