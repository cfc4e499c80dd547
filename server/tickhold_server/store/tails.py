"""A run's tails: a row for each write since its last checkpoint.

Most writes add a tail and change nothing else, so the last tail says how the run stands. Its row
in `runs` catches up at a checkpoint, and with the first tail after one, which shows `salvage` that
there were tails.
"""

from tickhold_server.store.compression import compress, decompress
from tickhold_server.store.database import DamageError, Transaction

# A shorter recording would hardly shrink.
_LEAST_BYTES_TO_COMPRESS = 256
# A longer one, which holds a large map's view, takes longer to write than to compress.
_MOST_BYTES_UNCOMPRESSED = 64 * 1024

# These are for a query of `runs r`.
LAST_SEQ = "(SELECT MAX(last_seq) FROM tails WHERE run = r.id)"
JOIN_LAST = f"LEFT JOIN tails t ON t.run = r.id AND t.last_seq = {LAST_SEQ} AND t.last_seq > r.seq"
# With `JOIN_LAST`, the columns of `runs` as they now stand.
CURRENT = {
    "seq": "COALESCE(t.last_seq, r.seq)",
    **{name: f"COALESCE(t.{name}, r.{name})" for name in ("acts", "tick", "speed", "summary")},
    # So that the index of `runs` is enough to order finished runs, of which there may be many.
    "saved_at": "COALESCE(CASE WHEN r.status = 'playing' THEN t.saved_at END, r.saved_at)",
}


def journal(tx: Transaction, run_id: str) -> bytes:
    return tx.joined("SELECT journal AS part FROM tails WHERE run = ? ORDER BY last_seq", run_id)


def pack(tx: Transaction, recording: bytes) -> tuple[bytes, int]:
    """A tail's `recording` and `compressed`.

    A cluster runs out of its database's log first, and a lone server out of CPU.
    """
    size = len(recording)
    if size > _MOST_BYTES_UNCOMPRESSED or (tx.shared and size >= _LEAST_BYTES_TO_COMPRESS):
        return compress(recording), 1
    return recording, 0


def unpack(recording: bytes, compressed: int) -> bytes:
    try:
        return decompress(recording) if compressed else recording
    except ValueError as error:
        raise DamageError("this run's recording is damaged") from error


def open_chunk(tx: Transaction, run_id: str) -> bytes:
    if tx.shared or tx.row("SELECT 1 FROM tails WHERE run = ? AND compressed = 1", run_id):
        return _recording_after(tx, run_id, 0)
    return tx.joined("SELECT recording AS part FROM tails WHERE run = ? ORDER BY last_seq", run_id)


def patches_after(tx: Transaction, run_id: str, seq: int) -> bytes:
    """The rest of the open chunk, if a write to it ended at `seq`. It holds no view."""
    has_ended = tx.row("SELECT 1 FROM tails WHERE run = ? AND last_seq = ?", run_id, seq)
    return _recording_after(tx, run_id, seq) if has_ended else b""


def _recording_after(tx: Transaction, run_id: str, seq: int) -> bytes:
    rows = tx.rows(
        "SELECT recording, compressed FROM tails WHERE run = ? AND last_seq > ? ORDER BY last_seq",
        *(run_id, seq),
    )
    return b"".join(unpack(*row) for row in rows)
