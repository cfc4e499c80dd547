"""The tables, as the migrations that make them. Times are microseconds since 1970, in UTC."""

import secrets

from msgspec import Struct

from tickhold_server.config.errors import OperatorError
from tickhold_server.store import notices
from tickhold_server.store.database import Transaction

_VERSION_1 = """
CREATE TABLE store (
    schema_version INTEGER NOT NULL,
    instance TEXT NOT NULL,
    daily_secret TEXT NOT NULL,
    -- Rises whenever a token stops being good, so that servers know to look.
    revocations BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    banned INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    created_at BIGINT NOT NULL
);
CREATE INDEX tokens_of_account ON tokens (account, created_at);

-- Wins and daily attempts stand apart from runs because they outlive them.
CREATE TABLE wins (
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    PRIMARY KEY (account, game, mode)
);

CREATE TABLE daily_attempts (
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    day TEXT NOT NULL,
    game TEXT NOT NULL,
    PRIMARY KEY (account, day, game)
);

CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    map TEXT NOT NULL,
    -- Empty unless this is a daily challenge.
    day TEXT NOT NULL,
    map_hash TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX boards_of_game ON boards (game, day);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    map TEXT NOT NULL,
    map_name TEXT NOT NULL,
    seed TEXT NOT NULL,
    daily TEXT,
    private INTEGER NOT NULL,
    -- NULL if the run is unranked.
    board TEXT REFERENCES boards,
    rules_version INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'playing',
    score BIGINT,
    tick BIGINT NOT NULL DEFAULT 0,
    summary TEXT NOT NULL DEFAULT '',
    seq BIGINT NOT NULL DEFAULT 0,
    acts BIGINT NOT NULL DEFAULT 0,
    speed INTEGER NOT NULL DEFAULT 1,
    -- The server that has the run open. Each new owner raises the fence, and a write with an
    -- older fence is refused.
    owner TEXT,
    fence BIGINT NOT NULL DEFAULT 1,
    -- The seq at which the run was last opened from its save.
    opened_seq BIGINT,
    -- The newest attachment given out, and the oldest that may still resume.
    attachment BIGINT NOT NULL DEFAULT 1,
    attachment_floor BIGINT NOT NULL DEFAULT 1,
    save_bytes BIGINT NOT NULL DEFAULT 0,
    recording_bytes BIGINT NOT NULL DEFAULT 0,
    attached_at BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    ended_at BIGINT
);
CREATE INDEX runs_last_played ON runs (account, saved_at, id);
CREATE INDEX runs_quota ON runs (account, status, save_bytes, recording_bytes);
CREATE INDEX runs_live ON runs (attached_at, id) WHERE owner IS NOT NULL;
CREATE INDEX runs_scored ON runs (account, board, score DESC, ended_at) WHERE score IS NOT NULL;
CREATE INDEX runs_recorded ON runs (ended_at) WHERE ended_at IS NOT NULL AND recording_bytes > 0;

-- The game's snapshot at the last checkpoint: Zstandard over msgpack.
CREATE TABLE saves (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    version INTEGER NOT NULL,
    data {blob} NOT NULL
);

-- What happened since the checkpoint. Journal and recording share a row, so they cannot disagree.
CREATE TABLE tails (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    last_seq BIGINT NOT NULL,
    journal {blob} NOT NULL,
    recording {blob} NOT NULL,
    PRIMARY KEY (run, last_seq)
);

-- The recording between two checkpoints, compressed with Zstandard.
CREATE TABLE chunks (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_seq BIGINT NOT NULL,
    last_seq BIGINT NOT NULL,
    data {blob} NOT NULL,
    PRIMARY KEY (run, first_seq)
);

-- Journals that no longer replayed, each with the save that it continues.
CREATE TABLE unreplayed (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    last_seq BIGINT NOT NULL,
    cause TEXT NOT NULL,
    version INTEGER NOT NULL,
    save {blob} NOT NULL,
    journal {blob} NOT NULL,
    PRIMARY KEY (run, last_seq)
);

-- Each player's best run on each board.
CREATE TABLE bests (
    board TEXT NOT NULL REFERENCES boards,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    run TEXT NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE,
    score BIGINT NOT NULL,
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (account, board)
);
CREATE INDEX bests_in_order ON bests (board, score DESC, ended_at);

-- The servers of a cluster, by the database's clock. A lone server leaves this and the next empty.
CREATE TABLE servers (
    id TEXT PRIMARY KEY,
    alive_until BIGINT NOT NULL
);

-- How many watch each run on each server.
CREATE TABLE audiences (
    run TEXT NOT NULL,
    server TEXT NOT NULL,
    spectators INTEGER NOT NULL,
    PRIMARY KEY (run, server)
)
"""

