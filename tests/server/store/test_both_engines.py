"""Every test here runs on SQLite and on PostgreSQL."""

from operator import attrgetter

import pytest

from tests.server.store.shelf import BOARD, Shelf, news
from tickhold_protocol import RequestError
from tickhold_server.config.errors import OperatorError
from tickhold_server.store import (
    StorageError,
    accounts,
    deleting,
    moderation,
    ownership,
    recordings,
    runs,
    schema,
    scores,
    tails,
    wins,
)
from tickhold_server.store.compression import decompress
from tickhold_server.store.ownership import Quota
from tickhold_server.store.progress import Checkpoint


def revoked(shelf, tokens):
    return tokens - shelf.read(accounts.of_tokens, tokens).keys()


def best(shelf):
    return [
        (row.player, row.score)
        for row in shelf.read(scores.ranking, BOARD.id, None, None, 10).scores
    ]


class TestTransactions:
    def test_an_exception_undoes_everything(self, shelf):
        def register_twice(tx):
            accounts.register(tx, "ada", None, 1)
            accounts.register(tx, "ADA", None, 2)

        assert shelf.refusal(register_twice) == "name_taken"
        assert shelf.read(accounts.by_name, "ada") is None

    def test_a_failed_statement_is_a_storage_error_and_the_next_works(self, shelf):
        with pytest.raises(StorageError, match="nowhere"):
            shelf.write(lambda tx: tx.change("DELETE FROM nowhere"))
        assert shelf.account().name == "ada"

    def test_a_read_sees_one_moment(self, shelf, engine, open_on):
        other = Shelf(open_on(engine))
        with shelf.database.transaction(write=False) as tx:
            assert accounts.by_name(tx, "ada") is None
            other.account("ada")
            assert accounts.by_name(tx, "ada") is None
        assert shelf.read(accounts.by_name, "ada")

    @pytest.mark.parametrize("text", ["a\0b", "\1\3\1\2\0\1", "'; --? $1 %s \\", "Ünï 🙂", ""])
    def test_any_text_comes_back_as_it_went_in(self, shelf, text):
        run = shelf.start(shelf.account(), seed=text, map_name=text)
        shelf.store(news(run, 1, summary=text))
        found = shelf.find(run)
        assert (found.seed, found.map_name, found.summary) == (text, text, text)


class TestSchema:
    def test_opening_again_keeps_the_identity(self, shelf):
        assert shelf.write(schema.migrate) == shelf.identity

    def test_a_newer_store_is_refused(self, shelf):
        shelf.write(lambda tx: tx.change("UPDATE store SET schema_version = 999"))
        with pytest.raises(OperatorError, match="newer release"):
            shelf.write(schema.migrate)

    @pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS)))
    def test_tails_that_a_crash_left_in_an_older_store_go_on(self, engine, open_on, version):
        database = open_on(engine)
        with database.transaction(write=True) as tx:
            schema.run_migrations(tx, 0, 1)
            schema.add_identity(tx, version)
            tx.change("INSERT INTO accounts VALUES ('a', 'ada', 'ada', NULL, 0, 0)")
            tx.change(
                "INSERT INTO runs (id, account, game, mode, map, map_name, seed, private,"
                " rules_version, attached_at, saved_at, seq, acts, tick, summary)"
                " VALUES ('1', 'a', '', '', '', '', '', 0, 1, 0, 77, 5, 2, 3, 'Old')"
            )
            for seq in (2, 5):
                tx.change(
                    "INSERT INTO tails VALUES ('1', ?, ?, ?)", seq, b"j%d" % seq, b"r%d" % seq
                )
            schema.run_migrations(tx, 1, version)
        shelf = Shelf(database)
        run = shelf.read(runs.find, "1")
        assert (run.seq, run.acts, run.tick, run.summary, run.saved_at) == (5, 2, 3, "Old", 77)
        assert shelf.store(news(run, 6, from_seq=5)) == set()
        save = shelf.read(ownership.load, "1")
        assert (save.run.seq, save.run.summary, save.journal) == (6, "At 6", b"j2j5j6")
        assert shelf.read(tails.open_chunk, "1") == b"r2r5r6"

    def test_a_migration_is_all_or_nothing(self, shelf, monkeypatch):
        released, step = list(schema.MIGRATIONS), "ALTER TABLE accounts ADD COLUMN hat TEXT"
        monkeypatch.setattr(schema, "MIGRATIONS", [*released, f"{step};\nnonsense"])
        with pytest.raises(StorageError):
            shelf.write(schema.migrate)
        monkeypatch.setattr(schema, "MIGRATIONS", [*released, step])
        shelf.write(schema.migrate)
        assert shelf.read(schema.stored_version) == len(released) + 1


