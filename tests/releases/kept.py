"""Each release's folder, and what a later release owes it."""

import gzip
import json
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/store.db.gz"))


class _Missing:
    """Not nil, which in a patch deletes its key."""

    def __repr__(self):
        return "missing"


def unpacked(release, name):
    data = gzip.decompress((release / f"{name}.gz").read_bytes())
    return json.loads(data) if name.endswith(".json") else data


def losses(old, new, *, only_the_type_of=(), path=""):
    """Where `new` no longer holds `old`. A map may have gained keys."""
    if type(old) is not type(new):
        return [f"{path}: {old!r:.80} became {new!r:.80}"]
    if path.rpartition("/")[2] in only_the_type_of:
        return []
    if isinstance(old, dict):
        pairs = [(key, value, new.get(key, _Missing())) for key, value in old.items()]
    elif isinstance(old, list) and len(old) == len(new):
        pairs = zip(range(len(old)), old, new, strict=True)
    else:
        return [] if old == new else [f"{path}: {old!r:.80} became {new!r:.80}"]
    return [
        loss
        for key, was, now in pairs
        for loss in losses(was, now, only_the_type_of=only_the_type_of, path=f"{path}/{key}")
    ]
