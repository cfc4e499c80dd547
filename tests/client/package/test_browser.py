"""The installed package in Chromium, through an import map, on an origin of its own."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.client.package.manual import FIRST, aimed_at
from tests.docs.blocks import block
from tests.support.browser import button, open_page
from tests.support.server import ServerProcess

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
    with ServerProcess(tmp_path_factory.mktemp("server"), env={name: value}) as process:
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


def flag(page, seen_by):
    board = seen_by.locator("#board")
    expect(board).to_contain_text("@")
    before = board.text_content()
    button(page, "Flag").click()
    expect(board).not_to_have_text(before)
