import asyncio
import getpass
from unittest import mock

import pytest

from tests.client.terminal.harness import async_test, playing, terminal
from tests.support.server import ServerProcess
from tickhold_client import Address, NotFound, Unauthorized, connect_async, credentials
from tickhold_client.credentials import CredentialsError
from tickhold_client.terminal.menus import sign_in
from tickhold_client.terminal.menus.context import MenuContext


@pytest.fixture
def own_server(tmp_path, monkeypatch):
    """A server on the user's own data directory. The user's login name is ada."""
    monkeypatch.setenv("TICKHOLD_DATA", str(tmp_path))
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")
    with ServerProcess(tmp_path) as server:
        yield server


async def manage(user, entry):
    await user.choose("Account")
    await user.choose(entry)


async def sign_in_unasked(server):
    async with connect_async(server.address) as client:
        assert await sign_in.sign_in(MenuContext(None, client))
        return client.name, client.token


@async_test
async def test_taking_a_name_keeps_the_runs_and_the_token(server, tmp_path):
    async with terminal(server, home=tmp_path) as user:
        run = (await user.client.new("sweeper"))["run"]
        await manage(user, "Change the name")
        await user.type("no spaces")
        await user.sees("A name is 1 to 24")
        await user.type("Hedy")
        await user.sees("Hedy on")
    async with terminal(server, home=tmp_path) as user:
        assert user.client.name == "Hedy"
        assert [row["run"] for row in (await user.client.runs())["runs"]] == [run]
        await manage(user, "Use another account")
        await user.sees("Log in")
        assert "Go back to" not in user.screen


@async_test
async def test_signing_out_warns_without_a_password_and_kills_the_token(server, tmp_path):
    async with terminal(server, home=tmp_path) as user:
        token = user.client.token
        await manage(user, "Sign out")
        await user.sees("nobody will be able to open it again")
        await user.press("y")
        await user.sees("is signed out.")
        with pytest.raises(Unauthorized):
            await user.client.login(token=token)
        assert token not in (tmp_path / credentials.FILE_NAME).read_text()
        await user.press("escape")
        await user.until(lambda: user.has_exited)


@async_test
async def test_deleting_the_account_takes_its_name(server):
    async with terminal(server) as user:
        name = user.client.name
        await manage(user, "Delete the account")
        await user.type("")
        await user.sees(f"Type {name} to delete it")
        await user.type(name)
        await user.sees(f"{name} is deleted.")
        with pytest.raises(NotFound):
            await user.client.watch(player=name)


@pytest.mark.parametrize("loss", ["file removed", "signed out in a browser"])
@async_test
async def test_the_owner_of_the_data_directory_gets_back_in(own_server, tmp_path, loss):
    async with terminal(own_server, home=tmp_path) as user:
        await user.client.rename("-lovelace")
        await user.client.new("sweeper")
        token = user.client.token
    if loss == "file removed":
        (tmp_path / credentials.FILE_NAME).unlink()
    else:
        async with connect_async(own_server.address) as browser:
            await browser.login(token=token)
            await browser.logout()
    async with terminal(own_server, home=tmp_path) as user:
        await user.choose("Go back to -lovelace")
        await user.sees("Continue  Sweeper")
    assert (await sign_in_unasked(own_server))[0] == "-lovelace"


@async_test
async def test_another_server_on_this_machine_is_offered_none_of_them(own_server, server):
    await sign_in_unasked(own_server)
    name, _ = await sign_in_unasked(server)
    assert name.startswith("ada")


@async_test
async def test_clients_that_start_together_make_one_account(own_server):
    signed_in = await asyncio.gather(*(sign_in_unasked(own_server) for _ in range(3)))
    assert {name for name, _ in signed_in} == {"ada"}
    async with connect_async(own_server.address) as client:
        with pytest.raises(NotFound):
            await client.watch(player="ada-2")


@async_test
async def test_no_name_is_taken_where_its_token_cannot_be_kept(own_server, tmp_path):
    full = mock.patch.object(credentials, "write_private", side_effect=OSError(28, "No space"))
    with full, pytest.raises(CredentialsError, match="No space"):
        await sign_in_unasked(own_server)
    async with terminal(own_server, home=tmp_path) as user:
        assert user.client.name == "ada"
        await manage(user, "Use another account")
        await user.choose("Register")
        with full:
            for text in ("Cleo", "", ""):
                await user.type(text)
            await user.sees("No space")
        for text in ("Cleo", "", ""):
            await user.type(text)
        await user.sees("Cleo on")


@pytest.mark.filterwarnings("ignore::tickhold_client.ClearTextWarning")
@async_test
async def test_elsewhere_one_registers_and_is_warned_before_a_password_goes_in_clear(
    server, monkeypatch
):
    # The loopback server stands in for another machine.
    monkeypatch.setattr(Address, "in_clear", True)
    async with terminal(server) as user:
        await user.choose("Register")
        for text in ("Cleo", "secret", "secert"):
            await user.type(text)
        await user.sees("The two passwords differ.")
        for text in ("Cleo", "secret", "secret"):
            await user.type(text)
        await user.sees("is not encrypted")
        await user.press("enter")
        assert user.client.name is None
        for text in ("Cleo", "secret", "secret"):
            await user.type(text)
        await user.press("y")
        await user.sees("Cleo on 127.0.0.1")
        assert credentials.load(f"tcp://{server.address}").token == user.client.token


@async_test
async def test_a_password_opens_the_account_on_another_computer(server):
    async with terminal(server) as user:
        name = user.client.name
        with pytest.raises(Unauthorized):
            await user.client.login(name, "secret")
        await manage(user, "Set a password")
        await user.type("secret")
        await user.type("secret")
        await user.sees("You can now log in")
    async with terminal(server) as user:
        picked = user.client.name
        await user.press("p")
        await user.choose("Use another account")
        await user.choose("Log in")
        await user.type(name)
        await user.type("secret")
        await user.sees(f"{name} on this computer")
        await user.press("p")
        await user.choose("Use another account")
        await user.choose(f"Go back to {picked}")
        assert user.client.name == picked


@async_test
async def test_a_name_taken_in_the_browser_is_known_before_the_account_is_left(server):
    async with terminal(server) as user, connect_async(server.address) as browser:
        first_name = user.client.name
        await browser.login(token=user.client.token)
        await browser.rename("Grace")
        await manage(user, "Use another account")
        await user.choose("Register")
        for text in (first_name, "", ""):
            await user.type(text)
        await manage(user, "Use another account")
        await user.choose("Go back to Grace")
        assert user.client.token == browser.token


@async_test
async def test_a_server_that_asks_no_questions_is_pointed_out(server):
    async def as_of_old(client):
        client.hello["features"].remove("confirm")

    async with playing(server, "dungeon", prepare=as_of_old) as user:
        await user.sees("too old to warn you")


@async_test
async def test_signing_out_leaves_no_earlier_token_of_the_account(server):
    async with terminal(server) as user:
        name, first = user.client.name, user.client.token
        await user.client.password("secret")
        await manage(user, "Use another account")
        await user.choose("Log in")
        await user.type(name)
        await user.type("secret")
        await manage(user, "Sign out")
        await user.sees("is signed out.")
        assert "Go back to" not in user.screen
        with pytest.raises(Unauthorized):
            await user.client.login(token=first)
