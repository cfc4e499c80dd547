"""The examples in docs/javascript.md that several tests use."""

from tests.docs.blocks import block

FIRST = block("docs/javascript.md", "client.view.tick")


def aimed_at(server, example):
    return example.replacing({"ws://127.0.0.1:8426/ws": server.ws_url})
