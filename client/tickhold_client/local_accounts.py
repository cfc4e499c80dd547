"""The accounts in the user's own data directory, which its owner may open without a token."""

import subprocess

import msgspec

from tickhold_client.local_server import (
    START_SECONDS,
    LocalServerError,
    data_directory,
    server_command,
)
from tickhold_protocol.text import printable


class LocalAccount(msgspec.Struct, frozen=True):
    name: str
    runs: int
    banned: bool


class _Listing(msgspec.Struct):
    instance: str
    accounts: list[LocalAccount]


def of_server(instance: str) -> list[LocalAccount]:
    """Empty unless the server with this `instance` is the one that uses the data directory."""
    if not (data_directory() / "server.json").exists():
        return []
    listing = msgspec.json.decode(_account_command("list", "--json"), type=_Listing)
    return [each for each in listing.accounts if listing.instance == instance and not each.banned]


def new_token(name: str) -> str:
    return _account_command("token", "--", name).decode().strip()


def _account_command(*words: str) -> bytes:
    command = [*server_command(data_directory()), "account", *words]
    try:
        return subprocess.run(
            command, capture_output=True, check=True, timeout=START_SECONDS
        ).stdout
    except subprocess.SubprocessError as error:
        cause = printable(
            (getattr(error, "stderr", None) or b"").decode(errors="replace").strip(), 300
        )
        raise LocalServerError(f"Cannot read the local server's accounts. {cause}") from error
