"""The page's modules that need no DOM, under Node."""

import re
from pathlib import Path

import tickhold_client
from tests.support.node import output_of

HERE = Path(__file__).parent
WEB = Path(tickhold_client.__file__).parent / "web"


def test_units_and_vectors(node):
    assert "# fail 0" in output_of(node, "--test-reporter=tap", HERE / "core.test.mjs")


def test_no_module_parses_markup_or_names_another_site():
    forbidden = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|\beval\(|https?://")
    files = [path for path in WEB.rglob("*") if path.suffix in (".js", ".css", ".html")]
    assert files
    assert [path.name for path in files if forbidden.search(path.read_text("utf-8"))] == []
