from functools import partial

from tests.client.terminal.harness import async_test, terminal
from tickhold_client import connect_async
from tickhold_client.terminal.menus import watching


@async_test
async def test_watching_by_name_stays_with_the_player_from_run_to_run(server):
    async with connect_async(server.address) as player:
        await player.register("Åsa")
        async with terminal(server, partial(watching.show, player="åSA")) as user:
            await user.sees("Waiting for Åsa")
            await player.new("dungeon")
            await user.sees("Watching Åsa · Dungeon")
            await player.act("wait")
            await user.until(lambda: user.scene.view == player.view)
            await player.new("sweeper")
            await user.sees("Watching Åsa · Sweeper")
            await player.privacy(player.run, True)
            await user.sees("has made the run private")
            await user.press("escape")
            await user.sees("Being played now")
            assert (user.client.following, user.client.name) == (None, None)


@async_test
async def test_a_run_from_the_list_leads_to_its_player_across_a_reload_and_a_restart(server):
    async with connect_async(server.address) as player:
        token = (await player.register("Bo"))["token"]
        run = (await player.new("dungeon"))["run"]
        async with terminal(server) as user:
            await user.press("v")
            await user.choose("Bo")
            await user.sees("Watching Bo")
            await player.close()
            await user.sees("Waiting for Bo")
            async with connect_async(server.address) as reloaded:
                await reloaded.login(token=token)
                await reloaded.resume(run)
                await user.sees("Watching Bo · Dungeon")
            server.kill()
            server.start()
            async with connect_async(server.address) as restarted:
                await restarted.login(token=token)
                await restarted.new("sweeper")
                await user.sees("Watching Bo · Sweeper")
                await user.press("escape")
                await user.sees("Being played now")
                assert user.client.following is None


@async_test
async def test_a_restart_of_the_server_does_not_end_watching(server):
    async with connect_async(server.address, reconnect=True) as player:
        await player.register("Cy")
        await player.new("dungeon")
        async with terminal(server) as user:
            await user.press("v")
            await user.choose("Cy")
            server.kill()
            server.start()
            await player.act("wait")
            await user.sees("Tick 1")
            await user.sees("Watching Cy")


@async_test
async def test_the_wait_ends_if_the_name_has_gone_after_a_restart(server):
    async with connect_async(server.address) as player:
        await player.register("Di")
        async with terminal(server, partial(watching.show, player="Di")) as user:
            await user.sees("Waiting for Di")
            await player.rename("Diana")
            server.kill()
            server.start()
            await user.sees("There is no player called Di any more.")
