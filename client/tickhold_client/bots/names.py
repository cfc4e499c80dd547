"""The names of bots' accounts, which is how one bot knows another."""

import re
import secrets


def usual_name(number: int | None) -> str:
    return "bot" if number is None else f"bot-{number}"


def spare_name() -> str:
    """For when the usual one is taken."""
    return f"bot-{secrets.token_hex(3)}"


def is_bot(name: str) -> bool:
    return re.fullmatch(r"bot(-\d+|-[0-9a-f]{6})?", name) is not None
