"""The Python SDK. The names in `__all__` are public; the submodules are not.

from tickhold_client import connect

with connect("127.0.0.1:8425") as client:
    client.new("sweeper", practice=True)
    print(client.view["stats"])
"""

from tickhold_client.sdk.address import Address, ClearTextWarning
from tickhold_client.sdk.asynchronous import AsyncClient, connect_async
from tickhold_client.sdk.blocking import Client, connect
from tickhold_client.sdk.core import State
from tickhold_client.sdk.errors import (
    BadAddress,
    BadMap,
    BadRequest,
    ConnectionLost,
    Full,
    IllegalAction,
    InternalError,
    Limit,
    Locked,
    NameTaken,
    NotAttached,
    NotFound,
    OutcomeUnknown,
    RateLimited,
    ReadOnly,
    Refused,
    Stale,
    StorageError,
    TakenOver,
    TickholdError,
    Unauthorized,
    Unreachable,
    UnsupportedProtocol,
)

__all__ = [
    "Address",
    "AsyncClient",
    "BadAddress",
    "BadMap",
    "BadRequest",
    "ClearTextWarning",
    "Client",
    "ConnectionLost",
    "Full",
    "IllegalAction",
    "InternalError",
    "Limit",
    "Locked",
    "NameTaken",
    "NotAttached",
    "NotFound",
    "OutcomeUnknown",
    "RateLimited",
    "ReadOnly",
    "Refused",
    "Stale",
    "State",
    "StorageError",
    "TakenOver",
    "TickholdError",
    "Unauthorized",
    "Unreachable",
    "UnsupportedProtocol",
    "connect",
    "connect_async",
]
