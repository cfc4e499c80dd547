"""Callbacks from a part to the object that holds it."""

import weakref
from collections.abc import Callable
from typing import Any


def weakly(method: Any) -> Callable[..., None]:
    """A bound method that does not keep its object alive, and does nothing once that has gone.

    In a cycle, a closed world would wait for the collector, which then stalls every player while
    it frees several large maps at once.
    """
    # `weakref.WeakMethod` takes twice the memory, and every world has three of these.
    reference, function = weakref.ref(method.__self__), method.__func__

    def call(*arguments: object) -> None:
        if (owner := reference()) is not None:
            function(owner, *arguments)

    return call
