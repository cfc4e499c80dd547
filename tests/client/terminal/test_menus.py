import stat
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.client.terminal.harness import async_test, playing, terminal
from tests.client.terminal.worlds import ring
from tickhold_client import connect_async
from tickhold_client.terminal.menus import daily, listing
from tickhold_client.terminal.menus.context import MenuContext

HOSTILE = "[bold red]x[/] \x1b[2J\u202e"


async def form(user, game):
    await user.press("n")
    await user.choose(game)


@async_test
async def test_exit_to_the_menu_and_continue_after_a_restart(server, tmp_path):
    async with terminal(server, home=tmp_path) as user:
        await form(user, "Loop")
        await user.choose("Map ")
        await user.choose("Millpond")
        await user.choose("Start")
        await user.press(".", ".")
        view, name = user.scene.view, user.client.name
        await user.press("escape")
        await user.choose("Exit to main menu")
        await user.sees("Continue  Loop, Millpond")
    server.stop()
    server.start()
    async with terminal(server, home=tmp_path) as user:
        await user.press("enter")
        assert (user.client.name, user.scene.view) == (name, view)


@async_test
async def test_the_form_shows_locks_and_options_and_warns_of_an_unranked_run(server):
    async with terminal(server) as user:
        await form(user, "Sweeper")
        await user.press("down", "right")
        await user.sees("Doom (locked)")
        await user.press("up", "enter")
        assert user.client.run is None
        await user.press("down", "left")
        await user.choose("Second Wind")
        await user.choose("Bomb")
        assert "unranked" not in user.screen
        await user.choose("Seed")
        await user.type("abc")
        await user.choose("Start (unranked)")
        await user.sees("will be unranked, because you chose the seed")
        await user.press("y")
        assert user.client.snapshot["ranked"] is False
        assert [item["kind"] for item in user.scene.items("treasures")] == ["bomb"]


@async_test
async def test_a_map_file_is_opened_and_its_faults_and_warnings_are_shown_as_text(server, tmp_path):
    broken, untidy = tmp_path / "broken.json", tmp_path / "my map.json"
    broken.write_text(ring()[:-20])
    untidy.write_text(ring(entities=[{"type": HOSTILE, "x": 0, "y": 0}]), encoding="utf-16")
    async with terminal(server) as user:
        await form(user, "Loop")
        await user.choose("Map file")
        await user.type("absent.json")
        await user.sees("absent.json does not exist.")
        await user.type(str(broken))
        await user.choose("Start")
        await user.press("y")
        await user.sees("That did not work")
        await user.press("escape")
        await user.choose("Map file")
        await user.type(f"'{untidy}'")
        await user.choose("Start")
        await user.press("y")
        await user.sees("Warnings")
        await user.sees(r"[bold red]x[/] \u001b[2J\u202e")
        await user.press("escape")
        await user.sees("Loop · my map")


@async_test
async def test_what_a_map_says_of_itself_is_in_the_log_and_the_help(server):
    async with playing(server, "loop", map_text=ring(about="Mind the gap.")) as user:
        await user.sees("Mind the gap.")
        await user.press("?")
        assert "This map" in user.screen


@async_test
async def test_continue_comes_back_with_the_log(server):
    async with playing(server, "loop", map_text=ring(20), seed="1") as user:
        await user.client.step(1000)
        await user.sees("Castle, after loop 1")
        await user.press("escape", "q", "q", "c")
        await user.sees("Loop 1 is done.")


@async_test
async def test_saved_runs_can_be_hidden_resumed_and_deleted(server):
    async with playing(server, "sweeper") as user:
        run = user.client.run
        await user.press("q", "q", "r", "p")
        await user.sees("private")
        await user.press("enter")
        assert (user.client.run, user.run.private) == (run, True)
        await user.press("q", "q", "x")
        await user.sees("with its replay and its score")
        await user.press("y")
        await user.sees("You have no runs yet.")


@async_test
async def test_continue_and_the_daily_find_their_runs_behind_any_number_of_others(
    server, monkeypatch
):
    monkeypatch.setattr(listing, "SEARCH_ROWS", 1)
    async with terminal(server) as user:
        await user.client.new("sweeper", daily=True)
        await user.client.abandon()
        await user.client.new("loop", map_text=ring(), paused=True)
        for _ in range(6):
            await user.client.new("dungeon")
            await user.client.abandon()
        await user.press("t")
        await user.sees("lost")
        await user.press("escape")
        await user.sees("Continue  Loop, Untitled map")
        await user.press("c")
        await user.sees("Loop · Untitled map")
        await user.client.abandon()
        await user.sees("D E F E A T")
        await user.press("q")
        assert "Untitled" not in user.screen
        await user.client.new("sweeper")
        await user.press("t", "escape")
        await user.sees("Continue  Sweeper")


