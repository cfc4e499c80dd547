"""A run on screen, with no add-on's help."""

import pytest

from tests.client.terminal.harness import async_test, playing
from tests.client.terminal.worlds import held, ring, walk_until
from tests.server.games.dungeon.drawing import map_text
from tickhold_client import connect_async
from tickhold_client.terminal.addon import GameAddon
from tickhold_client.terminal.run import action_sender

CORRIDOR = """{"width": 4, "height": 2, "goal-condition": {"goal": "exit"}, "entities": [
    {"type": "player", "x": 0, "y": 0}, {"type": "treasure", "x": 1, "y": 0},
    {"type": "exit", "x": 3, "y": 0}]}"""
STUCK = {"z": ["zombie", {"type": "swamp_tile", "movement_factor": 99}]}


@pytest.fixture(autouse=True)
def no_addons(monkeypatch):
    monkeypatch.setattr("tickhold_client.terminal.run.active_run.addon_for", lambda game: GameAddon)


@async_test
async def test_all_three_sets_of_keys_move_and_the_end_screen_offers_another_go(server):
    async with playing(server, "dungeon", map_text=CORRIDOR) as user:
        await user.sees("←↑↓→ move")
        await user.press("right", "d")
        await user.sees("Treasure")
        await user.press("l")
        await user.sees("V I C T O R Y")
        await user.sees("r play again")
        await user.press("r", "enter")
        assert (user.scene.over, user.scene.player) == (False, (0, 0))


@async_test
async def test_a_key_bound_action_with_targets_asks_where(server):
    async with playing(server, "sweeper", seed="1") as user:
        offer = next(o for o in await user.run.offers() if o["action"]["do"] == "flag")
        await user.press(offer["key"], "tab")
        where = user.run.cursor
        await user.press("enter")
        assert [entity["kind"] for entity in user.scene.at(where)] == ["flag"]


@async_test
async def test_any_action_can_be_picked_from_the_list(server):
    prepare = walk_until(lambda view: held(view, "hand"))
    async with playing(server, "loop", seed="1", prepare=prepare) as user:
        cards = len(user.scene.items("hand"))
        await user.press("enter")
        await user.choose("Build a")
        await user.press("enter")
        assert len(user.scene.items("hand")) == cards - 1


@async_test
async def test_the_cursor_and_the_help_explain_glyphs(server):
    async with playing(server, "dungeon", map_text=CORRIDOR) as user:
        await user.press("x", "right")
        await user.sees(f"Treasure: {user.scene.look('treasure').about[:20]}")
        await user.press("escape", "?")
        await user.sees("Keys")
        await user.press("end")
        last = list(user.scene.legend["kinds"])[-1]
        await user.sees(user.scene.look(last).name)
        assert user.scene.view["tick"] == 0


@async_test
async def test_a_large_map_scrolls_and_any_size_of_window_is_survived(server):
    async with playing(server, "loop", map_text=ring(60), seed="1") as user:
        await user.sees("more map ↓→")
        await user.press("x")
        user.run.pointer.at = (61, 61)
        await user.press("left")
        await user.sees("more map ←↑")
        for keys in (["escape", "?"], ["escape", "escape"], ["escape"]):
            await user.press(*keys)
            for size in ((1, 1), (23, 7), (200, 60)):
                await user.pilot.resize_terminal(*size)
                await user.settle()
        await user.pilot.resize_terminal(80, 24)
        await user.sees("HP")
        await user.sees("Esc menu")


@async_test
async def test_the_log_scrolls_back(server):
    async with playing(server, "loop", map_text=ring(20), seed="1") as user:
        await user.client.step(1000)
        await user.sees("Loop 1 is done.")
        await user.press("pageup")
        assert "Loop 1 is done." not in user.screen
        await user.press("pagedown")
        await user.sees("Loop 1 is done.")


@async_test
async def test_travel_works_by_click_and_by_cursor_and_stops_at_a_key(server):
    async with playing(server, "dungeon", map_text=map_text("@.......#")) as user:
        await user.click((3, 0), times=2)
        assert user.scene.player == (3, 0)
        await user.press("g", "left", "left", "left", "enter")
        assert user.scene.player == (0, 0)
        user.client.on_push(
            lambda push: user.scene.player == (2, 0) and user.run.inputs.press("right")
        )
        await user.click((7, 0))
        assert user.scene.player == (2, 0)


@pytest.mark.parametrize("way", ["key", "list", "click"])
@async_test
async def test_confirm_is_asked_however_an_action_is_chosen(server, way):
    async with playing(server, "dungeon", map_text=map_text("@z", STUCK), seed="1") as user:
        for answer, over in (("n", False), ("y", True)):
            if way == "list":
                await user.press("enter")
                await user.choose("Move right")
            else:
                await (user.press("right") if way == "key" else user.click((1, 0)))
            await user.sees("would kill you")
            await user.press(answer)
            assert user.scene.over == over


@async_test
async def test_a_held_key_stops_after_a_move_that_went_nowhere(server, monkeypatch):
    # As in a game that gives no warnings.
    monkeypatch.setattr(action_sender, "caution", lambda offer: "")
    async with playing(server, "dungeon", map_text=map_text("@..#")) as user:
        await user.hold("right")
        assert (user.scene.player, user.scene.view["tick"]) == ((2, 0), 3)
        await user.sees("A held key stops here. The last move went")


@async_test
async def test_a_move_costs_one_request_for_offers_which_goes_out_with_it(server, monkeypatch):
    async with playing(server, "dungeon", map_text=CORRIDOR) as user:
        await user.run.offers()
        sent, send = [], user.client._send

        def note(message):
            sent.append((message["t"], user.scene.view["tick"]))
            return send(message)

        monkeypatch.setattr(user.client, "_send", note)
        await user.press("right", "right")
        assert sent == [("act", 0), ("actions", 0), ("act", 1), ("actions", 1)]


@async_test
async def test_the_private_badge_follows_a_change_made_elsewhere(server):
    async with playing(server, "dungeon") as user, connect_async(server.address) as other:
        await other.login(token=user.client.token)
        await other.privacy(user.client.run, True)
        await user.sees("private")
        await other.privacy(user.client.run, False)
        await user.until(lambda: "private" not in user.screen)


@async_test
async def test_a_run_taken_over_can_be_taken_back(server):
    async with playing(server, "dungeon", map_text=CORRIDOR) as user:
        await user.press("escape")
        async with connect_async(server.address) as other:
            await other.login(token=user.client.token)
            await other.resume(user.client.run)
            await other.act("move", dir="right")
            await user.sees("being played somewhere else")
            await user.choose("Play it here again")
        assert user.scene.player == (1, 0)


@async_test
async def test_abandoning_asks_first(server):
    async with playing(server, "dungeon", map_text=CORRIDOR) as user:
        await user.press("q")
        await user.choose("Abandon")
        await user.press("enter")
        assert not user.scene.over
        await user.press("enter", "y")
        await user.sees("D E F E A T")


@async_test
async def test_a_lost_connection_shows_and_the_move_in_flight_happens_once(server):
    async with playing(server, "dungeon", map_text=CORRIDOR) as user:
        await user.press("right")
        await user.run.offers()
        server.kill()
        user.run.soon(lambda: user.run.act({"do": "move", "dir": "right"}))
        await user.sees("Connection lost")
        await user.sees("OFFLINE")
        server.start()
        await user.sees("Connected again.")
        await user.settle()
        assert (user.scene.player, user.scene.view["tick"]) == ((2, 0), 2)
