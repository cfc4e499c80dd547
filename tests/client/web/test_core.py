"""The page's modules that need no DOM, under Node."""

import re
import subprocess
import sys
from pathlib import Path

import tickhold_client

HERE = Path(__file__).parent
WEB = Path(tickhold_client.__file__).parent / "web"


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_units_and_vectors(node):
    assert "# fail 0" in run(node, "--test-reporter=tap", HERE / "core.test.mjs")


def test_the_core_conforms(node):
    adapter = [node, "--experimental-websocket", HERE / "conforming.mjs"]
    conform = [Path(sys.executable).with_name("tickhold"), "conform", "--websocket"]
    report = run(*conform, "--timeout", "60", "--", *adapter)
    assert re.search(r"(\d+) of \1 cases passed", report)


def test_no_module_parses_markup_or_names_another_site():
    forbidden = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|\beval\(|https?://")
    files = [path for path in WEB.rglob("*") if path.suffix in (".js", ".css", ".html")]
    assert files
    assert [path.name for path in files if forbidden.search(path.read_text("utf-8"))] == []
