"""What a game shows, by the method that it comes from, and where two such things differ."""

import json
from functools import partial
from typing import Any

from tickhold_protocol import View
from tickhold_server.games.checks import as_sent, check_dict
from tickhold_server.worlds.runner import GameRunner, call
from tickhold_server.worlds.shared_runner import SharedRunner

_ABSENT = object()


def own_views(runner: GameRunner) -> dict[str, View]:
    """The very objects that the game returns."""
    game = runner.unchecked_game
    methods = {"view()": game.view}
    if isinstance(runner, SharedRunner):
        methods = {f"view({seat})": partial(game.view, seat) for seat in range(len(runner.results))}
        methods["public_view()"] = game.public_view
    views = {name: call(name, method) for name, method in methods.items()}
    for name, view in views.items():
        check_dict(view, name)
    return views


def shown(runner: GameRunner, views: dict[str, View]) -> dict[str, Any]:
    """A copy of all that the host passes on without being asked."""
    parts: dict[str, Any] = {**views, "summary()": runner.summary(), "result()": runner.results}
    if runner.description.ticks_per_second and not runner.result:
        parts["waiting()"] = runner.waiting
    if isinstance(runner, SharedRunner):
        parts["waiting_for()"] = runner.waiting_for
    sent: dict[str, Any] = as_sent(parts)
    return sent


def difference(one: Any, other: Any, sentence: str, *path: object) -> str | None:
    """The first, as `sentence` with the two values in its braces."""
    if one == other:
        return None
    if isinstance(one, list) and isinstance(other, list):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if not isinstance(one, dict) or not isinstance(other, dict):
        # Whole and in ASCII, so that the two cannot look alike.
        values = [
            "absent" if each is _ABSENT else json.dumps(each, default=repr) for each in (one, other)
        ]
        return f"{' > '.join(map(str, path))} {sentence.format(*values)}."
    key = next(key for key in one | other if one.get(key, _ABSENT) != other.get(key, _ABSENT))
    return difference(one.get(key, _ABSENT), other.get(key, _ABSENT), sentence, *path, key)
