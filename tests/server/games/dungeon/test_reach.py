import pytest

from tests.server.games.dungeon.drawing import drawn

pytestmark = pytest.mark.usefixtures("quiet")


def walkable(play):
    """The columns of the second row that he can walk to, which a restored run must agree on."""
    world = play.run.world
    assert list(world.walkable()) == list(play.reloaded().run.world.walkable())
    return [x for x, y in map(world.grid.bounds.tile, world.walkable()) if y == 1]


def corridor(row, marks=None, **setup):
    walls = "#" * (len(row) + 2)
    return drawn(f"{walls}\n#{row}#\n{walls}", marks, **setup)


def test_it_follows_doors_boulders_and_rewinds():
    play = corridor("@+O..", bag="key time_turner sun_stone")
    assert walkable(play) == [1]
    assert walkable(play.go("R")) == [1, 2]
    assert walkable(play.go("RL")) == [1, 2, 3]
    assert walkable(play.rewind(1).rewind(1)) == [1, 2]


def test_it_leads_through_portals_for_as_long_as_they_stand():
    play = drawn("##########\n#@X#.X.#.#\n##########")
    assert walkable(play) == [1, 6]
    world = play.run.world
    world.destroy(world.grid.things[int(play.all("portal")[1]["id"])])
    assert walkable(play) == [1, 2]


@pytest.mark.parametrize("row", ["@X#c.", "@c#X."])
def test_a_portal_that_leads_only_one_way_does_not_count(row):
    assert walkable(corridor(row, {"c": ["portal", "wall"]})) == [1]


def test_from_inside_a_wall_he_reaches_both_sides():
    play = corridor("@#.", bag="invisibility_potion").use("invisibility_potion")
    assert walkable(play) == [1]
    assert walkable(play.go("R")) == [1, 2, 3]
    assert walkable(play.go("R")) == [3]


def test_walking_about_searches_only_once():
    play = corridor("@...")
    regions = [play.go(move).run.world.walkable() for move in "RRRL"]
    assert all(region is regions[0] for region in regions)
