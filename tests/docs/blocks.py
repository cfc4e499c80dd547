"""The docs' code blocks, read from the pages so that a test runs what the reader sees.

A test takes its example with `block("docs/sdk.md", "import random").text`. Write both arguments as
literals: a block counts as tested if such a call stands in a file under tests/.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    def replacing(self, replacements):
        """Its text, with each key replaced by its value. A key that it lacks is an error."""
        text = self.text
        for old, new in replacements.items():
            assert old in text, f"{self} no longer has {old!r}"
            text = text.replace(old, str(new))
        return text


@functools.cache
def blocks(page):
    """All that are fenced or indented. `page` is a path from the checkout's root."""
    tokens = MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))
    return tuple(
        Block(page, token.map[0] + 1, token.info, token.content)
        for token in tokens
        if token.type in ("fence", "code_block")
    )


def block(page, holding):
    """The page's one block that holds this text."""
    found = [each for each in blocks(page) if holding in each.text]
    assert len(found) == 1, f"{len(found)} blocks of {page} hold {holding!r}"
    return found[0]


def pages():
    """Every page of the project."""
    patterns = ["*.md", "docs/*.md", "deploy/**/*.md", "protocol/**/*.md", "client/**/*.md"]
    files = [file.relative_to(ROOT) for pattern in patterns for file in ROOT.glob(pattern)]
    return sorted(file.as_posix() for file in files if "node_modules" not in file.parts)


def spans(page):
    """All the code within its sentences and tables."""
    tokens = MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))
    inline = (child for token in tokens for child in token.children or ())
    return [child.content for child in inline if child.type == "code_inline"]
