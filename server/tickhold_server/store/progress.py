"""Writing what has happened in many worlds, in one commit."""

from msgspec import Struct

from tickhold_server.store import notices, seats, tails, wins
from tickhold_server.store.compression import compress
from tickhold_server.store.database import Transaction, in_bulk
from tickhold_server.store.scores import refresh_best
from tickhold_server.store.seats import SeatProgress


class Ending(Struct, frozen=True):
    status: str
    score: int
    ranked: bool
    # When the game ended, if not at the commit. It orders the winners of a race.
    at: int | None = None
    # Those that were not taken back.
    actions: int = 0


class Checkpoint(Struct, frozen=True):
    """A snapshot, which makes the journal needless and closes a chunk of the recording."""

    version: int
    snapshot: bytes
    # The seq of the view that the chunk begins with.
    first_seq: int
    ending: Ending | None


class Progress(Struct, frozen=True):
    """One world's news since its last write."""

    run: str
    fence: int
    # The write is refused unless the store stands here, so a journal never has a gap.
    from_seq: int
    seq: int
    acts: int
    tick: int
    summary: str
    speed: int
    # The attachment that played, or 0.
    played_by: int
    journal: bytes
    recording: bytes
    checkpoint: Checkpoint | None
    # Whether the server gives the run up.
    release: bool
    # Those of a shared run that have changed.
    seats: tuple[SeatProgress, ...] = ()
    # Whether an undo has made the run unranked, or taken it out of a defeat.
    has_undo: bool = False


def write(tx: Transaction, batch: list[Progress], now: int) -> set[str]:
    """Store a batch, and return the runs that were refused: deleted, taken over or out of step."""
    _lock(tx, batch)
    refused, rows_due = _check(tx, batch)
    batch = [each for each in batch if each.run not in refused]
    new_tails, new_rows = [], []
    # A microsecond apart, so that "last played first" also holds within one commit.
    for at, each in enumerate(batch, now):
        standing = (each.acts, each.tick, at, each.speed, each.summary)
        is_tail = each.recording and not each.checkpoint
        if is_tail:
            recording, compressed = tails.pack(tx, each.recording)
            new_tails.append((each.run, each.seq, each.journal, recording, *standing, compressed))
        if not is_tail or each.run in rows_due:
            new_rows.append((each.run, each.seq, *standing, each.played_by))
    for values, parameters in in_bulk(new_tails):
        tx.change(f"INSERT INTO tails VALUES {values}", *parameters)
    for values, parameters in in_bulk(new_rows):
        tx.change(
            "UPDATE runs SET seq = column2, acts = column3, tick = column4, saved_at = column5,"
            " speed = column6, summary = column7, attachment_floor ="
            " CASE WHEN column8 > attachment_floor THEN column8 ELSE attachment_floor END"
            f" FROM (VALUES {values}) AS news WHERE id = column1",
            *parameters,
        )
    for each in batch:
        for seat in each.seats:
            seats.write(tx, each.run, seat)
        if each.has_undo:
            _reopen_unranked(tx, each.run)
        if each.checkpoint:
            _checkpoint(tx, each, each.checkpoint, now)
    for values, parameters in in_bulk([[each.run] for each in batch if each.release]):
        tx.change(f"UPDATE runs SET owner = NULL WHERE id IN (VALUES {values})", *parameters)
    notices.announce_to_spectators(tx, (each.run for each in batch))
    return refused


def _lock(tx: Transaction, batch: list[Progress]) -> None:
    """Hold the runs whose fence is ours, always in the same order. A claim locks its run too.

    It is a statement by itself because one that waits for a lock does not see the tails that were
    added meanwhile. A lone server's transaction holds everything already.
    """
    if tx.shared:
        tx.change(
            "SELECT FROM runs JOIN unnest(?::TEXT[], ?::BIGINT[]) AS ours (id, fence)"
            f" USING (id, fence) ORDER BY id{tx.for_update}",
            *([each.run for each in batch], [each.fence for each in batch]),
        )


def _check(tx: Transaction, batch: list[Progress]) -> tuple[set[str], set[str]]:
    """The runs whose fence or seq is not ours, and those whose row must change even for a tail.

    The usual write, which follows a tail and is by an attachment that has played, fetches no row.
    """
    refused, rows_due = set(), set()
    asked = [(each.run, each.fence, each.from_seq, each.played_by) for each in batch]
    for values, parameters in in_bulk(asked):
        for run, has_fence, from_seq, seq, last_tail in tx.rows(
            f"SELECT column1, fence = column2, column3, seq, {tails.LAST_SEQ}"
            f" FROM (VALUES {values}) AS news LEFT JOIN runs r ON id = column1"
            f" WHERE (fence = column2 AND {tails.LAST_SEQ} = column3 AND seq <= column3"
            " AND attachment_floor >= column4) IS NOT TRUE",
            *parameters,
        ):
            if has_fence and from_seq == max(seq, last_tail or 0):
                rows_due.add(run)
            else:
                refused.add(run)
    return refused, rows_due


def _checkpoint(tx: Transaction, progress: Progress, checkpoint: Checkpoint, now: int) -> None:
    run = progress.run
    save = compress(checkpoint.snapshot)
    tx.change(
        "INSERT INTO saves VALUES (?, ?, ?)"
        " ON CONFLICT (run) DO UPDATE SET version = excluded.version, data = excluded.data",
        *(run, checkpoint.version, save),
    )
    recording = tails.open_chunk(tx, run) + progress.recording
    tx.change("DELETE FROM tails WHERE run = ?", run)
    chunk = compress(recording) if recording else b""
    if chunk:
        # A run's first chunk holds only its opening view, and gives way to one with patches.
        tx.change(
            "INSERT INTO chunks VALUES (?, ?, ?, ?) ON CONFLICT (run, first_seq)"
            " DO UPDATE SET last_seq = excluded.last_seq, data = excluded.data",
            *(run, checkpoint.first_seq, progress.seq, chunk),
        )
    tx.change(
        "UPDATE runs SET save_bytes = ?, recording_bytes = recording_bytes + ? WHERE id = ?",
        *(len(save), len(chunk), run),
    )
    if checkpoint.ending:
        _end(tx, run, checkpoint.ending, now)


def _reopen_unranked(tx: Transaction, run: str) -> None:
    [(account, board)] = tx.rows("SELECT account, board FROM runs WHERE id = ?", run)
    tx.change(
        "UPDATE runs SET status = 'playing', score = NULL, ended_at = NULL, board = NULL"
        " WHERE id = ?",
        run,
    )
    if board and tx.change("DELETE FROM bests WHERE run = ?", run):
        refresh_best(tx, account, board)


def _end(tx: Transaction, run: str, ending: Ending, now: int) -> None:
    ended = tx.row(
        "UPDATE runs SET status = ?, score = ?, ended_at = ?,"
        " board = CASE WHEN ? = 1 THEN board END"
        " WHERE id = ? AND status = 'playing' RETURNING account, game, map, mode, board",
        *(ending.status, ending.score, ending.at or now, int(ending.ranked), run),
    )
    if ended is None:
        return
    account, game, map_id, mode, board = ended
    if ending.status == "won" and account:
        wins.add(tx, account, wins.MapWin(game, map_id, mode, ending.score, ending.actions))
    if board:
        refresh_best(tx, account, board)