# From this version on, `runs.opened_seq` is unused. Dropping it would rewrite the whole table.
_VERSION_2 = """
-- Each game's legend as msgpack, with every entry that any of its installed versions has had.
CREATE TABLE legends (
    game TEXT PRIMARY KEY,
    data {blob} NOT NULL
)
"""

_VERSION_3 = """
-- The UTC day of the last rename, and how many there were on it.
ALTER TABLE accounts ADD COLUMN rename_day TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN renames INTEGER NOT NULL DEFAULT 0;
CREATE INDEX accounts_banned ON accounts (id) WHERE banned = 1;

-- As JSON. NULL in runs from before this version.
ALTER TABLE runs ADD COLUMN options TEXT;
-- Empty unless the map is from a file.
ALTER TABLE runs ADD COLUMN map_about TEXT NOT NULL DEFAULT '';

-- Zstandard over UTF-8.
CREATE TABLE map_files (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    account TEXT NOT NULL,
    data {blob} NOT NULL
);
CREATE INDEX map_files_of_account ON map_files (account)
"""

_VERSION_4 = """
-- A shared run has no account. SQLite cannot drop NOT NULL, so the column is made again.
DROP INDEX runs_last_played;
DROP INDEX runs_quota;
DROP INDEX runs_scored;
ALTER TABLE runs RENAME COLUMN account TO required_account;
ALTER TABLE runs ADD COLUMN account TEXT REFERENCES accounts ON DELETE CASCADE;
UPDATE runs SET account = required_account;
ALTER TABLE runs DROP COLUMN required_account;
CREATE INDEX runs_last_played ON runs (account, saved_at, id);
CREATE INDEX runs_quota ON runs (account, status, save_bytes, recording_bytes);
CREATE INDEX runs_scored ON runs (account, board, score DESC, ended_at) WHERE score IS NOT NULL;

-- The room whose match made the run, which may have gone since.
ALTER TABLE runs ADD COLUMN room TEXT;
-- 1 until its race is over.
ALTER TABLE runs ADD COLUMN racing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN starts_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN ends_at BIGINT;
ALTER TABLE runs ADD COLUMN turn_seconds DOUBLE PRECISION;

-- For each player of a shared run, what `runs` holds for the player of any other.
CREATE TABLE seats (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    account TEXT REFERENCES accounts ON DELETE SET NULL,
    hidden INTEGER NOT NULL DEFAULT 0,
    acts BIGINT NOT NULL DEFAULT 0,
    attachment BIGINT NOT NULL DEFAULT 1,
    attachment_floor BIGINT NOT NULL DEFAULT 1,
    present INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'playing',
    score BIGINT,
    PRIMARY KEY (run, seat)
);
CREATE INDEX seats_of_account ON seats (account);

CREATE TABLE orders (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    seat INTEGER NOT NULL,
    PRIMARY KEY (run, kind, seat)
);

CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    map TEXT NOT NULL,
    map_name TEXT NOT NULL,
    options TEXT NOT NULL,
    fewest INTEGER NOT NULL,
    size INTEGER NOT NULL,
    public INTEGER NOT NULL,
    minutes DOUBLE PRECISION,
    turn_seconds DOUBLE PRECISION,
    status TEXT NOT NULL DEFAULT 'waiting',
    match_number INTEGER NOT NULL DEFAULT 0,
    starts_at BIGINT NOT NULL DEFAULT 0,
    -- NULL unless a race is under way.
    ends_at BIGINT,
    lines BIGINT NOT NULL DEFAULT 0,
    -- When time alone next changes the room.
    due_at BIGINT,
    created_at BIGINT NOT NULL,
    -- Zstandard over UTF-8.
    map_file {blob}
);
CREATE INDEX rooms_due ON rooms (due_at);
CREATE INDEX rooms_listed ON rooms (status, public, created_at, code);

CREATE TABLE members (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    position INTEGER NOT NULL,
    ready INTEGER NOT NULL DEFAULT 0,
    offline_since BIGINT,
    PRIMARY KEY (room, account)
);
CREATE INDEX members_of_account ON members (account);

-- Who started a room's latest match. The result outlasts their place, run and account.
CREATE TABLE entrants (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    account TEXT NOT NULL,
    run TEXT NOT NULL,
    seat INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'playing',
    score BIGINT,
    summary TEXT NOT NULL,
    ended_at BIGINT,
    PRIMARY KEY (room, account)
);
CREATE INDEX entrants_playing ON entrants (run, seat) WHERE status = 'playing';

CREATE TABLE kicks (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (room, account)
);

CREATE TABLE chat (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number BIGINT NOT NULL,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    text TEXT NOT NULL,
    said_at BIGINT NOT NULL,
    PRIMARY KEY (room, number)
);

-- Which accounts hear each room on each server.
CREATE TABLE listeners (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    server TEXT NOT NULL,
    account TEXT NOT NULL,
    PRIMARY KEY (room, server, account)
)
"""