class TestAccounts:
    def test_a_token_logs_in_and_is_not_stored(self, shelf):
        account, token = shelf.register("Ada")
        assert shelf.read(accounts.by_token, token)[0] == account
        assert token not in repr(shelf.contents())
        assert shelf.refusal(accounts.by_token, "\0") == "unauthorized"

    def test_only_the_newest_tokens_are_kept(self, shelf, monkeypatch):
        monkeypatch.setattr(accounts, "TOKENS_PER_ACCOUNT", 2)
        account, first = shelf.register("ada")
        later = {shelf.write(accounts.issue_token, account.id, None, shelf.now()) for _ in "ab"}
        assert revoked(shelf, {first, *later}) == {first}

    def test_changing_a_password_revokes_the_other_tokens(self, shelf):
        account, kept = shelf.register("ada", "old")
        other = shelf.write(accounts.issue_token, account.id, "old", shelf.now())
        shelf.write(accounts.set_password, account.id, "old", "new", kept)
        assert revoked(shelf, {kept, other}) == {other}
        assert shelf.read(accounts.login_changes) == 1
        assert shelf.refusal(accounts.issue_token, account.id, "old", 1) == "unauthorized"

    def test_a_ban_hides_scores_until_it_is_lifted(self, shelf):
        account, token = shelf.register("ada")
        shelf.finish(account, 5)
        shelf.write(moderation.set_banned, account.id, True)
        assert (best(shelf), revoked(shelf, {token})) == ([], {token})
        shelf.write(moderation.set_banned, account.id, False)
        assert (best(shelf), shelf.read(accounts.by_token, token)[0]) == ([("ada", 5)], account)

    def test_deleting_an_account_leaves_nothing_of_it(self, shelf):
        account = shelf.account()
        shelf.finish(account, 5)
        shelf.store(news(shelf.start(account, daily="2030-01-01"), 1))
        [standing] = shelf.read(moderation.standings)
        assert (standing.name, standing.runs, type(standing.bytes)) == ("ada", 2, int)
        assert len(shelf.write(deleting.delete_account, account.id)) == 2
        shelf.write(deleting.remove_piece)
        assert {table for table, rows in shelf.contents().items() if rows} == {"store", "boards"}


