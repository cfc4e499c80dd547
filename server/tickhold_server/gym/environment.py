"""The environment. It sees a game only through `play`, so an agent gets what a player would."""

from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tickhold_protocol import Message
from tickhold_server import play
from tickhold_server.games import Game
from tickhold_server.games.registry import game_entry_point
from tickhold_server.gym.numbering import ActionType, spelt_out
from tickhold_server.gym.observations import Observation, Observer, drawing
from tickhold_server.gym.window import Window


class GameEnv(gymnasium.Env[Observation, np.int64]):
    """docs/in-process.md describes the spaces. Beside Gymnasium's, its public members are `planes`,
    `legal_actions` and `action_masks`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        game: str | type[Game],
        *,
        mode: str | None = None,
        map: str | None = None,
        map_text: str | None = None,
        options: dict[str, Any] | None = None,
        size: tuple[int, int] | None = None,
        choices: int = 32,
        render_mode: str | None = None,
    ) -> None:
        kind = game_entry_point(game).load() if isinstance(game, str) else game
        self._start = partial(
            play.start, kind, mode=mode, map=map, map_text=map_text, options=options
        )
        self._description = kind.description
        self._run = self._start(seed="0")
        self._view = self._run.view()
        grid = self._view["map"]
        self._size: tuple[int, int] = size or (grid["width"], grid["height"])
        if min(*self._size, choices) < 1:
            raise ValueError("`size` and `choices` must be at least 1.")
        self._observer = Observer(self._description.legend, *self._size)
        self._types = [ActionType(each, *self._size, choices) for each in self._description.actions]
        # In a real-time game, number 0 only lets time pass.
        self._first_number = int(bool(self._description.ticks_per_second))
        self._rewarded = 0.0
        self._choices_shape = (sum(each.is_open for each in self._types), choices)
        self._count = self._first_number + sum(each.size for each in self._types)

        parts = dict(self._observer.spaces)
        if kinds := self._choices_shape[0] and len(self._description.legend.kinds):
            parts["choices"] = spaces.Box(0, kinds, self._choices_shape, np.int64)
        self._has_choices = "choices" in parts
        self.observation_space = spaces.Dict(parts)  # type: ignore[assignment]
        self.action_space = spaces.Discrete(self._count)
        self.render_mode = render_mode
        # The name of each plane of `board`.
        self.planes = self._observer.planes
        # What each legal number would send in `act` now. None only lets a tick pass.
        self.legal_actions: dict[int, Message | None] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._run, self._rewarded = self._start(seed=self.np_random.bytes(16).hex()), 0.0
        return self._observe()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A number that is not legal changes nothing."""
        if int(action) in self.legal_actions:
            if chosen := self.legal_actions[int(action)]:
                self._run.act(chosen)
            self._run.tick()
        observation, info = self._observe()
        before, self._rewarded = self._rewarded, self._score()
        # A game with undo may run out of moves and have no result.
        ended = not (self.legal_actions or self._run.actions())
        return observation, self._rewarded - before, ended, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal number. sb3-contrib looks for this name."""
        mask = np.zeros(self._count, np.int8)
        mask[list(self.legal_actions)] = 1
        return mask

    def render(self) -> Any:
        return drawing(self._view, self._description.legend) if self.render_mode else None

    def _score(self) -> float:
        score = (self._view.get("result") or self._view["stats"]).get("score", 0)
        return 0.0 if isinstance(score, str) else float(score)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        self._view = view = self._run.view()
        window = Window.of(view, *self._size)
        offered = list(spelt_out(self._run.actions()))
        self.legal_actions = {0: None} if self._run.can_tick else {}
        first, named = self._first_number, []
        for kind in self._types:
            actions = [action for action in offered if action["do"] == kind.name]
            self.legal_actions |= {first + n: each for n, each in kind.numbered(actions, window)}
            first += kind.size
            if kind.is_open:
                named.append([self._observer.kind_named(c, view) for c in kind.choices(actions)])
        observation = self._observer.observe(view, window)
        if self._has_choices:
            observation["choices"] = np.zeros(self._choices_shape, np.int64)
            for row, kinds in zip(observation["choices"], named, strict=True):
                row[: len(kinds)] = kinds
        return observation, {"action_mask": self.action_masks(), "view": self._run.view()}
