"""Looking after the account in use: its name, its password, and leaving it."""

from contextlib import suppress

from tickhold_client import Refused, Unauthorized, credentials
from tickhold_client.credentials import Account, CredentialsError
from tickhold_client.terminal.menus.context import MenuContext
from tickhold_client.terminal.menus.sign_in import (
    MISMATCH,
    ask_for,
    ask_who,
    in_data_directory,
    keep_token,
    log_in_again,
    may_send_password,
    namesakes,
)
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.ui import Field, confirm


async def manage(context: MenuContext) -> None:
    """Afterwards the client has no `name` if the user left the account and took no other."""
    client = context.client
    await log_in_again(client, Account(client.name or "", client.token or ""))
    too_old = "" if "account" in client.hello["features"] else "This server is too old for that."
    choices = [Choice("Change the name", _rename, "Your runs and scores stay.", refusal=too_old)]
    # A server without the feature does not say whether there is a password.
    if client.has_password is not True:
        about = "There is none yet. One lets you log in from another computer."
        choices.append(Choice("Set a password", _set_password, about))
    if client.has_password is not False:
        about = "Signs out your other computers."
        choices.append(Choice("Change the password", _change_password, about))
    choices += [
        Choice("Use another account", _switch, "You can come back to this one."),
        Choice("Sign out", _sign_out, "Also where it was opened in a browser.", refusal=too_old),
        Choice("Delete the account", _delete, "With all its runs and scores.", refusal=too_old),
    ]
    if choice := await context.ui.choose(f"Account: {client.name}", choices):
        await choice.value(context)


async def _rename(context: MenuContext) -> None:
    client, problem = context.client, ""
    name, advice = client.name or "", "Your runs and scores will show under the new name."
    while values := await ask_for(context, "New name", [Field("Name", name)], advice, problem):
        if (name := values[0].strip()) == client.name:
            return
        try:
            await client.rename(name)
        except Refused as error:
            problem = str(error)
        else:
            with suppress(CredentialsError):
                keep_token(client)
            return


async def _sign_out(context: MenuContext) -> None:
    client = context.client
    name, token = client.name, client.token or ""
    if not client.has_password:
        way_back = "only this computer" if await in_data_directory(client) else "nobody"
        question = f"{name} has no password, so {way_back} will be able to open it again."
        if not await confirm(context.ui, question, "Sign out", "Stay"):
            return
    for kept in [*namesakes(client), Account(name or "", token)]:
        with suppress(Unauthorized):
            if (await client.login(token=kept.token))["name"] == name:
                await client.logout()
                credentials.forget(kept.token)
    await ask_who(context, [f"{name} is signed out.", ""])


async def _delete(context: MenuContext) -> None:
    client, problem = context.client, ""
    name, token = client.name, client.token or ""
    advice = f"This deletes {name} with every run, replay and score, for good."
    proof = Field("Password", secret=True) if client.has_password else Field("The account's name")
    while values := await ask_for(context, "Delete the account", [proof], advice, problem):
        if not proof.secret and values[0].strip() != name:
            problem = f"Type {name} to delete it, or press Esc to keep it."
        elif not proof.secret or await may_send_password(context):
            try:
                await client.unregister(values[0] if proof.secret else None)
            except Refused as error:
                problem = str(error)
            else:
                credentials.forget(token)
                await ask_who(context, [f"{name} is deleted.", ""])
                return


async def _switch(context: MenuContext) -> None:
    await ask_who(context, [f"You can come back to {context.client.name} from here later.", ""])


async def _change_password(context: MenuContext) -> None:
    await _set_password(context, Field("Present password", secret=True))


async def _set_password(context: MenuContext, *old: Field) -> None:
    fields = [*old, Field("New password", secret=True), Field("New password again", secret=True)]
    problem = ""
    while values := await ask_for(context, "Password", fields, "", problem):
        *present, password, again = values
        problem = MISMATCH if password != again else "" if password else "Type a password."
        if problem or not await may_send_password(context):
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
