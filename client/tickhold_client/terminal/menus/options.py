"""A game's options, read from their JSON Schema."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tickhold_client.terminal.parts import Choice
from tickhold_protocol import Message

# A schema that refers to itself must not hold up the form.
_MAX_REFERENCES = 8


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    about: str
    default: Any
    schema: Message
    # Empty if the value is typed.
    choices: Sequence[Choice]

    def show(self, value: Any) -> str:
        for choice in self.choices:
            if choice.value == value:
                return str(choice.label)
        return "" if value is None else value if isinstance(value, str) else json.dumps(value)

    def parse(self, text: str) -> Any:
        """The value of what was typed, or ValueError with a sentence."""
        kind = self.schema.get("type")
        if not text.strip():
            return self.default
        if kind == "string":
            return text
        if kind in ("integer", "number"):
            return self._number(text, whole=kind == "integer")
        try:
            return json.loads(f"[{text}]" if kind == "array" and "[" not in text else text)
        except (ValueError, RecursionError):
            raise ValueError(f"Write {self.label} as JSON, such as [1, 2].") from None

    def _number(self, text: str, whole: bool) -> float:
        least, most = self.schema.get("minimum", -math.inf), self.schema.get("maximum", math.inf)
        try:
            value = int(text) if whole else float(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            limits = f" from {least}" * math.isfinite(least) + f" up to {most}" * math.isfinite(
                most
            )
            raise ValueError(f"{self.label} must be a {'whole ' * whole}number{limits}.")
        return value


def read_options(root: Message) -> list[Option]:
    options = []
    for name, entry in _resolved(root, root).get("properties", {}).items():
        schema = _resolved(entry, root)
        label = entry.get("title") or _words(name)
        about = schema.get("description", "")
        options.append(Option(name, label, about, schema.get("default"), schema, _choices(schema)))
    return options


def _resolved(schema: Message, root: Message) -> Message:
    """With references followed, and "this or null" read as "this"."""
    for _ in range(_MAX_REFERENCES):
        others = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
        if "$ref" in schema:
            inner, key = root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2], {}), "$ref"
        elif len(others) == 1:
            inner, key = others[0], "anyOf"
        else:
            break
        schema = {**inner, **{name: value for name, value in schema.items() if name != key}}
    return schema


def _choices(schema: Message) -> list[Choice]:
    if schema.get("type") == "boolean":
        return [Choice("No", False), Choice("Yes", True)]
    described = [each for each in schema.get("oneOf") or schema.get("anyOf", ()) if "const" in each]
    return [
        Choice(
            each.get("title") or _words(each["const"]), each["const"], each.get("description", "")
        )
        for each in described or [{"const": value} for value in schema.get("enum", ())]
    ]


def _words(name: object) -> str:
    return str(name).replace("_", " ").capitalize()
