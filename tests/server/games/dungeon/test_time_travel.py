import pytest

from tests.server.games.dungeon.drawing import drawn, refused
from tests.support.games import over_the_wire, random_step, restored
from tests.support.sweeps import sized
from tickhold_protocol import encode
from tickhold_server.games import Dice
from tickhold_server.games.dungeon import balance

EVERYTHING = """
    ###########
    #@tb!$kw..#
    #.O_:=.X~.#
    #..i#+..M.#
    #nv/.X.O_B#
    #.%..T.s..#
    ###########
"""

quiet = pytest.mark.usefixtures("quiet")


def test_a_turner_goes_back_one_or_five_ticks_if_there_were_that_many():
    play = drawn("@t").go("R")
    with refused(play, "not enough past"):
        play.rewind(5)
    with refused(play, "1 or 5"):
        play.rewind(2)
    assert ("z" in play.offered(), "Z" in play.offered()) == (True, False)
    ticks = [play.go("RLRLRL").rewind(n).view["tick"] for n in (1, 5, 5)]
    assert (ticks, play.bag) == ([6, 7, 8], ["time_turner"])
    bare = drawn("@").wait(1)
    with refused(bare, "no time turner"):
        bare.rewind(1)


@quiet
def test_the_world_goes_back_and_the_player_does_not():
    play = drawn("@$s+O..\n..!", bag="time_turner key").go("RRRRD").rewind(5)
    assert (play.view["tick"], play.at, play.hp) == (0, (4, 1), 80)
    assert (play.bag, play.all("treasure")) == (["time_turner", "treasure"], [])
    assert (play.where("boulder"), play.where("spider")) == ([(4, 0)], [(2, 0)])
    assert play.one("door")["open"]


@quiet
def test_the_slain_return_but_wounds_and_potions_stay():
    play = drawn("@s", bag="time_turner invisibility_potion").go("R").use("invisibility_potion")
    play.rewind(1).rewind(1)
    assert (play.hp, play.view["stats"]["invisible"], play.one("spider")["hp"]) == (80, 10, 20)


@quiet
def test_a_blast_is_undone_but_the_bomb_is_spent():
    play = drawn("i0@#\n.XT$X", bag="time_turner bomb")
    before = play.view
    after = play.use("bomb").rewind(1).view
    assert (after["map"], play.bag) == (before["map"], ["time_turner"])
    assert after["entities"].items() >= before["entities"].items()
    assert len(after["entities"]) == len(before["entities"]) + 1


@quiet
def test_a_bribe_is_undone_and_stays_paid():
    play = drawn("@..M", bag="time_turner treasure").go(".").interact("mercenary").rewind(1)
    assert (play.bag, "ally" in play.one("mercenary")) == (["time_turner"], False)


def test_he_may_walk_out_of_anything_solid():
    play = drawn("@O.", bag="time_turner").go("R").rewind(1)
    assert play.where("boulder") == [play.at]
    assert play.go("D").at == (1, 1)


def test_the_dice_do_not_go_back():
    play = drawn("@" + "." * 20 + "Z", bag="time_turner sun_stone")
    steps = set()
    for _ in range(12):
        steps.update(play.track("zombie_toast", "."))
        play.rewind(1)
    assert len(steps) > 1


@quiet
def test_the_older_self_retraces_his_steps_touching_nothing_then_vanishes():
    play = drawn("@O...", bag="time_turner").go("RRDDL").rewind(5)
    assert play.where("older_player") == [(0, 0)]
    assert play.track("older_player", "L....") == [(1, 0), (2, 0), (2, 1), (2, 2), (1, 2)]
    assert play.where("boulder") == [(1, 0)]
    assert play.go(".").all("older_player") == []


@quiet
def test_rewinds_in_a_row_leave_one_older_self_who_walks_the_whole_way():
    play = drawn("@.......#", bag="time_turner").go("R" * 7).rewind(1).rewind(5).rewind(1)
    assert play.where("older_player") == [(0, 0)]
    assert play.track("older_player", "D......") == [(x, 0) for x in range(1, 8)]


