"""Opening a run. It belongs to one server at a time, and the database decides which."""

from msgspec import Struct

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import map_files, notices, recordings, runs, scores
from tickhold_server.store.database import Transaction
from tickhold_server.store.progress import Progress, write
from tickhold_server.store.runs import Run


class Save(Struct, frozen=True):
    """A run as stored: the compressed snapshot of its last checkpoint and the journal since."""

    run: Run
    version: int
    data: bytes
    journal: bytes
    # The seq at which the checkpoint was made.
    checkpoint_seq: int
    # None if the recording is no longer kept.
    last_chunk: recordings.Chunk | None
    # How many watch it through the store, as they do in a cluster.
    spectators: int = 0


class Quota(Struct, frozen=True):
    unfinished_runs: int
    bytes: int


def create(
    tx: Transaction,
    run: Run,
    board: scores.Leaderboard | None,
    first: Progress,
    quota: Quota,
    map_text: str | None = None,
) -> None:
    """Store a new run, open on the server that it names."""
    now = run.attached_at
    _check_quota(tx, run.account, quota)
    if run.daily and not tx.change(
        "INSERT INTO daily_attempts VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        *(run.account, run.daily, run.game),
    ):
        raise RequestError(
            ErrorCode.LIMIT, "You have had today's attempt. The next starts at midnight UTC."
        )
    if board:
        scores.add_board(tx, board, now)
    tx.change(
        "INSERT INTO runs (id, account, game, mode, map, map_name, seed, daily, private, board,"
        " rules_version, owner, attached_at, saved_at, options, map_about)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(run.id, run.account, run.game, run.mode, run.map, run.map_name, run.seed, run.daily),
        *(run.private, run.board, run.rules_version, run.owner, now, now),
        *(run.options, run.map_about),
    )
    if map_text is not None:
        map_files.keep(tx, run.id, run.account, map_text)
    write(tx, [first], now)


def _check_quota(tx: Transaction, account: str, quota: Quota) -> None:
    if not tx.row(f"SELECT 1 FROM accounts WHERE id = ? AND banned = 0{tx.for_update}", account):
        raise RequestError(ErrorCode.UNAUTHORIZED, "This account is banned or deleted.")
    unfinished, stored = tx.rows(
        "SELECT COUNT(*) FILTER (WHERE status = 'playing'),"
        " COALESCE(SUM(save_bytes + recording_bytes), 0) FROM runs WHERE account = ?",
        account,
    )[0]
    if unfinished >= quota.unfinished_runs:
        raise RequestError(
            ErrorCode.LIMIT,
            f"You have {unfinished} unfinished runs, the most allowed. Finish or delete one.",
        )
    if stored + map_files.bytes_of(tx, account) >= quota.bytes:
        raise RequestError(
            ErrorCode.LIMIT,
            f"Your runs fill the {quota.bytes:,} bytes that an account may store. Delete some.",
        )


def claim(
    tx: Transaction,
    run_id: str,
    account: str,
    *,
    attachment: str | None,
    server: str,
    held_fence: int | None,
    now: int,
) -> Run | Save:
    """Give out a new attachment, and make `server` the owner.

    If it still is, under `held_fence`, its world in memory stands and only the run is returned.
    """
    run = runs.lock_own(tx, run_id, account)
    # An old attachment stays good until the new one plays, in case this reply is lost.
    floor = run.attachment + 1 if attachment is None else _still_good(attachment, run)
    still_held = run.owner == server and run.fence == held_fence
    tx.change(
        "UPDATE runs SET owner = ?, fence = ?, attachment = attachment + 1, attachment_floor = ?,"
        " attached_at = ? WHERE id = ?",
        *(server, run.fence if still_held else run.fence + 1, floor, now, run_id),
    )
    if still_held:
        return runs.find(tx, run_id)
    if run.owner is not None:
        notices.announce(tx, run_id)
    return load(tx, run_id)


def _still_good(attachment: str, run: Run) -> int:
    number = int(attachment) if attachment.isdecimal() and len(attachment) < 18 else 0
    if not run.attachment_floor <= number <= run.attachment:
        raise RequestError(ErrorCode.TAKEN_OVER, "This run has been played elsewhere since.")
    return number


def load(tx: Transaction, run_id: str) -> Save:
    run = runs.find(tx, run_id)
    version, data = tx.row("SELECT version, data FROM saves WHERE run = ?", run_id) or (1, b"")
    journal = tx.joined("SELECT journal AS part FROM tails WHERE run = ? ORDER BY last_seq", run_id)
    chunk = tx.row(
        "SELECT last_seq FROM chunks WHERE run = ? ORDER BY first_seq DESC LIMIT 1", run_id
    )
    checkpoint_seq = chunk[0] if chunk else run.seq
    last_chunk = recordings.chunk_at(tx, run_id, run.seq) if chunk else None
    spectators = notices.spectators(tx, run_id)
    return Save(run, version, data, journal, checkpoint_seq, last_chunk, spectators)


def keep_unreplayed(tx: Transaction, save: Save, cause: str) -> None:
    tx.change(
        "INSERT INTO unreplayed VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        *(save.run.id, save.run.seq, cause, save.version, save.data, save.journal),
    )


def release(tx: Transaction, run_id: str, fence: int) -> None:
    tx.change("UPDATE runs SET owner = NULL WHERE id = ? AND fence = ?", run_id, fence)
    notices.announce_to_spectators(tx, [run_id])


def release_all(tx: Transaction) -> None:
    """Forget the owners that a crash left behind. Only for a store that no other server uses."""
    tx.change("UPDATE runs SET owner = NULL WHERE owner IS NOT NULL")
