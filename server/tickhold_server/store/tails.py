"""A run's tails: a row for each write since its last checkpoint.

Most writes add a tail and change nothing else, so the last tail says how the run stands. Its row
in `runs` catches up at a checkpoint, and with the first tail after one, which shows `salvage` that
there were tails.
"""

from tickhold_server.store.database import Transaction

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


def open_chunk(tx: Transaction, run_id: str) -> bytes:
    return tx.joined("SELECT recording AS part FROM tails WHERE run = ? ORDER BY last_seq", run_id)


def patches_after(tx: Transaction, run_id: str, seq: int) -> bytes:
    """The rest of the open chunk, if a write to it ended at `seq`. It holds no view."""
    tails = tx.rows(
        "SELECT last_seq, recording FROM tails WHERE run = ? AND last_seq >= ? ORDER BY last_seq",
        *(run_id, seq),
    )
    return b"".join(part for _, part in tails[1:]) if tails and tails[0][0] == seq else b""
