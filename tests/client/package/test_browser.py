"""The installed package in Chromium, through an import map, on an origin of its own."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.client.package.manual import FIRST, aimed_at
from tests.docs.blocks import block
from tests.support.browser import button, open_page
from tests.support.countdown import SHORT_COUNTDOWN
from tests.support.example_game import register
from tests.support.server import ServerProcess
from tests.support.waiting import eventually

IMPORT_MAP = """<script type="importmap">
    {"imports": {"tickhold": "./node_modules/tickhold/index.js"}}</script>"""


@pytest.fixture(scope="module")
def origin(project):
    (project / "favicon.ico").touch()
    handler = partial(SimpleHTTPRequestHandler, directory=project)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture(scope="module")
def server(tmp_path_factory, origin):
    command = block("docs/javascript.md", "ORIGINS").replacing({"http://127.0.0.1:8000": origin})
    name, value = command.removesuffix(" tickhold-server\n").split("=")
    site = tmp_path_factory.mktemp("site")
    (site / "chests.py").write_text(block("docs/add-a-game.md", "# chests.py").text)
    register(site, "chests", "chests:Chests")
    env = {name: value, "PYTHONPATH": str(site)}
    with ServerProcess(site / "data", env=env, module=SHORT_COUNTDOWN) as process:
        yield process


def test_the_first_example(chromium, project, origin, server):
    script = f'<script type="module">{aimed_at(server, FIRST)}</script>'
    (project / "first.html").write_text(IMPORT_MAP + script)
    with open_page(chromium) as page:
        with page.expect_console_message() as logged:
            page.goto(f"{origin}/first.html")
        assert logged.value.text == "1"


def test_a_page_that_is_refused_is_told_of_allowed_origins(chromium, project, origin, server):
    (project / "empty.html").write_text(IMPORT_MAP)
    with open_page(chromium) as page:
        other = origin.replace("127.0.0.1", "far.test")
        page.goto(f"{other}/empty.html")
        program = "async (url) => (await import('tickhold')).connect(url).catch(String)"
        failure = page.evaluate(program, server.ws_url)
    assert failure.startswith("Unreachable: ")
    assert f"{other} in its allowed_origins" in failure


def test_two_play_the_manuals_page_through_a_reload_and_a_crash(chromium, project, origin, server):
    (project / "index.html").write_text(aimed_at(server, block("docs/javascript.md", "<!doc")))
    with open_page(chromium) as ada, open_page(chromium) as bob:
        ada.goto(origin)
        bob.goto(origin)
        flag(ada, seen_by=bob)
        bob.reload()
        expect(bob.locator("#board")).to_contain_text("@")
        server.kill()
        server.start()
        flag(bob, seen_by=ada)


def test_the_manuals_page_shows_who_won_its_game_and_plays_again(chromium, project, origin, server):
    page = aimed_at(server, block("docs/javascript.md", "<!doc"))
    (project / "chests.html").write_text(page.replace('"sweeper"', '"chests"'))
    with open_page(chromium) as ada, open_page(chromium) as bob:
        ada.goto(f"{origin}/chests.html")
        expect(button(ada, "Play again")).to_be_hidden()
        bob.goto(f"{origin}/chests.html")
        expect(bob.locator("#board")).to_have_text("#" * 9)
        for opened in range(1, 10):
            winner = eventually(lambda: next(filter(has_the_turn, (ada, bob)), None))
            button(winner, "Open").click()
            expect(winner.locator("#board")).to_have_text("." * opened + "#" * (9 - opened))
            expect(button(winner, "Open")).to_be_hidden()
            if winner.locator("#result").text_content():
                break
        loser = ada if winner is bob else bob
        loser.reload()
        expect(winner.locator("#result")).to_contain_text("You won. guest-")
        expect(loser.locator("#result")).to_contain_text("You lost. guest-")
        for each in (ada, bob):
            button(each, "Play again").click()
        expect(ada.locator("#board")).to_have_text("#" * 9)


def has_the_turn(page):
    return button(page, "Open").is_visible()


def flag(page, seen_by):
    board = seen_by.locator("#board")
    expect(board).to_contain_text("@")
    before = board.text_content()
    button(page, "Flag").click()
    expect(board).not_to_have_text(before)
