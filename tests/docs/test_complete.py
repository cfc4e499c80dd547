"""No page has a code block that no test takes."""

import ast

from tests.docs.blocks import ROOT, block, blocks, pages


def taken_by(source):
    """The blocks that its calls of `block` name."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("block"), [ast.Constant(page), ast.Constant(holding)]):
                yield block(page, holding)


def test_a_test_takes_every_block():
    sources = (file.read_text(encoding="utf-8") for file in (ROOT / "tests").rglob("*.py"))
    taken = {each for source in sources if "block(" in source for each in taken_by(source)}
    left = [str(each) for page in pages() for each in blocks(page) if each not in taken]
    assert left == [], "Run these in a test. See tests/docs/blocks.py."
