"""A bot's own account, and the modes that it must unlock."""

import os
from collections.abc import Callable

import click
from filelock import FileLock

from tickhold_client import credentials
from tickhold_client.bots import names
from tickhold_client.bots.runner import Outcome
from tickhold_client.sdk.blocking import Client
from tickhold_client.sdk.errors import NameTaken, Unauthorized
from tickhold_protocol.replies import Choice, GameInfo, LoginOk
from tickhold_protocol.text import printable

_UNLOCK_ATTEMPTS = 50


def say(text: str) -> None:
    click.echo(printable(text), err=True)


def sign_in(client: Client, name: str | None, number: int | None = None) -> None:
    """Log in with the token kept for this bot, or else register it and keep its token.

    Bots without a `name` that must be different accounts each have a `number`.
    """
    # No name holds a space, so a number's key is never a name's.
    label = name if number is None else f"number {number}"
    key = credentials.bot_key(credentials.server_key(client.address, client.hello), label)
    try:
        if not _log_in(client, credentials.load(key)):
            with FileLock(credentials.registration_lock()):
                if not _log_in(client, credentials.load(key)):
                    opened = _open_account(client, name, number)
                    credentials.store(key, credentials.Account(opened["name"], opened["token"]))
    except credentials.CredentialsError as error:
        raise click.ClickException(str(error)) from error
    say(f"Playing as {client.name}.")


def _log_in(client: Client, account: credentials.Account | None) -> bool:
    if account is None:
        return False
    try:
        client.login(token=account.token)
    except Unauthorized:
        return False
    return True


def _open_account(client: Client, name: str | None, number: int | None) -> LoginOk:
    if name and (password := os.environ.get("TICKHOLD_PASSWORD")):
        if client.address.in_clear:
            raise click.ClickException(
                f"The password would go to {client.address} unencrypted. Use tls://."
            )
        return client.login(name, password)
    try:
        return client.register(name or names.usual_name(number))
    except NameTaken as error:
        if name:
            hint = "If it is yours, put its password in TICKHOLD_PASSWORD."
            raise click.ClickException(f"{printable(str(error))} {hint}") from error
        return client.register(names.spare_name())


def find_game(client: Client, game: str) -> GameInfo:
    for info in client.games()["games"]:
        if info["id"] == game:
            return info
    raise click.ClickException(f"The server at {client.address} does not host {game}.")


def find_mode(info: GameInfo, mode: str | None) -> Choice:
    for choice in info["modes"]:
        if mode in (None, choice["id"]):
            return choice
    known = printable(", ".join(choice["id"] for choice in info["modes"]))
    raise click.BadParameter(f"{info['id']} has the modes {known}.", param_hint="--mode")


def unlock(client: Client, game: str, mode: str, attempt: Callable[[str, int], Outcome]) -> None:
    """Win the modes that unlock `mode`. `attempt` plays the nth try at another mode."""
    choice = find_mode(find_game(client, game), mode)
    if not choice.get("locked") or not (needed := choice.get("needs_win")):
        return
    unlock(client, game, needed, attempt)
    say(f"The mode {mode} is locked: winning {needed} first.")
    for number in range(1, _UNLOCK_ATTEMPTS + 1):
        if attempt(needed, number).status == "won":
            say(f"Won {needed} at attempt {number}.")
            return
    raise click.ClickException(f"The bot did not win {needed} in {_UNLOCK_ATTEMPTS} attempts.")
