"""One browser, one server and a few loaded pages serve all of these tests.

Loading the page costs more than most tests do. A test takes `new_page` if it must act before the
page loads or opens another address, and starts its own server if it stops it or counts its players.
Only the shared server lets the browser cache the page's files.
"""

from contextlib import contextmanager

import pytest

from tests.client.web.steps import forget_accounts, open_my_runs
from tests.support import example_game
from tests.support.browser import DESKTOP, PHONE, PHONE_SIDEWAYS, launch, open_page, watch
from tests.support.node import node
from tests.support.server import ServerProcess
from tests.support.sokoban import map_folder

__all__ = ["node"]

_DEVICES = {"guest": DESKTOP, "signed out": DESKTOP, "upright": PHONE, "sideways": PHONE_SIDEWAYS}
_TIDY = """() => {
    document.getElementById("toasts").replaceChildren();
    for (const key of Object.keys(localStorage)) {
        if (!key.startsWith("tickhold.account.")) localStorage.removeItem(key);
    }
}"""


@pytest.fixture(scope="package")
def chromium():
    with launch() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """It adds the games Lights and Coins and the maps `hall` and `pack`, and allows any origin."""
    home = tmp_path_factory.mktemp("server")
    maps, settings = map_folder(home), home / "settings.toml"
    (maps / "hall.txt").write_text("par: 1\ngoal: exit\nmap:\n@>\n")
    settings.write_text('allowed_origins = ["*"]\n[limits]\nunfinished_runs = 1000')
    lights = example_game.install(tmp_path_factory.mktemp("lights"))["PYTHONPATH"]
    example_game.register(home, "coins", "tests.server.contract_suite.solo_games:Coins")
    env = {"PYTHONPATH": f"{lights}:{home}:{example_game.ROOT}"}
    flags, module = ["--maps", maps, "--config", settings], f"{__package__}.caching_server"
    with ServerProcess(home / "data", *flags, env=env, module=module) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@pytest.fixture(scope="package")
def borrow_page(chromium, server):
    """Lends one of the pages that stay loaded. Between tests it shows "My runs"."""
    loaded = {}

    @contextmanager
    def borrow(name):
        if name not in loaded:
            context = chromium.new_context(**_DEVICES[name])
            loaded[name] = watch(context), context.new_page()
            open_my_runs(loaded[name][1], server)
        # It is put back only if it is in order, so that one test's failure is not the next's too.
        problems, page = loaded.pop(name)
        try:
            yield page
            for tab in page.context.pages[1:]:
                tab.close()
            open_my_runs(page, server)
            page.evaluate(_TIDY)
            assert not problems, problems
        except BaseException:
            page.context.close()
            raise
        loaded[name] = problems, page

    yield borrow
    for _, page in loaded.values():
        page.context.close()


@pytest.fixture
def page(borrow_page):
    """Its guest account, once it has one, stays from test to test."""
    with borrow_page("guest") as page:
        yield page


@pytest.fixture
def phone(borrow_page):
    with borrow_page("upright") as page:
        yield page


@pytest.fixture
def signed_out_page(borrow_page, server):
    """A browser that holds no account."""
    with borrow_page("signed out") as page:
        forget_accounts(page, server)
        yield page


@pytest.fixture
def new_page(chromium):
    """A new profile, which has loaded nothing."""
    with open_page(chromium) as page:
        yield page