@async_test
async def test_rows_and_key_hints_can_be_clicked(server):
    async with terminal(server) as user:
        await user.click_text("Saved runs")
        await user.sees("You have no runs yet.")
        await user.click_text("Esc back")
        await user.sees("New game")


@async_test
async def test_a_player_sees_the_audience_and_can_send_it_away(server):
    async with playing(server, "dungeon") as user, connect_async(server.address) as spectator:
        await spectator.watch(user.client.run)
        await user.sees("1 watching")
        await user.press("escape")
        await user.choose("Private")
        await spectator.wait_until(lambda: spectator.run is None)


@async_test
async def test_a_leaderboard_leads_to_a_replay_that_plays_steps_and_seeks(server):
    async with connect_async(server.address) as player:
        await player.register("Bea")
        await player.new("loop", mode="survival", paused=True)
        await player.step(20)
        await player.abandon()
        last = player.seq
    async with terminal(server) as user:
        await user.press("b")
        await user.choose("Loop")
        await user.press("m")
        await user.choose("Bea")
        await user.sees("Replay of Bea")
        positions = []
        for key in (".", ".", ",", "5", "right", "end", "home"):
            await user.press(key)
            positions.append(user.client.seq)
        assert positions == [1, 2, 1, last // 2, last // 2 + 1, last, 0]
        await user.press("9", "+", "space")
        await user.sees("D E F E A T")
        await user.sees("PAUSED")


@async_test
async def test_the_daily_has_one_attempt_and_its_own_leaderboard(server):
    async with terminal(server) as user:
        await user.press("t")
        await user.choose("Sweeper")
        await user.press("y")
        run = user.client.run
        await user.sees("daily")
        await user.press("q", "q")
        await user.choose("Sweeper")
        assert user.client.run == run
        await user.client.abandon()
        await user.sees("D E F E A T")
        assert "retry" not in user.screen
        assert "Seed" not in user.screen
        await user.press("q", "b")
        await user.sees(f"{user.client.name} (you)")
    async with terminal(server) as other:
        await other.press("t")
        await other.choose("Sweeper")
        await other.press("escape", "b")
        await other.sees("cannot replay this run: it is secret until midnight UTC")


@async_test
async def test_the_daily_menu_notices_a_new_day(server, monkeypatch):
    monkeypatch.setattr(daily, "REFRESH_SECONDS", 0.05)
    load_games = MenuContext.load_games

    async def load_tomorrows_games(context):
        await load_games(context)
        for game in context.games.values():
            game["daily"] |= {"date": "2999-01-01", "attempted": False}

    async with terminal(server) as user:
        await user.client.new("loop", daily=True)
        await user.client.abandon()
        await user.press("t")
        await user.sees("lost")
        monkeypatch.setattr(MenuContext, "load_games", load_tomorrows_games)
        await user.sees("The challenge of 2999-01-01")
        assert "lost" not in user.screen


@async_test
async def test_a_leaderboard_shows_your_row_and_has_more_pages(server, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_ROWS", 2)
    async with terminal(server) as user, connect_async(server.address) as rival:
        for name in ("r1", "r2", "r3", "r4"):
            await rival.register(name)
            await rival.new("loop", map="millpond", paused=True)
            await rival.abandon()
        await user.client.new("loop", map="millpond", paused=True)
        await user.client.abandon()
        await user.press("b")
        await user.choose("Loop")
        while "Millpond" not in user.screen:
            await user.press("right")
        for text in ("Your best: rank 5", f"5 {user.client.name} (you)", "2 r2"):
            await user.sees(text)
        assert "r3" not in user.screen
        await user.choose("Show more")
        await user.choose("Show more")
        await user.sees("4 r4")
        assert (user.screen.count("(you)"), "Show more" in user.screen) == (1, False)


@async_test
async def test_the_browser_gets_the_token_through_a_private_file(server, tmp_path, monkeypatch):
    arguments, browser = tmp_path / "arguments", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$@" > {arguments}.new && mv {arguments}.new {arguments}')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    async with terminal(server) as user:
        link = f"{server.http_url}/#token={user.client.token}"
        await user.press("o", "o")
        await user.until(arguments.exists)
        assert user.client.token not in arguments.read_text()
        page = Path(unquote(urlsplit(arguments.read_text().strip()).path))
        assert f'url={link}"' in page.read_text()
        assert stat.S_IMODE(page.stat().st_mode) == 0o600
        await user.press("o", "l")
        await user.sees(link)
