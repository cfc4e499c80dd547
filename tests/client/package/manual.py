"""The examples in docs/javascript.md."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[3]


def blocks(language, page=ROOT / "docs/javascript.md"):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def example(language, server):
    (text,) = blocks(language)
    return text.replace("ws://127.0.0.1:8426/ws", server.ws_url)
