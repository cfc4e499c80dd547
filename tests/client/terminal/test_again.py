"""The end screen, Retry and Restart."""

import pytest

from tests.client.terminal.harness import async_test, playing
from tests.client.terminal.worlds import ring


async def abandon(client):
    await client.abandon()


def setup_of(client):
    kept = {name: client.snapshot[name] for name in ("game", "mode", "map", "map_name", "private")}
    view = client.view
    return kept, view["map"]["width"], [item["kind"] for item in view["items"].values()]


@pytest.mark.parametrize(
    ("game", "fields"),
    [
        ("sweeper", {"options": {"treasure": "bomb"}, "private": True}),
        ("dungeon", {"map": "maze", "options": {"width": 7}}),
        ("loop", {"map_text": ring(), "map_name": "ring", "mode": "survival"}),
    ],
)
@async_test
async def test_retry_keeps_the_setup_of_a_run_begun_elsewhere(server, game, fields):
    async with playing(server, game, prepare=abandon, **fields) as user:
        setup = setup_of(user.client)
        await user.press("r")
        await user.choose("With a new seed")
        assert (user.run.playing, setup_of(user.client)) == (True, setup)


@pytest.mark.parametrize(("row", "same"), [("a new seed", False), ("the same seed", True)])
@async_test
async def test_the_end_screen_shows_the_seed_and_retry_can_keep_it(server, row, same):
    async with playing(server, "sweeper", prepare=abandon) as user:
        seed = user.scene.view["result"]["seed"]
        await user.press("right")
        await user.sees(seed)
        await user.press("r")
        await user.choose(row)
        await user.client.abandon()
        assert (user.client.view["result"]["seed"] == seed) == same
        assert user.client.snapshot["ranked"] != same


@pytest.mark.parametrize("key", ["escape", "q"])
@async_test
async def test_the_end_screen_leads_to_the_menu_and_one_q_too_many_does_not_quit(server, key):
    async with playing(server, "sweeper", prepare=abandon) as user:
        await user.press(key, "q")
        await user.sees("Enter or q quits.")
        assert not user.has_exited
        await user.press("q")
        assert user.has_exited


@async_test
async def test_restart_asks_and_then_abandons_the_run_for_one_like_it(server):
    async with playing(server, "sweeper", options={"treasure": "bomb"}, private=True) as user:
        first, setup = user.client.run, setup_of(user.client)
        await user.press("escape")
        await user.choose("Restart")
        await user.choose("Keep playing")
        assert user.run.playing
        await user.choose("Restart")
        await user.choose("the same seed")
        runs = {row["run"]: row["status"] for row in (await user.client.runs())["runs"]}
        assert runs == {first: "lost", user.client.run: "playing"}
        assert setup_of(user.client) == setup


@async_test
async def test_a_daily_has_no_restart_and_leads_to_an_ordinary_run(server):
    async with playing(server, "sweeper", daily=True) as user:
        await user.press("escape")
        await user.choose("Restart")
        await user.sees("A daily has one attempt.")
        await user.choose("Abandon")
        await user.press("y")
        await user.click_text("an ordinary run on this map")
        assert (user.run.playing, user.client.snapshot.get("daily")) == (True, None)


@async_test
async def test_a_server_without_again_offers_neither(server):
    async with playing(server, "sweeper") as user:
        user.client.hello["features"].remove("again")
        await user.press("escape")
        await user.choose("Restart")
        await user.sees("too old")
        await user.choose("Abandon")
        await user.press("y")
        await user.sees("view replay")
        assert "retry" not in user.screen
