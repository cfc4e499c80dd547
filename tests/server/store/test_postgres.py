"""What only a database with several servers on it has to do."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.store.shelf import Shelf, news
from tests.support.waiting import eventually
from tickhold_server.config.errors import OperatorError
from tickhold_server.store import StorageError, cluster, notices, ownership, progress, runs, schema


@pytest.fixture
def engine():
    return "postgresql"


def outlive(shelf, server, seconds):
    sql = "UPDATE servers SET alive_until = alive_until - ? WHERE id = ?"
    shelf.write(lambda tx: tx.change(sql, seconds * 10**6, server))


def test_servers_that_start_together_migrate_once(engine, open_on):
    databases, together = [open_on(engine) for _ in range(6)], threading.Barrier(6)

    def start(database):
        together.wait()
        return Shelf(database)

    with ThreadPoolExecutor(6) as pool:
        shelves = list(pool.map(start, databases))
    assert len({shelf.identity for shelf in shelves}) == 1
    assert len(shelves[0].contents()["store"]) == 1


def test_the_schema_does_not_change_under_a_living_server(shelf, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM wins"])
    shelf.write(cluster.heartbeat, "old")
    with pytest.raises(OperatorError, match="Stop every server"):
        shelf.write(schema.migrate)
    outlive(shelf, "old", cluster.ALIVE_SECONDS)
    assert shelf.write(schema.migrate) == shelf.identity


def test_a_server_frozen_in_a_write_loses_its_locks_and_the_write(shelf, engine, open_on):
    run, other = shelf.start(shelf.account()), Shelf(open_on(engine))

    def freeze_before_the_commit(tx):
        progress.write(tx, [news(run, 1)], 1)
        other.claim(run, "there")

    with pytest.raises(StorageError):
        shelf.write(freeze_before_the_commit)
    assert shelf.store(news(run, 1)) == {run.id}
    assert (shelf.find(run).owner, shelf.find(run).seq) == ("there", 0)


class TestRaces:
    """The second of two transactions begins while the first has not committed."""

    @pytest.fixture
    def run(self, shelf):
        run = shelf.start(shelf.account())
        shelf.store(news(run, 1))
        return run

    @pytest.fixture
    def race(self, shelf, engine, open_on):
        other, onlooker = Shelf(open_on(engine)), open_on(engine)
        [(backend,)] = other.database.rows("SELECT pg_backend_pid()")

        def race(first, second):
            with ThreadPoolExecutor(1) as pool, shelf.database.transaction(write=True) as tx:
                first(tx)
                outcome = pool.submit(second, other)
                eventually(lambda: onlooker.rows(f"SELECT pg_blocking_pids({backend})")[0][0])
            return outcome.result()

        return race

    def test_a_claim_waits_for_a_write_and_has_it(self, run, race):
        save = race(
            lambda tx: progress.write(tx, [news(run, 2, from_seq=1)], 1),
            lambda other: other.claim(run, "there"),
        )
        assert (save.run.seq, save.journal) == (2, b"j1j2")

    def test_a_write_waits_for_a_claim_and_is_refused(self, run, race):
        assert race(
            lambda tx: ownership.claim_unattended(tx, run.id, ownership.Claim(server="there")),
            lambda other: other.store(news(run, 2, from_seq=1)),
        ) == {run.id}

    def test_of_two_writes_from_one_seq_the_second_is_refused(self, run, race):
        assert race(
            lambda tx: progress.write(tx, [news(run, 2, from_seq=1)], 1),
            lambda other: other.store(news(run, 3, from_seq=1)),
        ) == {run.id}


def test_a_connection_that_died_while_idle_is_replaced_unnoticed(shelf, engine, open_on):
    [(backend,)] = shelf.read(lambda tx: tx.rows("SELECT pg_backend_pid()"))
    assert open_on(engine).rows(f"SELECT pg_terminate_backend({backend}, 60000)") == [(True,)]
    assert shelf.account().name == "ada"


def test_commits_are_synced_whatever_the_database_prefers(shelf, engine, open_on):
    [(name,)] = shelf.database.rows("SELECT current_database()::TEXT")
    shelf.database.change(f"ALTER DATABASE {name} SET synchronous_commit = off")
    assert open_on(engine).rows("SELECT current_setting('synchronous_commit')") == [("on",)]


def test_a_dead_servers_runs_and_spectators_do_not_count(shelf):
    run = shelf.start(shelf.account())
    for server, count in [("here", 1), ("there", 2)]:
        shelf.write(cluster.heartbeat, server)
        shelf.write(cluster.set_audiences, server, {run.id: count})

    def listed():
        return shelf.read(cluster.live, "2030-01-01", None, 10)[1]

    assert listed() == {run.id: 3}
    outlive(shelf, "there", cluster.ALIVE_SECONDS)
    assert (listed(), shelf.read(notices.spectators, run.id)) == ({run.id: 1}, 1)
    outlive(shelf, "here", cluster.ALIVE_SECONDS)
    assert (listed(), shelf.read(cluster.being_played, run.id)) == ({}, None)


def test_a_server_that_is_long_gone_is_forgotten_and_fenced(shelf):
    account = shelf.account()
    gone, away = shelf.start(account, owner="gone"), shelf.start(account, owner="away")
    for server, seconds in [("gone", 7200), ("away", 60)]:
        shelf.write(cluster.heartbeat, server)
        outlive(shelf, server, seconds)
    shelf.write(cluster.forget_dead_servers)
    assert shelf.store(news(gone, 1), news(away, 1)) == {gone.id}
    assert [shelf.read(runs.find, run.id).owner for run in (gone, away)] == [None, "away"]
