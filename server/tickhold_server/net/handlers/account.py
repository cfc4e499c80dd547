"""Greeting, and becoming somebody."""

import logging
from importlib.metadata import version

from tickhold_protocol import PROTOCOL, ErrorCode, Message, RequestError
from tickhold_protocol.requests import Hello, Login, Password, Ping, Register
from tickhold_server.logs import event
from tickhold_server.net.addresses import address_key
from tickhold_server.net.caller import Caller
from tickhold_server.store import accounts
from tickhold_server.store.accounts import NAME_LENGTH, Account

log = logging.getLogger(__name__)

_SERVER = f"tickhold {version('tickhold')}"


def hello(caller: Caller, request: Hello) -> Message:
    if request.protocol != PROTOCOL:
        raise RequestError(
            ErrorCode.UNSUPPORTED_PROTOCOL,
            f"This server speaks protocol {PROTOCOL}, not {request.protocol}.",
        )
    caller.greeted = True
    settings = caller.hub.settings
    limits = settings.limits
    idle = limits.idle_seconds
    reply = {
        "protocol": PROTOCOL,
        "server": _SERVER,
        "features": [],
        "limits": {
            "request_bytes": limits.request_bytes,
            "push_bytes": limits.push_bytes,
            "idle_seconds": int(idle) if idle == int(idle) else idle,
        },
        "instance": caller.services.store.identity.instance,
        "registration": settings.registration,
    }
    web = settings.public_url or caller.hub.web_url
    return reply | {"web": web.rstrip("/")} if web else reply


def ping(caller: Caller, request: Ping) -> Message:
    return {}


async def register(caller: Caller, request: Register) -> Message:
    hub, services = caller.hub, caller.services
    if not hub.settings.registration:
        raise RequestError(ErrorCode.UNAUTHORIZED, "This server takes no new accounts.")
    if not accounts.is_name(request.name):
        raise RequestError(
            ErrorCode.BAD_REQUEST, f"A name is 1 to {NAME_LENGTH} letters, digits, `_` or `-`."
        )
    # Asked first, so that trying taken names costs neither a hash nor one of the hour's tries.
    if await services.store.read(accounts.by_name, request.name):
        raise accounts.name_taken(request.name)
    if not hub.is_exempt(caller.peer):
        hub.registrations.spend(address_key(caller.peer))
    hashed = await hub.passwords.hash(request.password) if request.password else None
    account, token = await services.store.write(
        accounts.register, request.name, hashed, services.calendar.now()
    )
    event(log, "registered", "Account registered", player=account.name, peer=caller.peer)
    return _become(caller, account, token)


async def login(caller: Caller, request: Login) -> Message:
    store = caller.services.store
    if request.token is not None:
        return _become(caller, await store.read(accounts.by_token, request.token), request.token)
    name = request.name or ""
    found = await store.read(accounts.by_name, name)
    await _check_password(caller, name, found[1] if found else None, request.password or "")
    assert found
    account, hashed = found
    token = await store.write(
        accounts.issue_token, account.id, hashed, caller.services.calendar.now()
    )
    return _become(caller, account, token)


async def password(caller: Caller, request: Password) -> Message:
    account, store = caller.logged_in(), caller.services.store
    found = await store.read(accounts.by_name, account.name)
    old_hash = found[1] if found else None
    if old_hash is not None:
        if request.old is None:
            raise RequestError(ErrorCode.UNAUTHORIZED, "Changing a password needs the old one.")
        await _check_password(caller, account.name, old_hash, request.old)
    new_hash = await caller.hub.passwords.hash(request.password)
    await store.write(accounts.set_password, account.id, old_hash, new_hash, caller.token or "")
    return {}


async def _check_password(caller: Caller, name: str, hashed: str | None, attempt: str) -> None:
    hub = caller.hub
    key = f"{address_key(caller.peer)} {accounts.name_key(name[: 4 * NAME_LENGTH])}"
    hub.wrong_passwords.spend(key)
    if not await hub.passwords.matches(hashed, attempt):
        # A name that is no account's may be a password, typed in the wrong field.
        player = name if hashed else None
        event(log, "wrong_password", "Wrong password", player=player, peer=caller.peer)
        raise RequestError(ErrorCode.UNAUTHORIZED, "The name or the password is wrong.")
    hub.wrong_passwords.refund(key)


def _become(caller: Caller, account: Account, token: str) -> Message:
    caller.leave()
    caller.account, caller.token = account, token
    event(log, "logged_in", "Logged in", player=account.name, peer=caller.peer)
    return {"name": account.name, "token": token}
