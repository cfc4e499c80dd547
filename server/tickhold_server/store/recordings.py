"""Reading recordings."""

from msgspec import Struct

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import runs, tails
from tickhold_server.store.database import Transaction


class Chunk(Struct, frozen=True):
    """A view at `first_seq` and the patches after it."""

    first_seq: int
    data: bytes
    compressed: bool


def chunk_at(tx: Transaction, run_id: str, seq: int) -> Chunk:
    """The latest chunk that begins at or before `seq`, be it closed or still open."""
    closed = tx.row(
        "SELECT first_seq, last_seq, data FROM chunks WHERE run = ? AND first_seq <= ?"
        " ORDER BY first_seq DESC LIMIT 1",
        *(run_id, seq),
    )
    if closed is None:
        runs.find(tx, run_id)
        raise RequestError(ErrorCode.NOT_FOUND, "This run's recording is no longer kept.")
    first_seq, last_seq, data = closed
    if seq >= last_seq and (still_open := tails.open_chunk(tx, run_id)):
        return Chunk(last_seq, still_open, compressed=False)
    return Chunk(first_seq, data, compressed=True)
