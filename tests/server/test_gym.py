import subprocess
import sys
from typing import Annotated

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from msgspec import Meta
from msgspec.structs import replace

from tests.docs.blocks import block
from tests.server.contract_suite.solo_games import Coins, HasUndo
from tests.support.toy_games import Abacus, variant
from tickhold_protocol import RequestError
from tickhold_server.games import Action, Offer
from tickhold_server.gym import GameEnv
from tickhold_server.gym.numbering import spelt_out


class Shift(Action):
    x: Annotated[int, Meta(ge=-1, le=1)]
    y: Annotated[int, Meta(ge=-1, le=1)]


class Shifting(Coins):
    """Its `x` and `y` are a step, and no tile."""

    description = replace(Coins.description, actions=[Shift])

    def actions(self):
        return [Offer({"do": "shift", "x": x, "y": y}, "Shift") for x in (-1, 1) for y in (-1, 1)]


GAMES = ["loop", "dungeon", "sweeper", Coins, Shifting]


def episode(env, steps):
    """Each step of random legal play."""
    _, info = env.reset(seed=5)
    env.action_space.seed(5)
    for _ in range(steps):
        observation, reward, ended, _, info = env.step(env.action_space.sample(info["action_mask"]))
        yield observation, reward, info
        if ended:
            return


def number_of(env, **action):
    return next(number for number, each in env.legal_actions.items() if each == action)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_it_passes_gymnasiums_own_check(game):
    check_env(
        gymnasium.make("tickhold_server.gym:Tickhold-v0", game=game, render_mode="ansi").unwrapped
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_mask_has_each_legal_action_once(game):
    env = GameEnv(game)
    for observation, _, info in episode(env, 150):
        assert observation in env.observation_space
        masked = [env.legal_actions[number] for number in np.flatnonzero(info["action_mask"])]
        offered = list(spelt_out(env._run.actions())) + [None] * env._run.can_tick
        assert sorted(masked, key=str) == sorted(offered, key=str)


def test_a_number_keeps_its_meaning():
    env, meanings = GameEnv("sweeper"), {}
    for _ in episode(env, 100):
        for number, action in env.legal_actions.items():
            assert meanings.setdefault(number, action) == action
    assert [meanings[n]["dir"] for n in range(4)] == ["down", "left", "right", "up"]


def test_choices_say_which_kind_a_number_is_about():
    env = GameEnv("loop")
    kinds, seen = list(env._description.legend.kinds), 0
    for observation, _, info in episode(env, 300):
        placed = {a["item"]: 0 for a in env.legal_actions.values() if a and a["do"] == "place"}
        cards = [kinds.index(info["view"]["items"][item]["kind"]) + 1 for item in placed]
        assert list(np.trim_zeros(observation["choices"][0])) == cards
        seen += len(cards)
    assert seen


def test_rewards_add_up_to_the_score():
    steps = list(episode(GameEnv("loop"), 5000))
    assert sum(reward for _, reward, _ in steps) == steps[-1][2]["view"]["result"]["score"] > 0


def test_a_score_in_the_stats_is_paid_as_it_rises():
    def view(self):
        return Abacus.view(self) | {"stats": {"score": self.state["total"]}}

    env = GameEnv(variant(Abacus, {"view": view}))
    env.reset(seed=0)
    add, win = number_of(env, do="add", amount=1), number_of(env, do="win")
    assert [env.step(n)[1:3] for n in (add, add, win)] == [(1, False), (1, False), (0, True)]


def test_an_episode_ends_when_no_move_is_left():
    assert list(episode(GameEnv(HasUndo), 500))[-1][2]["view"]["tick"] == 9


def test_an_illegal_number_changes_nothing():
    env = GameEnv("loop")
    before, info = env.reset(seed=1)
    after, reward, ended, _, _ = env.step(np.flatnonzero(info["action_mask"] == 0)[0])
    assert data_equivalence(before, after)
    assert (reward, ended) == (0, False)


def test_the_board_is_the_view_and_no_more():
    env = GameEnv("sweeper")
    observation, info = env.reset(seed=1)
    planes, view = dict(zip(env.planes, observation["board"], strict=True)), info["view"]
    for y, row in view["map"]["rows"].items():
        assert all(planes[f"tile {tile}"][int(y), x] for x, tile in enumerate(row))
    player = view["entities"]["player"]
    assert np.argwhere(planes["seeker"]).tolist() == [[player["y"], player["x"]]]
    assert observation["board"].sum() == 200 + 1
    assert view["stats"]["monsters"] > 0 == planes["tile E"].sum()


def test_a_small_window_follows_the_player_and_a_large_one_is_padded():
    small, large = GameEnv("sweeper", size=(5, 3)), GameEnv("sweeper", size=(22, 11))
    for observation, _, _ in episode(small, 60):
        assert observation["board"][small.planes.index("seeker")].sum() == 1
    board = large.reset(seed=1)[0]["board"]
    assert (board[:, :10, :20].any(axis=0).all(), board[:, 10:].any()) == (True, False)


def test_a_mode_with_seats_is_refused():
    with pytest.raises(RequestError, match="2 to 4 players"):
        GameEnv("sweeper", mode="party")


def test_the_rest_of_the_server_needs_neither_gymnasium_nor_pytest():
    script = (
        "import sys, tickhold_server.commands.cli, tickhold_server.play;"
        "import tickhold_server.process.serve;"
        "print({'gymnasium', 'numpy', 'pytest'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_docs_example_plays_an_episode(capsys):
    exec(block("docs/in-process.md", "import gymnasium").text, {})
    assert capsys.readouterr().out.startswith("Killed by")
