"""Getting into an account, and setting its password."""

from contextlib import suppress
from functools import partial

from tickhold_client import AsyncClient, NameTaken, Refused, Unauthorized, credentials
from tickhold_client.credentials import Account
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import paint
from tickhold_client.terminal.ui import Field, Menu, Paragraphs, confirm

_MISMATCH = "The two passwords differ."


def _key(client: AsyncClient) -> str:
    return credentials.server_key(client.address, client.hello)


async def use_kept_token(client: AsyncClient) -> bool:
    if account := credentials.load(_key(client)):
        with suppress(Unauthorized):
            await client.login(token=account.token)
            return True
    return False


async def sign_in(context: MenuContext) -> bool:
    """Use the stored token. Without one, register unasked on a local server, or else ask."""
    client = context.client
    if await use_kept_token(client):
        return True
    if kept := credentials.load(_key(client)):
        # A new account, made unasked, would hide the runs of the old one.
        return await _ask_who(context, [f"The server no longer accepts {kept.name}'s token.", ""])
    if credentials.is_loopback(client.address) and await _register_quietly(client):
        return True
    return await _ask_who(context, [])


async def _register_quietly(client: AsyncClient) -> bool:
    for name in credentials.local_names():
        try:
            reply = await client.register(name)
        except NameTaken:
            if await use_kept_token(client):
                return True
        except Refused:
            break
        else:
            # Two clients that start together end up in one account.
            kept = credentials.store_first(_key(client), Account(reply["name"], reply["token"]))
            if kept.token != reply["token"]:
                await client.login(token=kept.token)
            return True
    return False


async def _ask_who(context: MenuContext, intro: Paragraphs) -> bool:
    closed = "" if context.client.hello.get("registration", True) else "Registration is closed."
    choices = [
        Choice("Register", _register, "Make an account on this server.", refusal=closed),
        Choice("Log in", _log_in, "Use an account that has a password."),
    ]
    choices += [
        Choice(f"Go back to {kept.name}", partial(_go_back, kept), "It was used here before.")
        for kept in credentials.others(_key(context.client))
    ]
    back = "back" if context.client.name else "quit"
    menu = Menu("Account", choices, intro, start=bool(closed or intro), width=56, back=back)
    while (answer := await context.ui.menu(menu)).key != "escape":
        if await answer.value(context):
            return True
    return False


async def _go_back(kept: Account, context: MenuContext) -> bool:
    if problem := await _enter_account(context, "login", token=kept.token):
        await context.ui.show("That did not work", [problem])
    return not problem


async def _register(context: MenuContext) -> bool:
    advice = "Without a password, the account works only from this computer. You can set one later."
    name, problem = "", ""
    secrets = [Field("Password (optional)", secret=True), Field("Password again", secret=True)]
    while values := await _fill_in(
        context, "Register", [Field("Name", name), *secrets], advice, problem
    ):
        name, password, again = values
        problem = _MISMATCH if password != again else ""
        if not problem and (not password or await _may_send_password(context)):
            problem = await _enter_account(
                context, "register", name=name.strip(), password=password or None
            )
            if not problem:
                return True
    return False


async def _log_in(context: MenuContext) -> bool:
    name, problem, secret = "", "", Field("Password", secret=True)
    while values := await _fill_in(context, "Log in", [Field("Name", name), secret], "", problem):
        name, password = values
        if await _may_send_password(context):
            problem = await _enter_account(context, "login", name=name.strip(), password=password)
            if not problem:
                return True
    return False


async def _enter_account(context: MenuContext, how: str, **fields: str | None) -> str:
    """Returns what went wrong, if anything."""
    try:
        reply = await context.client.request(how, **fields)
    except Refused as error:
        return str(error)
    credentials.store(_key(context.client), Account(reply["name"], reply["token"]))
    return ""


async def manage(context: MenuContext) -> None:
    choices = [
        Choice("Set a password", _set_password, "Lets you log in from another computer."),
        Choice("Change the password", _change_password, "Logs out your other computers."),
        Choice("Use another account", _switch, "Log in or register under another name."),
    ]
    if choice := await context.ui.choose(f"Account: {context.client.name}", choices):
        await choice.value(context)


async def _switch(context: MenuContext) -> None:
    await _ask_who(context, [f"You can come back to {context.client.name} from here later.", ""])


async def _change_password(context: MenuContext) -> None:
    await _set_password(context, Field("Present password", secret=True))


async def _set_password(context: MenuContext, *old: Field) -> None:
    fields = [*old, Field("New password", secret=True), Field("New password again", secret=True)]
    problem = ""
    while values := await _fill_in(context, "Password", fields, "", problem):
        *present, password, again = values
        problem = _MISMATCH if password != again else "" if password else "Type a password."
        if problem or not await _may_send_password(context):
            continue
        try:
            await context.client.password(password, *present)
        except Refused as error:
            problem = str(error)
        else:
            await context.ui.show(
                "Password", [f"You can now log in as {context.client.name} with it."]
            )
            return


async def _fill_in(
    context: MenuContext, title: str, fields: list[Field], advice: str, problem: str
) -> list[str] | None:
    intro = [paint(problem, "bright_red", bold=True)] if problem else [advice] * bool(advice)
    return await context.ui.fill_in(title, fields, intro)


async def _may_send_password(context: MenuContext) -> bool:
    address = context.client.address
    question = (
        f"The connection to {address.host} is not encrypted, so anyone on the way can read your "
        "password. If the server offers TLS, connect with tls:// instead."
    )
    return not address.in_clear or await confirm(
        context.ui, question, "Send it anyway", "Do not send"
    )
