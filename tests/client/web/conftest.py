import pytest

from tests.support.browser import chromium, open_page, visit
from tests.support.node import node

__all__ = ["chromium", "node"]


@pytest.fixture(scope="module")
def loaded_page(chromium, server):
    """It asks for the server so as to be closed before it."""
    with open_page(chromium) as page:
        yield page


@pytest.fixture
def page(loaded_page, server):
    """One page for a module, since loading it costs more than most tests do."""
    visit(loaded_page, server, "runs")
    loaded_page.get_by_role("heading", name="My runs").wait_for()
    return loaded_page