@quiet
@pytest.mark.parametrize(("picture", "kept"), [("@.", 50), ("@[", 75)])
def test_meeting_him_is_a_battle_that_gives_no_items(picture, kept, monkeypatch):
    monkeypatch.setattr(balance, "LOOT", dict.fromkeys(balance.LOOT, 100))
    play = drawn(picture, bag="time_turner").go("R").rewind(1).go("L")
    assert (play.hp, play.all("older_player"), play.told("loot")) == (kept, [], [])


@quiet
def test_he_fights_with_the_health_and_gear_that_he_had():
    play = drawn("@s.", bag="time_turner bow shield").go("R").rewind(1)
    assert (play.hp, play.bag, play.one("older_player")["hp"]) == (90, ["time_turner"], 100)
    # His bow doubles 100 * 5 / 10.
    assert play.go("L").hp == 0


@pytest.mark.parametrize("bag", ["sun_stone", "midnight_armour", "invisibility_potion"])
def test_there_is_no_battle_with(bag):
    play = drawn("@", bag=f"time_turner {bag}")
    if bag.endswith("potion"):
        play.use(bag)
    assert play.go(".").rewind(1).go(".").told("battle") == []
    assert play.where("older_player") == [play.at]


@quiet
def test_he_is_no_enemy_for_goals():
    play = drawn("@.>", bag="time_turner", goal={"goal": "AND", "subgoals": ["enemies", "exit"]})
    assert play.go("R").rewind(1).go("R").won


@quiet
@pytest.mark.parametrize(("waits", "tick"), [(3, 0), (39, 10)])
def test_a_time_portal_goes_back_thirty_ticks_or_to_the_start(waits, tick):
    play = drawn("@%").wait(waits).go("R")
    assert (play.view["tick"], play.at, play.where("older_player")) == (tick, (1, 0), [(0, 0)])
    assert play.go(".").view["tick"] == tick + 1


@quiet
def test_history_is_bounded_and_saved():
    play = drawn("@", bag="time_turner sun_stone").wait(250).reloaded()
    for _ in range(40):
        play.rewind(5)
    assert play.view["tick"] == 50
    with refused(play, "not enough past"):
        play.rewind(1)


def test_rewinding_for_ever_does_not_grow_the_world():
    play = drawn("@", bag="time_turner sun_stone").wait(2)
    sizes = [len(encode(play.go(".").rewind(1).run.snapshot())) for _ in range(60)]
    assert len(play.all("older_player")) == balance.MAX_OLDER_SELVES
    assert sizes[-1] == sizes[20]


def unchanging(view):
    """The part of a view that the player's bag and his older selves have no bearing on."""
    kinds = ("boulder", "switch", "wire", "light_bulb_on", "spider", "mercenary", "zombie_toast")
    return view["map"], {
        name: {key: value for key, value in each.items() if key not in ("cost", "fatal")}
        for name, each in view["entities"].items()
        if each["kind"] in kinds
    }


@pytest.mark.parametrize("seed", range(sized(2, 6)))
def test_random_play_rewinds_to_what_was_seen_and_survives_saving(seed):
    run = drawn(EVERYTHING, bag="time_turner bomb bomb", mode="peaceful", seed=str(seed)).run
    twin, dice, twin_dice = restored(run), Dice.seeded(str(seed)), Dice.seeded(str(seed))
    seen = {0: unchanging(run.view())}
    for _ in range(300):
        events = random_step(run, dice)
        assert random_step(twin, twin_dice) == events
        twin = restored(twin)
        view = run.view()
        assert twin.view() == view
        if any(event["kind"] == "rewind" for event in events):
            assert unchanging(view) == seen[view["tick"]]
        seen[view["tick"]] = unchanging(view)
    assert over_the_wire(twin.snapshot()) == over_the_wire(run.snapshot())


@pytest.mark.parametrize(("ticks", "words"), [(1, "1 tick"), (5, "5 ticks")])
def test_a_rewind_says_how_far_it_went(ticks, words):
    play = drawn("@", bag="time_turner").wait(5).rewind(ticks)
    assert [event["text"] for event in play.told("rewind")] == [f"Time runs back {words}."]
