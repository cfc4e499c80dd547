from pathlib import Path

import pytest

from tests.client.terminal.harness import async_test, playing
from tests.support.server import ServerProcess
from tickhold_client.terminal.parts import Mark


@pytest.fixture(scope="module")
def play_scene(tmp_path_factory):
    module = f"{__package__}.sweeper_scene_server"
    env = {"PYTHONPATH": str(Path(__file__).parents[4])}
    with ServerProcess(tmp_path_factory.mktemp("server"), module=module, env=env) as server:
        yield lambda scene: playing(server, "sweeper", seed=scene)


def flags(user):
    return {(each["x"], each["y"]) for each in user.scene.entities if each["kind"] == "flag"}


@async_test
async def test_a_held_key_stops_before_the_dark_and_no_repeat_starts_a_fight(play_scene):
    async with play_scene("monster") as user:
        await user.hold("right")
        assert (user.scene.player, user.scene.tile((3, 0))) == ((2, 0), "?")
        await user.sees("Take the ultimate treasure")
        for text in ("@1", "Number here 1", "Hidden monsters 1", "2d10", "A held key stops"):
            await user.sees(text)
        await user.press("right", "right")
        await user.sees("A fight costs 1 to 10 HP")
        tick = user.scene.view["tick"]
        await user.press("right", "right", "right", *["enter"] * 5)
        assert user.scene.view["tick"] == tick
        await user.press("right", "y")
        assert user.scene.player == (3, 0)


@async_test
async def test_no_repeat_climbs_a_stair(play_scene):
    async with play_scene("stair") as user:
        await user.hold("right")
        await user.press("right")
        await user.sees("no way back")
        await user.press("right", "right", "enter")
        assert user.scene.stats["floor"] == 1
        await user.press("u", "y")
        assert user.scene.stats["floor"] == 2


@async_test
async def test_flags_by_key_cursor_and_mouse(play_scene):
    async with play_scene("open") as user:
        await user.press("shift+right", "W")
        await user.click((9, 9), 3)
        await user.press("f")
        marked = user.run.pointer.marks()
        assert marked == {(x, y): Mark.AREA for x in range(3) for y in range(3) if (x, y) != (1, 1)}
        await user.press("down", "f", "escape")
        assert flags(user) == {(2, 1), (1, 0), (9, 9), (1, 2)}
        await user.click((9, 9), 3)
        assert (9, 9) not in flags(user)


@async_test
async def test_space_explores_around_a_settled_number(play_scene):
    async with play_scene("open") as user:
        await user.press("space")
        assert user.scene.stats["score"] == user.scene.stats["moves"] == 8


@async_test
async def test_space_flags_what_must_be_monsters(play_scene):
    async with play_scene("corner") as user:
        await user.press("space")
        assert flags(user) == {(2, 0), (2, 1)}


@async_test
async def test_a_sweep_stops_at_the_ambush_that_shows_a_flag_wrong(play_scene):
    async with play_scene("wrong flag") as user:
        await user.click((1, 1), 3)
        await user.click((0, 0), 3)
        assert (user.scene.tile((1, 0)), user.scene.player) == ("E", (0, 0))


@async_test
async def test_a_sweep_does_not_trust_a_blurred_2(play_scene):
    async with play_scene("blurred") as user:
        await user.click((0, 1), 3)
        await user.click((1, 1), 3)
        await user.press("space")
        await user.sees("Number here 2 or more")
        assert user.scene.tile((1, 0)) == "?"


@async_test
async def test_travel_goes_around_an_item_unless_it_is_chosen_and_stops_beside_the_dark(play_scene):
    async with play_scene("detour") as user:
        await user.click((0, 0))
        assert (user.scene.player, user.scene.tile((1, 0))) == ((0, 0), "p")
        await user.click((3, 1))
        assert (user.scene.player, user.scene.tile((3, 1))) == ((2, 1), "?")
        await user.click((1, 0))
        assert user.scene.player == (1, 0)
        await user.click((9, 9))
        await user.sees("no way to walk there")


@async_test
async def test_travel_asks_before_crossing_an_item(play_scene):
    async with play_scene("blocked") as user:
        await user.press("f", "right", "right", "enter")
        await user.sees("since it crosses: Small potion")
        await user.press("n")
        assert user.scene.player == (0, 0)
        await user.click((2, 0))
        await user.press("y")
        assert (user.scene.player, user.scene.tile((2, 0))) == ((1, 0), "?")


@async_test
async def test_doom_is_on_screen_and_travel_asks_before_paying_hp(play_scene):
    async with play_scene("tired") as user:
        for text in ("Doom: Exhaustion", "Free moves left: 1", "Doom: Blur"):
            await user.sees(text)
        await user.press("u")
        await user.sees("You stop. Exhaustion")
        await user.press("u", "escape")
        assert user.scene.player == (1, 0)
        await user.press("u", "y")
        await user.sees("no way back")
        assert user.scene.stats["hp"] == 26


@async_test
async def test_the_merchant_sells_and_the_pact_makes_up_the_price_if_asked(play_scene):
    async with play_scene("shop") as user:
        await user.press("m")
        await user.choose("Healing")
        await user.sees("5 gold short")
        await user.press("y")
        await user.sees("You have 0 gold and 27 of 30 HP. The merchant heals 12 HP for 15 gold.")
        assert "heal" not in [item["kind"] for item in user.scene.items("shop")]


@async_test
async def test_bomb_pact_and_rope_keys(play_scene):
    async with play_scene("armed") as user:
        await user.press("B", "T", "t", "b")
        await user.sees("spent until the next floor")
        await user.sees("Bomb (spent)")
        assert (user.scene.stats["monsters"], user.scene.stats["gold"]) == (0, 2)
        await user.hold("t")
        assert user.scene.stats["gold"] == 3
        await user.press("r", "y")
        assert user.scene.stats["floor"] == 2


@async_test
async def test_the_end_shows_the_whole_floor_and_the_score_sheet(play_scene):
    async with play_scene("top") as user:
        await user.press("right", "y")
        for text in ("V I C T O R Y", "1,251", "30 x 5   +150", "1 x 1000 +1,000", "@1E 1 0"):
            await user.sees(text)


@async_test
async def test_z_does_the_obvious_until_it_finds_an_item(play_scene):
    async with play_scene("item") as user:
        await user.press("z")
        await user.sees("You see a small potion")
        assert (user.scene.player, user.scene.stats["moves"]) == ((1, 0), 2)


@async_test
async def test_z_says_why_nothing_is_obvious(play_scene):
    async with play_scene("blurred") as user:
        await user.press("z")
        await user.sees("Nothing more is obvious")


@async_test
async def test_any_key_stops_z_and_does_nothing_else(play_scene):
    async with play_scene("open") as user:
        user.run.inputs.press("z")
        user.run.inputs.press("W")
        await user.settle()
        assert (user.scene.stats["moves"], flags(user)) == (1, set())


@async_test
async def test_a_hint_asks_and_marks_its_tile_and_numbers(play_scene):
    async with play_scene("hint") as user:
        for text in ("Floor 1 of 3", "2d10+9 (11 to 29)"):
            await user.sees(text)
        await user.press("n")
        await user.sees("costs 25 points")
        await user.press("y")
        await user.sees("2 numbers prove")
        marks = {(0, 0): Mark.AREA, (1, 0): Mark.AREA, (2, 0): Mark.TARGET}
        assert user.run.addon.marks() == marks
