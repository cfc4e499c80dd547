from tests.client.terminal.harness import async_test, playing
from tests.server.games.dungeon.drawing import DIRECTIONS, map_text

MARKS = {
    "2": {"type": "key", "key": 2},
    "D": {"type": "door", "key": 2},
    "R": {"type": "portal", "colour": "[red]RED"},
    "x": {"type": "light_bulb", "logic": "xor"},
    "h": ["wood", "wood", "treasure", "treasure", "time_turner", "bomb"],
    "m": ["mercenary", {"type": "swamp_tile", "movement_factor": 99}],
    "H": {"type": "assassin"},
    "s": {"type": "spider"},
    "z": ["zombie", {"type": "swamp_tile", "movement_factor": 99}],
}


def on_map(server, picture, goal=None):
    return playing(server, "dungeon", map_text=map_text(picture, MARKS, goal), seed="1")


@async_test
async def test_things_are_told_apart_without_colour(server):
    async with on_map(server, "@k2+DXRXR0:x.m") as user:
        await user.sees("@ k1k2+1+2XaXbXaXb0 ; I^. M")
        await user.press("x", "right", "right")
        await user.sees("Key (key 2, its door is 2 right)")
        await user.press("right", "right", "right", "right")
        await user.sees("Portal ([red]red, pair b, partner 2 right)")
        await user.press("shift+right")
        await user.sees("Lit bulb (XOR: exactly one input, powered)")
        await user.press("right", "right")
        await user.sees("Mercenary (health 40): a fight costs 80")


@async_test
async def test_each_action_has_one_key_offered_only_when_legal(server):
    async with on_map(server, "@h.m") as user:

        async def footer():
            await user.run.offers()
            keys = user.run.addon.keys()
            return {key.key for key in keys if key.offered}

        assert await footer() == {"space", "r"}
        await user.press("b")
        await user.sees("Nobody within 2 tiles")
        await user.press("right")
        assert await footer() == {"space", "r", "b", "o", "z", "E"}
        await user.sees("Shield: ready, press E")
        await user.sees("Bow lacks 3 arrows")
        await user.press("E", "b", "o")
        assert [item["kind"] for item in user.scene.items("bag")] == ["time_turner", "shield"]
        assert user.scene.at((3, 0))[0]["ally"]
        await user.press("z")
        assert user.scene.view["tick"] == 1
        await user.press("r")
        await user.sees("Bow: lacks 1 wood; 3 arrows")


@async_test
async def test_a_fatal_step_asks_first_and_death_offers_a_retry(server):
    async with on_map(server, "@z") as user:
        await user.press("right")
        await user.sees("would kill you")
        await user.press("right", "escape")
        assert user.scene.view["tick"] == 0
        await user.press("right", "y")
        await user.sees("Killed by a zombie toast")
        await user.press("r", "r")
        await user.until(lambda: not user.scene.over)
        assert user.scene.player == (0, 0)


@async_test
async def test_walking_goes_round_boulders_and_through_portals(server):
    async with on_map(server, "#######\n#@O.X#X\n#....#.\n#######") as user:
        await user.click((7, 1))
        await user.until(lambda: user.scene.player == (7, 1))
        assert user.scene.at((2, 1))[0]["kind"] == "boulder"


@async_test
async def test_walking_ends_beside_a_wall_and_says_when_there_is_no_way(server):
    async with on_map(server, "#####\n#@..#\n#####") as user:
        await user.click((4, 1))
        assert (user.scene.player, user.scene.view["tick"]) == ((3, 1), 2)
        await user.press("g", "right", "right", "enter")
        await user.sees("no way to walk there")


@async_test
async def test_walking_stops_when_danger_is_near_but_not_behind_a_wall(server):
    picture = """
        ###########
        #@.......m#
        ###########
        ..z
    """
    async with on_map(server, picture) as user:
        await user.click((8, 1))
        await user.sees("You stop. That brings the mercenary close.")
        stopped = user.scene.player
        assert stopped[0] > 4
        await user.click((8, 1))
        await user.sees("brings the mercenary close")
        await user.press("n")
        assert user.scene.player == stopped


@async_test
async def test_walking_minds_neither_a_far_spider_nor_a_hunter_who_cannot_come(server):
    picture = """
        ############
        #@.........#
        ############
        ###H########
        ############
        ............
        ..s.........
        ............
    """
    async with on_map(server, picture) as user:
        await user.click((10, 1))
        assert user.scene.player == (10, 1)


@async_test
async def test_waiting_beside_a_hunter_who_would_kill_asks_first(server):
    async with on_map(server, "#####\n#@.H#\n#####") as user:
        await user.hold("space")
        await user.sees("A held key stops here")
        assert not user.scene.over
        await user.press("space")
        await user.sees("kill you")
        await user.press("y")
        assert user.scene.over


@async_test
async def test_a_key_held_against_a_wall_takes_no_tick(server):
    async with on_map(server, "@...#") as user:
        await user.hold("right")
        await user.sees("A held key stops here. That way is blocked")
        await user.sees("Tick 3")
        assert user.scene.view["tick"] == 3


@async_test
async def test_a_key_is_crossed_only_after_a_question_and_stops_a_held_key(server):
    async with on_map(server, "#######\n#@..2.#\n#######") as user:
        await user.hold("right")
        await user.sees("Next is: Key.")
        await user.click((5, 1))
        await user.sees("since it crosses: Key")
        await user.press("y")
        assert user.scene.player == (5, 1)


@async_test
async def test_a_win_offers_the_next_map(server):
    async def win(client):
        for move in "RDDRRRRURRDD":
            await client.act({"do": "move", "dir": DIRECTIONS[move]})

    async with playing(server, "dungeon", mode="peaceful", prepare=win) as user:
        await user.click((8, 5))
        await user.click((12, 2))
        await user.sees("Solved in")
        await user.press("n")
        await user.sees("Lock and key")


@async_test
async def test_a_large_map_scrolls_with_the_player(server):
    async with on_map(server, "@X" + "." * 100 + "X..>") as user:
        assert "@.>" not in user.screen
        await user.press("right")
        await user.sees("X@.>")
