"""Opening a run. It belongs to one server at a time, and the database decides which."""

from collections.abc import Iterable

from msgspec import Struct

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.store import accounts, map_files, notices, recordings, runs, scores, tails
from tickhold_server.store.database import Transaction
from tickhold_server.store.progress import Progress, write
from tickhold_server.store.runs import Run

# The columns of a new run that its `Run` gives, besides the account.
_GIVEN = (
    *("id", "game", "mode", "map", "map_name", "map_about", "options", "seed", "daily", "private"),
    *("board", "rules_version", "owner", "attached_at", "room", "racing", "starts_at"),
    *("ends_at", "turn_seconds"),
)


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
    accounts.lock(tx, run.account)
    check_quota(tx, run.account, quota)
    if run.daily and not tx.change(
        "INSERT INTO daily_attempts VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        *(run.account, run.daily, run.game),
    ):
        raise RequestError(
            ErrorCode.LIMIT, "You have had today's attempt. The next starts at midnight UTC."
        )
    if board:
        scores.add_board(tx, board, now)
    insert(tx, run, map_text)
    write(tx, [first], now)


def insert(tx: Transaction, run: Run, map_text: str | None) -> None:
    tx.change(
        f"INSERT INTO runs (account, saved_at, {', '.join(_GIVEN)})"
        f" VALUES (?, ?{', ?' * len(_GIVEN)})",
        *(run.account or None, run.attached_at, *(getattr(run, name) for name in _GIVEN)),
    )
    if map_text is not None:
        map_files.keep(tx, run.id, run.account, map_text)


def check_quota(tx: Transaction, account: str, quota: Quota) -> None:
    unfinished, stored = _usage(tx, account)
    if unfinished >= quota.unfinished_runs:
        raise RequestError(
            ErrorCode.LIMIT,
            f"You have {unfinished} unfinished runs, the most allowed. Finish or delete one.",
        )
    if stored >= quota.bytes:
        raise too_many_bytes(quota)


def over_quota(tx: Transaction, account_ids: Iterable[str], quota: Quota) -> set[str]:
    return {account for account in account_ids if _usage(tx, account)[1] >= quota.bytes}


def too_many_bytes(quota: Quota) -> RequestError:
    message = f"Your runs fill the {quota.bytes:,} bytes that an account may store. Delete some."
    return RequestError(ErrorCode.LIMIT, message)


def _usage(tx: Transaction, account: str) -> tuple[int, int]:
    """Unfinished runs, and bytes. A shared run counts in full for each member who has it."""
    alone = "SELECT status, save_bytes + recording_bytes AS bytes FROM runs WHERE account = ?"
    shared = (
        "SELECT s.status, save_bytes + recording_bytes FROM seats s JOIN runs ON id = run"
        " WHERE s.account = ? AND hidden = 0"
    )
    unfinished, stored = tx.rows(
        "SELECT COUNT(*) FILTER (WHERE status = 'playing'), COALESCE(SUM(bytes), 0)"
        f" FROM ({alone} UNION ALL {shared}) AS own",
        *(account, account),
    )[0]
    return unfinished, stored + map_files.bytes_of(tx, account)


class Claim(Struct, frozen=True, kw_only=True):
    """A server's wish to have a run open."""

    server: str
    # That of its open world, if it has one.
    held_fence: int | None = None
    # A server that has stopped answering, though it may still count as living.
    silent: str | None = None


class OwnedElsewhere(RequestError):
    """Another server has the run open, and others play it there."""

    def __init__(self) -> None:
        super().__init__(ErrorCode.FULL, "The run is moving to another server.", moved=True)


def claim(
    tx: Transaction, run_id: str, account: str, attachment: str | None, by: Claim, now: int
) -> Run | Save:
    """Give out a new attachment, and take the run.

    If the server has held it all along, its world in memory stands and only the run is returned.
    """
    run = runs.lock_own(tx, run_id, account)
    own = run.as_played_by(account)
    # An old attachment stays good until the new one plays, in case this reply is lost.
    floor = own.attachment + 1 if attachment is None else _still_good(attachment, own)
    table, key = ("seats", "run") if run.seats else ("runs", "id")
    tx.change(
        f"UPDATE {table} SET attachment = attachment + 1, attachment_floor = ?"
        f" WHERE {key} = ? AND account = ?",
        *(floor, run_id, account),
    )
    if run.seats:
        _check_free(tx, run, by)
    return _take(tx, run, by, now)


def reclaim(
    tx: Transaction, run_id: str, account: str, attachment: str | None, by: Claim
) -> Run | Save:
    """Take a shared run for a connection that still has the seat, since its world has gone."""
    run = runs.lock_own(tx, run_id, account)
    if attachment != str(run.as_played_by(account).attachment):
        raise _taken_over()
    _check_free(tx, run, by)
    return _take(tx, run, by, run.attached_at)


def claim_unattended(tx: Transaction, run_id: str, by: Claim) -> Run | Save:
    """Take a run to change it with no player, unless it is being played elsewhere."""
    run = runs.lock(tx, run_id)
    _check_free(tx, run, by)
    return _take(tx, run, by, run.attached_at)


def _check_free(tx: Transaction, run: Run, by: Claim) -> None:
    if run.owner not in (None, by.server, by.silent) and notices.is_living(tx, run.owner):
        raise OwnedElsewhere


def _take(tx: Transaction, run: Run, by: Claim, attached_at: int) -> Run | Save:
    still_held = run.owner == by.server and run.fence == by.held_fence
    tx.change(
        "UPDATE runs SET owner = ?, fence = ?, attached_at = ? WHERE id = ?",
        *(by.server, run.fence if still_held else run.fence + 1, attached_at, run.id),
    )
    if still_held:
        return runs.find(tx, run.id)
    if run.owner is not None:
        notices.announce(tx, run.id)
    return load(tx, run.id)


def _taken_over() -> RequestError:
    return RequestError(ErrorCode.TAKEN_OVER, "This run has been played elsewhere since.")


def _still_good(attachment: str, run: Run) -> int:
    number = int(attachment) if attachment.isdecimal() and len(attachment) < 18 else 0
    if not run.attachment_floor <= number <= run.attachment:
        raise _taken_over()
    return number


def load(tx: Transaction, run_id: str) -> Save:
    run = runs.find(tx, run_id)
    version, data = tx.row("SELECT version, data FROM saves WHERE run = ?", run_id) or (1, b"")
    journal = tails.journal(tx, run_id)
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
