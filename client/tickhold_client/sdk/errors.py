"""Everything that the SDK raises. Each error reads as one sentence for a person."""

from typing import ClassVar

from tickhold_protocol import ErrorCode, Message


class TickholdError(Exception):
    """The base of all of the SDK's errors."""


class BadAddress(TickholdError, ValueError):
    """The text is no server's address, or the authority's file cannot be used."""


class Unreachable(TickholdError):
    """No conversation could be opened."""


class ConnectionLost(TickholdError):
    """The connection has ended. `code` is that of the server's `bye`, if it sent one."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class OutcomeUnknown(ConnectionLost):
    """The client is reconnecting, and cannot tell whether this request took effect."""


class Refused(TickholdError):
    """An `error` reply. One whose code is newer than this SDK is raised as this class itself."""

    _by_code: ClassVar[dict[str, type["Refused"]]] = {}

    def __init__(self, reply: Message) -> None:
        super().__init__(reply)
        self.reply = reply
        self.code = str(reply.get("code"))

    def __str__(self) -> str:
        return str(self.reply.get("message", self.code))

    def __init_subclass__(cls, code: ErrorCode | None = None) -> None:
        if code is not None:
            Refused._by_code[code] = cls


def refusal(reply: Message) -> Refused:
    return Refused._by_code.get(str(reply.get("code")), Refused)(reply)


class BadRequest(Refused, code=ErrorCode.BAD_REQUEST):
    """An unknown action, a missing or mistyped field, or bad options."""


class NotFound(Refused, code=ErrorCode.NOT_FOUND):
    """No such game, mode, map or run."""


class IllegalAction(Refused, code=ErrorCode.ILLEGAL_ACTION):
    """Well-formed, but not allowed now."""


class UnsupportedProtocol(Refused, code=ErrorCode.UNSUPPORTED_PROTOCOL):
    """The server does not speak this SDK's protocol."""


class Unauthorized(Refused, code=ErrorCode.UNAUTHORIZED):
    """Not logged in, or a wrong token or password."""


class NameTaken(Refused, code=ErrorCode.NAME_TAKEN):
    """Another account has that name."""


class NotAttached(Refused, code=ErrorCode.NOT_ATTACHED):
    """The request needs a run."""


class ReadOnly(Refused, code=ErrorCode.READ_ONLY):
    """A spectator or a replay cannot do that."""


class Stale(Refused, code=ErrorCode.STALE):
    """The action was meant for another run."""


class TakenOver(Refused, code=ErrorCode.TAKEN_OVER):
    """Another connection has played the run since."""


class Locked(Refused, code=ErrorCode.LOCKED):
    """The account has not unlocked that mode."""


class BadMap(Refused, code=ErrorCode.BAD_MAP):
    """The map's text cannot be played."""


class Limit(Refused, code=ErrorCode.LIMIT):
    """The account has reached a limit."""


class Full(Refused, code=ErrorCode.FULL):
    """The server has reached a limit."""


class RateLimited(Refused, code=ErrorCode.RATE_LIMITED):
    """Too soon."""

    @property
    def retry_after(self) -> float:
        """How many seconds to wait."""
        return float(self.reply.get("retry_after", 0))


class StorageError(Refused, code=ErrorCode.STORAGE):
    """The store failed and the outcome is unknown: the next snapshot shows what stands."""


class InternalError(Refused, code=ErrorCode.INTERNAL):
    """A bug in the server."""
