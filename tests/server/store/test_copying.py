import pytest

from tests.server.store.shelf import Shelf, news
from tests.support.toy_games import Tally
from tickhold_protocol import encode
from tickhold_server.config.errors import OperatorError
from tickhold_server.store import (
    StorageError,
    chat,
    cluster,
    legends,
    map_files,
    membership,
    orders,
    ownership,
    schema,
    seats,
    tails,
)
from tickhold_server.store.copying import copy_store
from tickhold_server.store.membership import Joiner
from tickhold_server.store.rooms import Choices


@pytest.fixture
def target(engine, open_on):
    """A database of the other engine."""
    return open_on("postgresql" if engine == "sqlite" else "sqlite")


def fill_a_room(tx, account, run):
    choices = Choices(
        **dict.fromkeys(("kind", "game", "mode", "map", "map_name", "options"), "a"),
        fewest=2,
        size=2,
        public=1,
        minutes=0.5,
        turn_seconds=None,
    )
    code = membership.open_room(tx, Joiner(account, "here", 1), choices, "{}", 1, 0)
    chat.add(tx, code, account, "a\0\1b", 0, 1)
    seats.add(tx, run, [account])
    orders.give(tx, run, orders.Kind.RESIGN)
    tx.change("INSERT INTO kicks VALUES (?, ?)", code, account)
    tx.change("INSERT INTO entrants VALUES (?, ?, ?, 0, 'won', 1, '', 1)", code, account, run)
    # As it is in any copy.
    tx.change("UPDATE rooms SET due_at = 0")


def fill(shelf):
    account = shelf.account()
    shelf.finish(account, 5)
    run = shelf.start(account, daily="2030-01-01", seed="a\0\1b")
    for seq in range(150):
        shelf.store(news(run, seq + 1, from_seq=seq))
    shelf.write(ownership.keep_unreplayed, shelf.read(ownership.load, run.id), "why")
    shelf.write(map_files.keep, run.id, account.id, "{}")
    shelf.write(fill_a_room, account.id, run.id)
    shelf.write(legends.keep, {"tally": encode(Tally.description.legend)})
    return run


def test_every_table_is_either_copied_or_left_on_purpose(open_on):
    tables = Shelf(open_on("sqlite")).read(
        lambda tx: tx.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    )
    assert {name for (name,) in tables} == {*schema.LASTING_TABLES, *schema.PASSING_TABLES}


def test_a_copy_has_every_row_and_no_owners(shelf, target):
    run = fill(shelf)
    counts = copy_store(shelf.database, target)
    assert all(counts.values())
    shelf.write(ownership.release, run.id, run.fence)
    assert Shelf(target).contents() == shelf.contents()


def test_long_and_short_tails_go_on_in_the_other_engine(shelf, target):
    run, parts = shelf.start(shelf.account()), [b"long" * 99, b"short", b"longer" * 99, b"end"]
    for seq, part in enumerate(parts[:2]):
        shelf.store(news(run, seq + 1, from_seq=seq, recording=part))
    copy_store(shelf.database, target)
    copy = Shelf(target)
    for seq, part in enumerate(parts[2:], 2):
        copy.store(news(run, seq + 1, from_seq=seq, recording=part))
    assert copy.read(tails.open_chunk, run.id) == b"".join(parts)
    assert copy.read(tails.patches_after, run.id, 1) == b"".join(parts[1:])
    # One of the two long ones was written by PostgreSQL.
    assert target.rows("SELECT COUNT(*) FROM tails WHERE LENGTH(recording) > 99") == [(1,)]


def test_a_store_that_nobody_joined_gives_way(shelf, target):
    Shelf(target)
    copy_store(shelf.database, target)
    assert Shelf(target).identity == shelf.identity


def test_a_store_with_accounts_is_left_alone(shelf, target):
    taken = Shelf(target)
    taken.account("bob")
    before = taken.contents()
    with pytest.raises(OperatorError, match="already has accounts"):
        copy_store(shelf.database, target)
    assert taken.contents() == before


def test_a_store_that_is_being_served_is_left_alone(open_on):
    served = Shelf(open_on("postgresql"))
    served.write(cluster.heartbeat, "server")
    with pytest.raises(OperatorError, match="in use"):
        copy_store(Shelf(open_on("sqlite")).database, served.database)


def test_a_copy_that_fails_leaves_nothing(shelf, target):
    fill(shelf)
    shelf.write(lambda tx: tx.change("ALTER TABLE bests ADD COLUMN surprise TEXT"))
    with pytest.raises(StorageError):
        copy_store(shelf.database, target)
    with target.transaction(write=False) as tx:
        assert schema.stored_version(tx) == 0


def test_a_later_release_copies_an_old_store_as_it_is(shelf, target, monkeypatch):
    fill(shelf)
    released = list(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "ALTER TABLE wins ADD COLUMN hat TEXT"])
    copy_store(shelf.database, target)
    with target.transaction(write=False) as tx:
        assert schema.stored_version(tx) == len(released)
    assert [row[1:] for row in Shelf(target).contents()["wins"]] == [("tally", "easy", None)]
