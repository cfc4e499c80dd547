"""Getting into an account."""

import asyncio
from contextlib import suppress
from functools import partial

from filelock import AsyncFileLock

from tickhold_client import (
    AsyncClient,
    NameTaken,
    Refused,
    Unauthorized,
    credentials,
    local_accounts,
)
from tickhold_client.credentials import Account, CredentialsError
from tickhold_client.local_accounts import LocalAccount
from tickhold_client.local_server import LocalServerError
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import paint
from tickhold_client.terminal.ui import Field, Menu, Paragraphs, confirm

MISMATCH = "The two passwords differ."
_LOCAL_ACCOUNTS_SHOWN = 6


def _key(client: AsyncClient) -> str:
    return credentials.server_key(client.address, client.hello)


async def use_kept_token(client: AsyncClient) -> bool:
    if kept := credentials.load(_key(client)):
        with suppress(Unauthorized):
            await log_in_again(client, kept)
            return True
    return False


async def log_in_again(client: AsyncClient, known: Account) -> None:
    """This also learns of a name or a password that was set elsewhere."""
    await client.login(token=known.token)
    if client.name != known.name:
        # The kept name is only a label.
        with suppress(CredentialsError):
            keep_token(client)


def namesakes(client: AsyncClient) -> list[Account]:
    """Other tokens kept under this account's name. Each login by password makes one more."""
    return [kept for kept in credentials.others(_key(client)) if kept.name == client.name]


def keep_token(client: AsyncClient) -> None:
    credentials.store(_key(client), Account(client.name or "", client.token or ""))


async def sign_in(context: MenuContext) -> bool:
    """Use the stored token. Without one, register unasked on a local server, or else ask.

    No account is made unasked where it would hide the runs of an earlier one.
    """
    client = context.client
    if await use_kept_token(client):
        return True
    if kept := credentials.load(_key(client)):
        return await ask_who(context, [f"The server no longer accepts {kept.name}'s token.", ""])
    if not credentials.is_loopback(client.address) or credentials.others(_key(client)):
        return await ask_who(context, [])
    async with AsyncFileLock(credentials.registration_lock()):
        if await use_kept_token(client):
            return True
        found = await _without_a_token(client)
        if not found and await _register_quietly(client):
            return True
    intro = ["This computer's server has accounts, but you have no token for them.", ""]
    return await _choose_account(context, intro if found else [], found)


async def in_data_directory(client: AsyncClient) -> list[LocalAccount]:
    # A server elsewhere could claim the local one's id, to be sent its tokens.
    if credentials.is_loopback(client.address):
        # A store that cannot be listed leaves the ways in that any server has.
        with suppress(LocalServerError):
            return await asyncio.to_thread(local_accounts.of_server, client.hello["instance"])
    return []


async def _without_a_token(client: AsyncClient) -> list[LocalAccount]:
    """The accounts that the user can open by owning the data directory, the likeliest first."""
    key, login_name = _key(client), next(credentials.local_names())
    kept = {client.name, *(each.name for each in credentials.others(key) + credentials.bots(key))}
    found = await in_data_directory(client)
    found.sort(key=lambda each: (each.name != login_name, -each.runs))
    return [each for each in found if each.name not in kept][:_LOCAL_ACCOUNTS_SHOWN]


async def _register_quietly(client: AsyncClient) -> bool:
    for name in credentials.local_names():
        try:
            await client.register(name)
        except NameTaken:
            continue
        except Refused:
            break
        keep_token(client)
        return True
    return False


async def ask_who(context: MenuContext, intro: Paragraphs) -> bool:
    return await _choose_account(context, intro, await _without_a_token(context.client))


async def _choose_account(
    context: MenuContext, intro: Paragraphs, local: list[LocalAccount]
) -> bool:
    client = context.client
    closed = "" if client.hello.get("registration", True) else "Registration is closed."
    back = "back" if client.name else "quit"
    earlier = _earlier_accounts(client, local)
    choices = [
        *earlier,
        Choice("Register", _register, "Make an account on this server.", refusal=closed),
        Choice("Log in", _log_in, "Use an account that has a password."),
    ]
    start = not earlier and bool(closed or intro)
    menu = Menu("Account", choices, intro, start=start, width=56, back=back)
    while (answer := await context.ui.menu(menu)).key != "escape":
        if await answer.value(context):
            return True
    return False


def _earlier_accounts(client: AsyncClient, local: list[LocalAccount]) -> list[Choice]:
    choices = [
        Choice(f"Go back to {kept.name}", partial(_go_back, kept), "It was used here before.")
        for kept in credentials.others(_key(client))
        if kept.name != client.name
    ]
    for each in local:
        about = f"Saved runs: {each.runs:,}. The data directory is yours, so it needs no password."
        choices.append(Choice(f"Go back to {each.name}", partial(_open_local, each.name), about))
    return choices


async def _go_back(kept: Account, context: MenuContext) -> bool:
    if problem := await _enter_account(context, "login", token=kept.token):
        await context.ui.show("That did not work", [problem])
    return not problem


async def _open_local(name: str, context: MenuContext) -> bool:
    try:
        token = await asyncio.to_thread(local_accounts.new_token, name)
    except LocalServerError as error:
        await context.show_error(error)
        return False
    return await _go_back(Account(name, token), context)


async def _register(context: MenuContext) -> bool:
    advice = "Without a password, the account works only from this computer. You can set one later."
    name, problem = "", ""
    secrets = [Field("Password (optional)", secret=True), Field("Password again", secret=True)]
    while values := await ask_for(
        context, "Register", [Field("Name", name), *secrets], advice, problem
    ):
        name, password, again = values
        problem = MISMATCH if password != again else ""
        if not problem and (not password or await may_send_password(context)):
            problem = await _enter_account(
                context, "register", name=name.strip(), password=password or None
            )
            if not problem:
                return True
    return False


async def _log_in(context: MenuContext) -> bool:
    name, problem, secret = "", "", Field("Password", secret=True)
    while values := await ask_for(context, "Log in", [Field("Name", name), secret], "", problem):
        name, password = values
        if await may_send_password(context):
            problem = await _enter_account(context, "login", name=name.strip(), password=password)
            if not problem:
                return True
    return False


async def _enter_account(context: MenuContext, how: str, **fields: str | None) -> str:
    """Returns what went wrong, if anything."""
    try:
        credentials.check_writable()
        await context.client.request(how, **fields)
    except (Refused, CredentialsError) as error:
        return str(error)
    keep_token(context.client)
    return ""


async def ask_for(
    context: MenuContext, title: str, fields: list[Field], advice: str, problem: str
) -> list[str] | None:
    intro = [paint(problem, "bright_red", bold=True)] if problem else [advice] * bool(advice)
    return await context.ui.fill_in(title, fields, intro)


async def may_send_password(context: MenuContext) -> bool:
    address = context.client.address
    question = (
        f"The connection to {address.host} is not encrypted, so anyone on the way can read your "
        "password. If the server offers TLS, connect with tls:// instead."
    )
    return not address.in_clear or await confirm(
        context.ui, question, "Send it anyway", "Do not send"
    )