class TestProgress:
    def test_a_save_is_its_checkpoint_and_the_journal_since(self, shelf):
        run = shelf.start(shelf.account())
        shelf.store(news(run, 2, checkpoint=Checkpoint(7, b"two", 0, None)))
        shelf.store(news(run, 3, from_seq=2))
        shelf.store(news(run, 2**40, from_seq=3, journal=b"\0\xff"))
        save = shelf.read(ownership.load, run.id)
        assert (save.version, decompress(save.data), save.checkpoint_seq) == (7, b"two", 2)
        assert (save.journal, save.run.seq) == (b"j3\0\xff", 2**40)

    def test_an_old_fence_or_a_gap_is_refused_alone(self, shelf):
        account = shelf.account()
        taken, gapped, deleted, *good = (shelf.start(account) for _ in range(70))
        shelf.claim(taken, "there")
        shelf.write(deleting.delete_run, deleted.id, account.id)
        ending = Checkpoint(1, b"stale", 0, None)
        stale = [news(taken, 1, checkpoint=ending, release=True), news(gapped, 2, from_seq=1)]
        before = shelf.read(ownership.load, taken.id)
        refused = shelf.store(*stale, news(deleted, 1), *(news(run, 1) for run in good))
        assert refused == {taken.id, gapped.id, deleted.id}
        assert shelf.read(ownership.load, taken.id) == before
        assert [shelf.find(run).seq for run in (gapped, *good)] == [0] + [1] * len(good)

    def test_a_run_stands_as_its_last_write_left_it(self, shelf):
        run, snapshot = shelf.start(shelf.account()), Checkpoint(1, b"", 0, None)
        writes = [
            *(news(run, seq, from_seq=seq - 1, speed=seq) for seq in (1, 2, 3)),
            news(run, 3, from_seq=3, recording=b"", summary="Only this has changed"),
            news(run, 5, from_seq=3, acts=4),
            news(run, 6, from_seq=5, checkpoint=snapshot),
            *(news(run, seq, from_seq=seq - 1, tick=0) for seq in (7, 8)),
        ]
        standing = attrgetter("seq", "acts", "tick", "speed", "summary")
        for each in writes:
            before = shelf.now()
            assert shelf.store(each) == set()
            found = shelf.find(run)
            assert (standing(found), found.saved_at) == (standing(each), before + 1)
            assert shelf.read(runs.of_account, run.account, None, 1).runs == [found]
            assert shelf.read(runs.live, "2030-01-01", None, 1).runs == [found]

    def test_a_tail_after_a_tail_changes_no_other_row(self, shelf):
        run = shelf.start(shelf.account())
        shelf.store(news(run, 1))
        before = shelf.contents()
        shelf.store(news(run, 2, from_seq=1, played_by=run.attachment))
        changed = [name for name, rows in shelf.contents().items() if rows != before[name]]
        assert changed == ["tails"]

    def test_a_tail_with_a_large_view_is_stored_small_and_read_whole(self, shelf):
        run, view = shelf.start(shelf.account()), b"treasure" * 100_000
        shelf.store(news(run, 1, recording=view))
        shelf.store(news(run, 2, from_seq=1))
        sizes = shelf.read(lambda tx: tx.rows("SELECT LENGTH(recording) FROM tails"))
        assert max(sizes) < (1000,)
        assert shelf.read(tails.open_chunk, run.id) == view + b"r2"

    @pytest.mark.parametrize("from_seq", [0, 1, 2, 4])
    def test_a_write_must_follow_the_last_tail(self, shelf, from_seq):
        run = shelf.start(shelf.account())
        for seq in (1, 2, 3):
            shelf.store(news(run, seq, from_seq=seq - 1))
        for checkpoint in (None, Checkpoint(1, b"", 0, None)):
            assert shelf.store(news(run, 5, from_seq, checkpoint=checkpoint)) == {run.id}
        assert shelf.claim(run, "there").run.seq == 3
        assert shelf.store(news(run, 4, from_seq=3)) == {run.id}

    def test_the_owner_keeps_its_fence_and_an_old_owner_cannot_release(self, shelf):
        run = shelf.start(shelf.account())
        assert shelf.claim(run, "here", held_fence=1).fence == 1
        assert shelf.claim(run, "there").run.fence == 2
        shelf.write(ownership.release, run.id, 1)
        assert shelf.find(run).owner == "there"

    def test_an_attachment_is_good_until_a_later_one_plays(self, shelf):
        run = shelf.start(shelf.account())
        shelf.store(news(run, 1))
        run = shelf.claim(run, "there", attachment="1").run
        run = shelf.claim(run, "here", attachment="1").run
        shelf.store(news(run, 2, from_seq=1, played_by=run.attachment))
        shelf.store(news(run, 3, from_seq=2))
        with pytest.raises(RequestError, match="played elsewhere"):
            shelf.claim(run, "there", attachment="1")

    def test_a_journal_that_no_longer_replays_is_kept_once(self, shelf):
        run = shelf.start(shelf.account())
        shelf.store(news(run, 1))
        for _ in range(2):
            shelf.write(ownership.keep_unreplayed, shelf.read(ownership.load, run.id), "why")
        assert [row[-1] for row in shelf.contents()["unreplayed"]] == [b"j1"]


class TestRuns:
    @pytest.mark.parametrize("quota", [Quota(1, 2**40), Quota(9, 1)])
    def test_quotas(self, shelf, quota):
        account = shelf.account()
        shelf.start(account, quota)
        with pytest.raises(RequestError) as refused:
            shelf.start(account, quota)
        assert refused.value.code == "limit"

    def test_a_daily_attempt_outlives_its_run(self, shelf):
        account = shelf.account()
        shelf.write(deleting.delete_run, shelf.start(account, daily="2030-01-01").id, account.id)
        assert shelf.read(accounts.dailies_attempted, account.id, "2030-01-01") == {"tally"}
        with pytest.raises(RequestError, match="today's attempt"):
            shelf.start(account, daily="2030-01-01")

    def test_pages_go_from_the_last_played(self, shelf):
        account = shelf.account()
        one, two = shelf.start(account), shelf.start(account)
        shelf.store(news(one, 1), news(two, 1))
        finished, fresh = shelf.finish(account, 1), shelf.start(account)
        shelf.store(news(one, 2, from_seq=1))
        first = shelf.read(runs.of_account, account.id, None, 2)
        second = shelf.read(runs.of_account, account.id, first.next, 2)
        in_order = [run.id for run in (one, fresh, finished, two)]
        assert [run.id for run in first.runs + second.runs] == in_order
        assert second.next is None

    def test_live_runs_are_open_public_and_not_todays_daily(self, shelf):
        account = shelf.account()
        shown = [shelf.start(account), shelf.start(account, daily="2030-01-01")]
        shelf.start(account, daily="2030-01-02")
        shelf.write(runs.set_private, shelf.start(account).id, account.id, True)
        shelf.store(news(shelf.start(account), 1, release=True))
        page = shelf.read(runs.live, "2030-01-02", None, 10)
        assert [run.id for run in page.runs] == [run.id for run in reversed(shown)]

    def test_only_its_account_may_change_a_run(self, shelf):
        run, stranger = shelf.start(shelf.account()), shelf.account("bob")
        assert shelf.refusal(deleting.delete_run, run.id, stranger.id) == "not_found"
        assert shelf.refusal(runs.set_private, run.id, stranger.id, True) == "not_found"


