"""The project's commands within sentences and tables, most of which only show a form."""

import re

import pytest

from tests.docs import parsers
from tests.docs.blocks import pages, spans
from tests.docs.shell import Shell

OURS = re.compile(r"(\./run|tickhold|tickhold-server|(\.venv/bin/)?python -m) (?!\.\.\.|lint$)")


@pytest.mark.parametrize(
    "command", sorted({span for page in pages() for span in spans(page) if OURS.match(span)})
)
def test_it_is_understood(tmp_path, command):
    parsers.check(command, Shell(tmp_path))
