"""Getting a bot into a room as a member of its own, and out again.

Bots' accounts are numbered and reused, since a server allows few registrations. A command claims
a number for a room by creating a file, so commands that start together take different ones. The
file stays if the bot did not part, because its account may be in the room still, or barred from it
by a kick, and the server answers a barred account as it does a wrong code.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import click

from tickhold_client.bots import account
from tickhold_client.local_server import data_directory
from tickhold_client.sdk.blocking import Client
from tickhold_client.sdk.errors import Limit, Refused, TickholdError
from tickhold_protocol.text import printable

# An interrupted command must end even if the server is away.
_PART_SECONDS = 3


@contextmanager
def membership(client: Client, code: str, name: str | None) -> Iterator[None]:
    """Be in a room, as `name` or else as the first numbered bot that is free to join it."""
    claim = None
    try:
        if name:
            account.sign_in(client, name)
            client.join(code)
        else:
            claim = _join_as_a_free_bot(client, code)
    except Refused as refusal:
        raise click.ClickException(printable(f"Cannot join {code}. {refusal}")) from refusal
    try:
        yield
    finally:
        with suppress(TickholdError, TimeoutError):
            client.pipeline.part().result(_PART_SECONDS)
            if claim:
                claim.unlink(missing_ok=True)


def _join_as_a_free_bot(client: Client, code: str) -> Path:
    numbers = count(1)
    while True:
        number = next(numbers)
        claim = data_directory() / "bots" / f"{code}-{number}"
        if not _create(claim):
            continue
        try:
            account.sign_in(client, None, number)
            client.join(code)
        except Limit:
            # This account is in as many other rooms as it may be.
            claim.unlink()
        except (Refused, click.ClickException):
            claim.unlink()
            raise
        else:
            return claim


def _create(path: Path) -> bool:
    """Says whether the file is new."""
    try:
        data_directory().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return True
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from error
    return False
