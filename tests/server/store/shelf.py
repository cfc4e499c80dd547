"""A store that is called directly, with short ways to fill it."""

import itertools
import secrets

import pytest
from msgspec.structs import replace

from tickhold_protocol import RequestError
from tickhold_server.store import accounts, ownership, progress, runs, schema
from tickhold_server.store.ownership import Claim, Quota
from tickhold_server.store.progress import Checkpoint, Ending, Progress
from tickhold_server.store.runs import Run
from tickhold_server.store.scores import Leaderboard

BOARD = Leaderboard("tally", "easy", "field", "", "hash", 1)
ROOMY = Quota(1000, 2**40)


class Shelf:
    def __init__(self, database):
        self.database = database
        self.now = itertools.count(1_800_000_000_000_000).__next__
        self.identity = self.write(schema.migrate)

    def read(self, query, *args, **kwargs):
        with self.database.transaction(write=False) as tx:
            return query(tx, *args, **kwargs)

    def write(self, query, *args, **kwargs):
        with self.database.transaction(write=True) as tx:
            return query(tx, *args, **kwargs)

    def refusal(self, query, *args, **kwargs):
        with pytest.raises(RequestError) as refused:
            self.write(query, *args, **kwargs)
        return refused.value.code

    def register(self, name, password_hash=None):
        return self.write(accounts.register, name, password_hash, self.now())

    def account(self, name="ada"):
        return self.register(name)[0]

    def start(self, account, quota=ROOMY, **fields):
        run = Run(
            *(secrets.token_hex(8), account.id, account.name, "tally", "easy", "field", "Field"),
            *("seed", None, 0, BOARD.id, 1),
            owner="here",
            attached_at=self.now(),
        )
        run = replace(run, **fields)
        first = news(run, 0, recording=b"opening", checkpoint=Checkpoint(1, b"start", 0, None))
        self.write(ownership.create, run, BOARD, first, quota)
        return run

    def store(self, *batch):
        """The runs that were refused."""
        return self.write(progress.write, list(batch), self.now())

    def finish(self, account, score, status="won", ranked=True):
        run = self.start(account)
        ending = Checkpoint(1, b"end", 0, Ending(status, score, ranked))
        assert self.store(news(run, 1, checkpoint=ending, release=True)) == set()
        return run

    def find(self, run):
        return self.read(runs.find, run.id)

    def claim(self, run, server, attachment=None, held_fence=None):
        return self.write(
            ownership.claim,
            *(run.id, run.account, attachment),
            *(Claim(server=server, held_fence=held_fence), self.now()),
        )

    def contents(self, tables=schema.LASTING_TABLES):
        with self.database.transaction(write=False) as tx:
            return {table: sorted(tx.every_row(table), key=repr) for table in tables}


def news(run, seq, from_seq=0, **fields):
    """The progress of a run up to `seq`."""
    plain = Progress(
        run=run.id,
        fence=run.fence,
        from_seq=from_seq,
        seq=seq,
        acts=seq,
        tick=seq,
        summary=f"At {seq}",
        speed=1,
        played_by=0,
        journal=b"j%d" % seq,
        recording=b"r%d" % seq,
        checkpoint=None,
        release=False,
    )
    return replace(plain, **fields)
