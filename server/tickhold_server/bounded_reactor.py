"""A reactor on `select` that accepts no more sockets than `select` takes."""

from collections.abc import Callable
from typing import Any

from twisted.internet.selectreactor import SelectReactor
from twisted.protocols.policies import WrappingFactory

# The listening ports, and the socket that wakes the reactor, with some to spare.
_OWN_SOCKETS = 8


class BoundedReactor(SelectReactor):
    """A client that is refused keeps its socket for a moment, so a crowd could pass the limit."""

    def __init__(self, most_sockets: int) -> None:
        super().__init__()
        self._most_connections = most_sockets - _OWN_SOCKETS
        self._factories: list[_BoundedFactory] = []

    def listenTCP(self, port: int, factory: Any, backlog: int = 50, interface: str = "") -> Any:
        self._factories.append(bounded := _BoundedFactory(factory, self._has_room))
        return super().listenTCP(port, bounded, backlog, interface)  # type: ignore[no-untyped-call]

    def _has_room(self) -> bool:
        return sum(len(each.protocols) for each in self._factories) < self._most_connections


class _BoundedFactory(WrappingFactory):  # Twisted 25.5 cannot subscript it.
    def __init__(self, factory: Any, has_room: Callable[[], bool]) -> None:
        super().__init__(factory)  # type: ignore[no-untyped-call]
        self._has_room = has_room

    def buildProtocol(self, addr: Any) -> Any:
        """On None, Twisted closes the socket at once."""
        return super().buildProtocol(addr) if self._has_room() else None
