"""Making a draft a whole store again, with as little as possible left out."""

import itertools
from operator import itemgetter

from tickhold_server.repair.drafting import Draft
from tickhold_server.store import accounts, copying, orders, schema, scores
from tickhold_server.store.runs import DELETED

_LASTING = f"runs WHERE status <> '{DELETED}'"


def mend(draft: Draft) -> None:
    _mend_identity(draft)
    _stand_in_for_accounts(draft)
    _unrank_without_boards(draft)
    _drop_orphans(draft)
    _mend_saves(draft)
    _mend_recordings(draft)
    if "seats" in draft.tables:
        _mend_seats(draft)
    _drop_orphans(draft)
    if draft.findings.tables:
        scored = "SELECT DISTINCT account, board FROM runs WHERE score IS NOT NULL"
        for account, board in draft.tx.rows(f"{scored} AND board IS NOT NULL"):
            scores.refresh_best(draft.tx, account, board)
    copying.forget_servers(draft.tx)


def _mend_identity(draft: Draft) -> None:
    if not draft.tx.row("SELECT 1 FROM store"):
        schema.add_identity(draft.tx, len(schema.MIGRATIONS))
        fault = "its identity is lost, so clients do not find their tokens, and dailies change"
        draft.findings.add("The store", fault)


def _stand_in_for_accounts(draft: Draft) -> None:
    """Its tokens still open such an account, and `account reset-password` gives it a password."""
    tables = [each for each in ("tokens", "runs", "seats") if each in draft.tables]
    named = " UNION ".join(f"SELECT account FROM {table}" for table in tables)
    lost = f"SELECT account FROM ({named}) WHERE account NOT IN (SELECT id FROM accounts)"
    for (account,) in draft.tx.rows(f"{lost} AND account IS NOT NULL"):
        name = f"lost-{account}"
        draft.tx.change(
            "INSERT INTO accounts (id, name, name_key, created_at) VALUES (?, ?, ?, 0)",
            *(account, name, accounts.name_key(name)),
        )
        draft.findings.add(f"Account {name}", "its name and password are lost, but not its runs")


def _unrank_without_boards(draft: Draft) -> None:
    unknown = "board IS NOT NULL AND board NOT IN (SELECT id FROM boards)"
    for (run_id,) in draft.tx.rows(f"UPDATE runs SET board = NULL WHERE {unknown} RETURNING id"):
        draft.findings.of_run(run_id, "its leaderboard is lost")


def _drop_orphans(draft: Draft) -> None:
    tx = draft.tx
    for table in draft.tables:
        check = "SELECT rowid, parent FROM pragma_foreign_key_check(?)"
        for rowid, parent in tx.rows(check, table):
            column = "run" if parent == "runs" else "NULL"
            row = tx.row(f"DELETE FROM {table} WHERE rowid = ? RETURNING {column}", rowid)
            if row and row[0]:
                draft.findings.of_run(row[0], "all of it is lost")
            elif row and parent not in draft.findings.tables:
                draft.findings.of_table(parent)


def _mend_saves(draft: Draft) -> None:
    tx = draft.tx
    unsaved = f"SELECT id, status FROM {_LASTING} AND id NOT IN (SELECT run FROM saves)"
    for run_id, status in tx.rows(unsaved):
        tx.change("INSERT INTO saves VALUES (?, 1, x'')", run_id)
        if status != "playing":
            draft.findings.of_run(run_id, "its save is lost, but not its score")
            continue
        draft.findings.of_run(run_id, "its save is lost, so it cannot go on")
        ending = "status = 'lost', score = 0"
        tx.change(
            f"UPDATE runs SET {ending}, board = NULL, ended_at = saved_at WHERE id = ?", run_id
        )
        if "seats" in draft.tables:
            tx.change(f"UPDATE seats SET {ending} WHERE run = ? AND status = 'playing'", run_id)


def _mend_recordings(draft: Draft) -> None:
    recorded = (
        "SELECT id, seq, ended_at, first_seq, last_seq FROM runs LEFT JOIN chunks ON run = id"
        f" WHERE status <> '{DELETED}' AND recording_bytes > 0 ORDER BY id, first_seq"
    )
    for (run_id, seq, ended_at), rows in itertools.groupby(
        draft.tx.rows(recorded), itemgetter(0, 1, 2)
    ):
        chunks = [(first, last) for *_, first, last in rows if first is not None]
        # An old recording is removed from its start, in pieces.
        may_be_expiring = ended_at and chunks and "chunks" not in draft.findings.tables
        reached = chunks[0][0] if may_be_expiring else 0
        checkpoint = _mend_tails(draft, run_id, seq)
        for first, last in [*chunks, (checkpoint, checkpoint)]:
            if first > reached or not chunks:
                _mark_lost(draft, run_id, reached, first)
            reached = last


def _mend_tails(draft: Draft, run_id: str, seq: int) -> int:
    """Take a run back to its last tail before any gap, and return the seq before its first."""
    tx, reached = draft.tx, None
    rows = tx.rows("SELECT last_seq FROM tails WHERE run = ? ORDER BY last_seq", run_id)
    kept: list[int] = [last for (last,) in rows]
    checkpoint = seq = max(seq, (draft.last_tails or {}).get(run_id, 0), *kept)
    for last in kept:
        before, has_view = draft.tails[run_id, last]
        if reached is None and has_view:
            checkpoint = before
        elif before != reached:
            break
        reached = last
    tx.change("DELETE FROM tails WHERE run = ? AND last_seq > ?", run_id, reached or 0)
    if reached is None:
        tx.change("UPDATE runs SET seq = ? WHERE id = ? AND seq < ?", seq, run_id, seq)
    elif reached < seq:
        tx.change("UPDATE runs SET seq = ? WHERE id = ? AND seq > ?", reached, run_id, reached)
        draft.findings.of_run(run_id, f"its steps {reached + 1} to {seq}, the last, are lost")
    elif draft.last_tails is None and "tails" in draft.findings.tables:
        draft.findings.of_run(run_id, f"any steps after {seq} are lost")
    return checkpoint


def _mark_lost(draft: Draft, run_id: str, first: int, last: int) -> None:
    draft.tx.change("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, x'')", run_id, first, last)
    [(seq,)] = draft.tx.rows("SELECT seq FROM runs WHERE id = ?", run_id)
    fault = f"its recording from step {first} to {last} is lost"
    may_be_tails = last == seq and first < last and "tails" in draft.findings.tables
    draft.findings.of_run(run_id, f"{fault}, and perhaps those steps" if may_be_tails else fault)


def _mend_seats(draft: Draft) -> None:
    tx = draft.tx
    for (run_id,) in tx.rows(f"SELECT id FROM {_LASTING} AND account IS NULL"):
        kept = {seat for (seat,) in tx.rows("SELECT seat FROM seats WHERE run = ?", run_id)}
        if not kept:
            tx.change("DELETE FROM runs WHERE id = ?", run_id)
            draft.findings.of_run(run_id, "all of it is lost")
            continue
        for seat in set(range(draft.seats.get(run_id, max(kept)))) - kept:
            tx.change("INSERT INTO seats (run, seat, hidden) VALUES (?, ?, 1)", run_id, seat)
            orders.give(tx, run_id, orders.Kind.REMOVE, seat)
            draft.findings.of_run(run_id, f"the player of seat {seat} is lost")
