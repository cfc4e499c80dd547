"""Each game's legend, kept so that its recordings can be drawn when the game is gone."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Raw

from tickhold_protocol import encode
from tickhold_server.store.database import Transaction

# For a game that was removed before any release stored legends.
_EMPTY = encode({"tiles": {}, "kinds": {}, "stats": [], "slots": []})


def find(tx: Transaction, game: str) -> Raw:
    """The legend, as it goes into a snapshot."""
    row = tx.row("SELECT data FROM legends WHERE game = ?", game)
    return Raw(row[0] if row else _EMPTY)


def keep(tx: Transaction, legends: Mapping[str, Raw]) -> None:
    """Store today's legends, each with the entries that only its earlier versions had."""
    for game, legend in sorted(legends.items()):
        stored = find(tx, game)
        merged = encode(_merged(msgspec.msgpack.decode(legend), msgspec.msgpack.decode(stored)))
        if merged != bytes(stored):
            tx.change(
                "INSERT INTO legends VALUES (?, ?)"
                " ON CONFLICT (game) DO UPDATE SET data = excluded.data",
                *(game, merged),
            )


def _merged(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    for part in ("tiles", "kinds"):
        new[part] |= {key: look for key, look in old[part].items() if key not in new[part]}
    for part in ("stats", "slots"):
        keys = {row["key"] for row in new[part]}
        new[part] += [row for row in old[part] if row["key"] not in keys]
    return new
