"""TypeScript's types for every message, from the JSON Schemas."""

import json

from tests.support.schemas import OPEN_TYPES

HEADER = "// Generated from the JSON Schemas by `python -m tests.protocol.generate`. Do not edit."
TABLES = {
    "requests": "Each request, by its `t`.",
    "replies": "Each `ok`, by the `t` of its request, and `error`.",
    "pushes": "Each push, by its `t`.",
}
# Browsers have an `Event` of their own.
RENAMED = {"Event": "GameEvent"}
SCALARS = {"integer": "number"} | {name: name for name in ("number", "string", "boolean", "null")}


class _File:
    """One schema's types. The definitions that they refer to are added to `named`."""

    def __init__(self, schema, named):
        self.definitions = schema["$defs"]
        self.named = named
        # Each name on the wire refers to the definition of its message.
        aliases = [_target(each) for each in schema["anyOf"]]
        self.messages = {t: self.definitions[_target(self.definitions[t])] for t in aliases}

    def type_of(self, schema):
        match schema:
            case {"$ref": _}:
                return self.declare(_target(schema))
            case {"enum": values}:
                return " | ".join(map(json.dumps, values))
            case {"anyOf": choices}:
                return " | ".join(map(self.type_of, choices))
            case {"prefixItems": items}:
                return f"[{', '.join(map(self.type_of, items))}]"
            case {"type": "array", "items": item}:
                inner = self.type_of(item)
                return f"({inner})[]" if " | " in inner else f"{inner}[]"
            case {"type": "object", "additionalProperties": value}:
                return f"Record<string, {self.type_of(value)}>"
            case {"type": "object"} if "properties" not in schema:
                return "Record<string, any>"
        return SCALARS[schema["type"]]

    def fields(self, schema):
        return [
            f"{name}{'' if name in schema['required'] else '?'}: {self.type_of(field)}"
            for name, field in schema["properties"].items()
        ]

    def block(self, schema, indent=""):
        fields = self.fields(schema)
        if schema["title"] in OPEN_TYPES:
            fields.append("[ofTheGame: string]: any")
        return "{\n" + "".join(f"{indent}  {field};\n" for field in fields) + indent + "}"

    def declare(self, title):
        schema, name = self.definitions[title], RENAMED.get(title, title)
        text = f"{_comment(schema)}export interface {name} {self.block(schema)}"
        assert self.named.setdefault(name, text) == text, f"two types are called {name}"
        return name

    def table(self, name, about):
        rows = "".join(
            f"{_comment(schema, '  ')}  {t}: {self.block(schema, '  ')};\n"
            for t, schema in self.messages.items()
        )
        return f"/** {about} */\nexport interface {name} {{\n{rows}}}"

    def union(self, name):
        rows = (f"\n  | {{ {'; '.join(self.fields(each))} }}" for each in self.messages.values())
        return f"export type {name} ={''.join(rows)};"


def _target(reference):
    return reference["$ref"].removeprefix("#/$defs/")


def _comment(schema, indent=""):
    about = " ".join(schema.get("description", "").split())
    return f"{indent}/** {about} */\n" if about else ""


def declarations(schemas):
    named, parts = {}, [HEADER]
    for name, schema in sorted(schemas.items(), key=lambda item: (item[0] not in TABLES, item[0])):
        file = _File(schema, named)
        if name in TABLES:
            parts.append(file.table(name.title(), TABLES[name]))
        else:
            parts.append(file.union(f"{name.removeprefix('actions-').title()}Action"))
    return "\n\n".join([*parts, *(named[name] for name in sorted(named))])
