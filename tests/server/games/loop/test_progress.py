import pytest

from tests.server.games.loop.scenes import LOW, Scene
from tickhold_server.games import Result
from tickhold_server.games.loop import loot


def reach(goal, quantity):
    return {"goal": goal, "quantity": quantity}


def aiming(goal, **choices):
    return Scene(**{"goal-condition": goal}, **choices)


def test_a_tree_of_goals_shows_its_progress_and_says_what_won():
    either = {"goal": "OR", "subgoals": [reach("experience", 50), reach("gold", 1000)]}
    scene = aiming({"goal": "AND", "subgoals": [reach("cycles", 1), either]})
    scene.hero.gold, scene.hero.xp = 1000, 7
    scene.tick()
    assert scene.run.result() is None
    assert scene.run.view()["goal"] == {
        "0": {"text": "All of", "met": False, "op": "and"},
        "0.0": {"text": "Finish loop 1", "met": False, "have": 0, "need": 1},
        "0.1": {"text": "Any of", "met": True, "op": "or"},
        "0.1.0": {"text": "Earn 50 EXP", "met": False, "have": 7, "need": 50},
        "0.1.1": {"text": "Hold 1,000 gold", "met": True, "have": 1000, "need": 1000},
    }
    scene.hero.gold = 999
    assert scene.run.view()["goal"]["0.1"]["met"] is False
    scene.hero.gold = 1000
    scene.arrive()
    summary = "Won after 1 loop by finishing loop 1 and holding 1,000 gold."
    assert scene.run.result() == Result(True, 1007 + 20_000 - 2, summary)


def test_an_action_can_win():
    scene = aiming(reach("gold", 4))
    scene.arrive()
    scene.act("sell", item=scene.give("sword").id)
    assert scene.run.result().won
    assert scene.run.actions() == []


def test_the_goal_of_bosses_needs_both():
    scene = aiming({"goal": "bosses"})
    for boss in ("elan", "doggie"):
        assert scene.run.result() is None
        loot.kill(scene.world, scene.enemy(boss, 20))
        scene.tick()
    assert scene.run.result().summary == "Won after 0 loops by killing both bosses."


def test_a_slow_win_gets_no_bonus_and_no_penalty():
    scene = aiming(reach("experience", 5))
    scene.world.tick, scene.hero.xp = 30_000, 5
    scene.tick()
    assert scene.run.result().score == 5


def test_death_beats_a_win_in_the_same_tick():
    scene = aiming(reach("experience", 2), at=5, loops=3)
    slug, _ = scene.fight("slug", "zombie")
    slug.hp, scene.hero.hp, scene.world.dice = 1, 5, LOW
    scene.tick()
    assert scene.run.result() == Result(False, 3, "Killed by a zombie after 3 loops.")
    assert scene.stats["hp"] == 0


@pytest.mark.parametrize(
    ("name", "killer"), [("advanced slug", "an advanced slug"), ("elan", "Elan")]
)
def test_a_fallen_hero_strikes_no_more_and_his_killer_is_named(name, killer):
    scene = Scene(at=5)
    scene.fight(name, "slug")
    scene.hero.hp = 1
    assert [event["kind"] for event in scene.tick()] == ["hit", "kill"]
    assert scene.run.result().summary == f"Killed by {killer} after 0 loops."


def test_a_map_with_no_goal_is_endless():
    scene = Scene()
    scene.hero.xp = scene.hero.gold = 10**9
    scene.arrive()
    assert (scene.run.result(), scene.run.view()["goal"]) == (None, {})