_VERSION_5 = """
-- `wins` stays, since it also knows of runs that were deleted before this version.
CREATE TABLE map_wins (
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game TEXT NOT NULL,
    map TEXT NOT NULL,
    mode TEXT NOT NULL,
    best_score BIGINT NOT NULL,
    fewest_actions BIGINT NOT NULL,
    PRIMARY KEY (account, game, map, mode)
);
INSERT INTO map_wins SELECT account, game, map, mode, MAX(score), MIN(acts) FROM runs
WHERE status = 'won' AND account IS NOT NULL GROUP BY account, game, map, mode
"""

_VERSION_6 = """
-- How the run stood after each tail. These hold, and not those of `runs`, while `last_seq` is
-- beyond `runs.seq`, which it is in no tail from before this version.
ALTER TABLE tails ADD COLUMN acts BIGINT;
ALTER TABLE tails ADD COLUMN tick BIGINT;
ALTER TABLE tails ADD COLUMN saved_at BIGINT;
ALTER TABLE tails ADD COLUMN speed INTEGER;
ALTER TABLE tails ADD COLUMN summary TEXT;
-- Whether `recording` is compressed with Zstandard.
ALTER TABLE tails ADD COLUMN compressed INTEGER NOT NULL DEFAULT 0
"""

# The nth script takes a store from version n - 1 to n. A released script never changes.
MIGRATIONS = [_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4, _VERSION_5, _VERSION_6]

# What a copy of a store takes, each table after those that it refers to, and what it leaves.
LASTING_TABLES = (
    *("store", "accounts", "tokens", "wins", "daily_attempts", "boards"),
    *("runs", "saves", "tails", "chunks", "unreplayed", "bests", "legends", "map_files"),
    *("seats", "orders", "rooms", "members", "entrants", "kicks", "chat", "map_wins"),
)
PASSING_TABLES = ("servers", "audiences", "listeners")

STOP_THE_SERVERS = "Stop every server on it, and try again 10 seconds later."


class Identity(Struct, frozen=True):
    """What is drawn once for a store and never changes."""

    instance: str
    daily_secret: str


def stored_version(tx: Transaction) -> int:
    """The store's schema version, which is 0 if it is empty. A newer one is refused."""
    version: int = tx.rows("SELECT schema_version FROM store")[0][0] if tx.has_table("store") else 0
    if version > len(MIGRATIONS):
        raise OperatorError(
            f"The store was written by a newer release of Tickhold (schema {version}; this one "
            f"reads up to {len(MIGRATIONS)}). Upgrade Tickhold to use it."
        )
    return version


def run_migrations(tx: Transaction, from_version: int, to_version: int) -> None:
    for script in MIGRATIONS[from_version:to_version]:
        for statement in script.format(blob=tx.blob).split(";\n"):
            tx.change(statement)


def migrate(tx: Transaction) -> Identity:
    """Bring a store of any earlier version up to date."""
    tx.lock_schema()
    version = stored_version(tx)
    if 0 < version < len(MIGRATIONS) and notices.others_are_serving(tx):
        raise OperatorError(f"This release must upgrade the store. {STOP_THE_SERVERS}")
    run_migrations(tx, version, len(MIGRATIONS))
    if version == 0:
        add_identity(tx, 0)
    if version < len(MIGRATIONS):
        tx.change("UPDATE store SET schema_version = ?", len(MIGRATIONS))
    return identity(tx)


def add_identity(tx: Transaction, version: int) -> None:
    tx.change(
        "INSERT INTO store (schema_version, instance, daily_secret) VALUES (?, ?, ?)",
        *(version, secrets.token_hex(8), secrets.token_hex(32)),
    )


def identity(tx: Transaction) -> Identity:
    return Identity(*tx.rows("SELECT instance, daily_secret FROM store")[0])