class TestRecordings:
    def test_a_seq_leads_to_its_chunk(self, shelf):
        run = shelf.start(shelf.account())
        shelf.store(news(run, 1))
        shelf.store(news(run, 2, from_seq=1, checkpoint=Checkpoint(1, b"", 0, None)))
        shelf.store(news(run, 3, from_seq=2))
        shelf.store(news(run, 5, from_seq=3))
        closed, still_open = (shelf.read(recordings.chunk_at, run.id, seq) for seq in (1, 2))
        assert (closed.first_seq, decompress(closed.data)) == (0, b"r1r2")
        assert (still_open.first_seq, still_open.data) == (2, b"r3r5")
        after = [shelf.read(tails.patches_after, run.id, seq) for seq in (2, 3, 4, 5)]
        assert after == [b"", b"r5", b"", b""]

    def test_the_parts_of_a_chunk_are_joined_in_order_whatever_their_bytes(self, shelf):
        run = shelf.start(shelf.account())
        parts = [bytes([255 - number, 0, number]) for number in range(256)]
        for seq, part in enumerate(parts):
            shelf.store(news(run, seq + 1, from_seq=seq, recording=part, journal=part[: seq % 4]))
        assert shelf.read(tails.open_chunk, run.id) == b"".join(parts)
        journal = b"".join(part[: seq % 4] for seq, part in enumerate(parts))
        assert shelf.read(ownership.load, run.id).journal == journal

    def test_only_finished_runs_expire_and_their_scores_stay(self, shelf):
        account = shelf.account()
        ended, playing = shelf.finish(account, 5), shelf.start(account)
        assert [shelf.write(deleting.expire_piece, shelf.now()) for _ in "ab"] == [True, False]
        assert shelf.refusal(recordings.chunk_at, ended.id, 0) == "not_found"
        assert shelf.read(recordings.chunk_at, playing.id, 0).first_seq == 0
        assert best(shelf) == [("ada", 5)]


class TestScores:
    def test_each_players_best_with_the_earlier_winning_a_tie(self, shelf):
        ada, bob, cy = (shelf.account(name) for name in ("ada", "bob", "cy"))
        for account, score in [(bob, 7), (ada, 3), (ada, 7), (bob, 7), (cy, 2**50), (cy, 1)]:
            shelf.finish(account, score)
        shelf.finish(ada, 99, ranked=False)
        assert best(shelf) == [("cy", 2**50), ("bob", 7), ("ada", 7)]
        assert shelf.read(scores.boards, "tally", "") == [BOARD]

    def test_deleting_the_best_brings_back_the_next_and_keeps_the_win(self, shelf):
        account = shelf.account()
        shelf.finish(account, 3, "lost")
        shelf.write(deleting.delete_run, shelf.finish(account, 9).id, account.id)
        assert best(shelf) == [("ada", 3)]
        assert shelf.read(wins.of_modes, account.id) == {("tally", "easy")}

    def test_pages_and_ranks_hold_among_ties_and_the_banned(self, shelf):
        players = [shelf.account(f"p{number}") for number in range(9)]
        for number, account in enumerate(players):
            shelf.finish(account, number % 2 - 1)
        # One commit can end several runs.
        shelf.write(lambda tx: tx.change("UPDATE bests SET ended_at = ended_at % 2"))
        for account in players[::4]:
            shelf.write(moderation.set_banned, account.id, True)
        whole = shelf.read(scores.ranking, BOARD.id, None, None, 10).scores
        assert [row.rank for row in whole] == [1, 2, 3, 4, 5, 6]
        before = None
        for row, other in zip(whole, reversed(whole), strict=True):
            page = shelf.read(scores.ranking, BOARD.id, other.account, before, 1)
            assert (page.scores, page.own) == ([row], other)
            before = page.next
        assert before is None
