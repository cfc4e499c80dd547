"""What servers on one PostgreSQL know of each other: who is alive, and who watches what."""

from collections.abc import Mapping

from msgspec import Struct

from tickhold_server.store import notices, runs, seats, tails
from tickhold_server.store.database import Transaction
from tickhold_server.store.notices import LIVING_SERVERS, NOW
from tickhold_server.store.runs import Page, Run
from tickhold_server.store.seats import SeatRow

# Long enough for a stopped server's players to come back elsewhere while their spectators wait.
ALIVE_SECONDS = 10
_FORGOTTEN_SECONDS = 3600


class RunState(Struct, frozen=True):
    """How a run stands in the store."""

    seq: int
    fence: int
    private: int
    player: str
    # Whether a living server has it open.
    live: bool
    # By server.
    spectators: dict[str, int]
    seats: tuple[SeatRow, ...] = ()

    def spectators_apart_from(self, server: str) -> int:
        return sum(self.spectators.values()) - self.spectators.get(server, 0)


def heartbeat(tx: Transaction, server: str) -> None:
    tx.change(
        f"INSERT INTO servers VALUES (?, {NOW} + ?)"
        " ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until",
        *(server, ALIVE_SECONDS * 1_000_000),
    )


def forget_dead_servers(tx: Transaction) -> None:
    """Tidy up after servers that are long gone. One that does come back finds itself fenced."""
    for (server,) in tx.rows(
        f"DELETE FROM servers WHERE alive_until < {NOW} - ? RETURNING id",
        _FORGOTTEN_SECONDS * 1_000_000,
    ):
        tx.change("DELETE FROM audiences WHERE server = ?", server)
        tx.change("UPDATE runs SET owner = NULL, fence = fence + 1 WHERE owner = ?", server)


def owned_by(tx: Transaction, server: str) -> dict[str, int]:
    """Each run that is marked as open on a server, with its fence."""
    return dict(tx.rows("SELECT id, fence FROM runs WHERE owner = ?", server))


def run_states(tx: Transaction, run_ids: list[str]) -> dict[str, RunState]:
    """Deleted runs are left out."""
    audiences = _audiences(tx, run_ids)
    rows = tx.rows(
        f"SELECT r.id, GREATEST(seq, {tails.LAST_SEQ}), fence, private, a.name,"
        f" COALESCE(owner IN {LIVING_SERVERS}, FALSE)"
        " FROM runs r LEFT JOIN accounts a ON a.id = r.account WHERE r.id = ANY(?)"
        " AND r.status <> ?",
        *(run_ids, runs.DELETED),
    )
    shared = seats.of_runs(tx, [row[0] for row in rows if row[4] is None])
    return {
        run: RunState(
            seq, fence, private, player or "", live, audiences.get(run, {}), shared.get(run, ())
        )
        for run, seq, fence, private, player, live in rows
    }


def being_played(tx: Transaction, run_id: str) -> tuple[Run, RunState] | None:
    state = run_states(tx, [run_id]).get(run_id) if runs.is_id(run_id) else None
    return (runs.find(tx, run_id), state) if state and state.live else None


def living_owner(tx: Transaction, run_id: str) -> str | None:
    row = tx.row(f"SELECT owner FROM runs WHERE id = ? AND owner IN {LIVING_SERVERS}", run_id)
    return row[0] if row else None


def played_by(tx: Transaction, accounts: list[str]) -> dict[str, list[str]]:
    """The runs that each account has open on a living server, the last attached first."""
    played: dict[str, list[str]] = {}
    for account, run in tx.rows(
        "SELECT COALESCE(s.account, r.account), id"
        " FROM runs r LEFT JOIN seats s ON run = id AND present = 1"
        f" WHERE COALESCE(s.account, r.account) = ANY(?) AND owner IN {LIVING_SERVERS}"
        " AND owner IS NOT NULL ORDER BY attached_at DESC",
        accounts,
    ):
        played.setdefault(account, []).append(run)
    return played


def live(
    tx: Transaction, today: str, before: str | None, limit: int, viewer: str = ""
) -> tuple[Page, dict[str, int]]:
    """A page of the runs being played on living servers, and how many watch each."""
    page = runs.live(tx, today, before, limit, viewer, owners=LIVING_SERVERS)
    audiences = _audiences(tx, [run.id for run in page.runs])
    return page, {run.id: sum(audiences.get(run.id, {}).values()) for run in page.runs}


def _audiences(tx: Transaction, run_ids: list[str]) -> dict[str, dict[str, int]]:
    audiences: dict[str, dict[str, int]] = {}
    for run, server, count in tx.rows(
        "SELECT run, server, spectators FROM audiences"
        f" WHERE run = ANY(?) AND server IN {LIVING_SERVERS}",
        run_ids,
    ):
        audiences.setdefault(run, {})[server] = count
    return audiences


def set_audiences(tx: Transaction, server: str, counts: Mapping[str, int]) -> None:
    for run, count in counts.items():
        if count:
            tx.change(
                "INSERT INTO audiences VALUES (?, ?, ?)"
                " ON CONFLICT (run, server) DO UPDATE SET spectators = excluded.spectators",
                *(run, server, count),
            )
        else:
            tx.change("DELETE FROM audiences WHERE run = ? AND server = ?", run, server)
        notices.announce(tx, run)
