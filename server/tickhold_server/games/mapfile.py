"""Reading map files as people write them: forgiving of form, exact about faults."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from typing import Any

from tickhold_protocol.text import printable
from tickhold_server.games.contract import BadMap, Map, MapLimits
from tickhold_server.games.drawnfile import clean_text, is_drawn, read_drawing

# Coordinates and quantities stay far inside what every client's integers hold.
MAX_NUMBER = 10**12
# Enough to show what is wrong with a file without drowning the player in it.
MAX_WARNINGS = 20
MAP_NAME_LENGTH = 40

# Far more than a map at the limit of entities has, with one of each on every line.
MAX_COMMENTS = 50_000

# Each pattern is text to keep, and then what to blank. The kept text is matched in long runs, so
# that it costs no call for each string, and whatever looks like a comment inside a string stays.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(
    rf'((?:{_STRING}|[^"/]++|/(?![/*])){{0,10000}}+)(//[^\n]*+|/\*.*?(?:\*/|\Z)|)', re.DOTALL
)
_TRAILING_COMMA = re.compile(
    rf'((?:{_STRING}|[^",]++|,(?!\s*+[\]}}])){{0,10000}}+)(,(?=\s*+[\]}}])|)', re.DOTALL
)
_NUMBER = re.compile(r"\s*[-+]?\d{1,15}(\.0*)?\s*", re.ASCII)


def plain(name: str) -> str:
    """A name without its case and punctuation: `Hero_Castle` and `herocastle` are the same."""
    return _short_plain(name[:64])


@lru_cache(maxsize=1024)
def _short_plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name))).lower()


def quoted(value: object) -> str:
    """A value from a file, short and safe enough for a message."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return printable(json.dumps(value, ensure_ascii=False), 42)


def suggestion(name: str, known: Iterable[str]) -> str:
    """` The nearest known name is "x".`, to end a message about an unknown name."""
    by_plain = {plain(each): each for each in known}
    nearest = difflib.get_close_matches(plain(name), by_plain, n=1, cutoff=0.3)
    return f' The nearest known name is "{by_plain[nearest[0]]}".' if nearest else ""


def capped(warnings: list[str]) -> list[str]:
    extra = len(warnings) - MAX_WARNINGS
    return [*warnings[:MAX_WARNINGS], f"... and {extra:,} more."] if extra > 0 else warnings


class Entry:
    """A JSON object that knows where in the file it is. Keys match by their `plain` form."""

    __slots__ = ("_fields", "where")

    def __init__(self, value: object, where: str = "") -> None:
        self.where = where
        if not isinstance(value, dict):
            raise self.fault(f"expected an object in braces, not {quoted(value)}.")
        self._fields = {plain(key): item for key, item in value.items() if item is not None}

    def __len__(self) -> int:
        return len(self._fields)

    def fault(self, cause: str) -> BadMap:
        return BadMap(f"{self.where or 'The map'}: {cause}")

    def path(self, key: str) -> str:
        return f"{self.where}.{key}" if self.where else key

    def get(self, *names: str) -> Any:
        """The value of the first of these keys that is there, or None."""
        for name in names:
            if (value := self._fields.get(plain(name))) is not None:
                return value
        return None

    def integer(self, *names: str, default: int | None = None) -> int:
        """A whole number, also if written as `3.0` or `"3"`. Required without a default."""
        value = self.get(*names)
        if value is None:
            if default is None:
                raise self.fault(f'"{names[0]}" is missing.')
            return default
        if isinstance(value, str) and _NUMBER.fullmatch(value):
            value = float(value)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int:
            raise self.fault(f'"{names[0]}" must be a whole number, not {quoted(value)}.')
        if abs(value) > MAX_NUMBER:
            raise self.fault(f'"{names[0]}" is beyond ±{MAX_NUMBER:,}.')
        return value

    def text(self, *names: str, default: str | None = None) -> str:
        """A string, unchanged: pass it through `printable` before showing it."""
        value = self.get(*names)
        if value is None:
            if default is None:
                raise self.fault(f'"{names[0]}" is missing.')
            return default
        if not isinstance(value, str):
            raise self.fault(f'"{names[0]}" must be text, not {quoted(value)}.')
        return value

    def values(self, *names: str) -> list[Any]:
        """A list, which is empty if absent."""
        value = self.get(*names)
        if value is not None and not isinstance(value, list):
            raise self.fault(f'"{names[0]}" must be a list, not {quoted(value)}.')
        return value or []

    def entities(self, *names: str, limits: MapLimits) -> list["Entry"]:
        """A list of objects, each named by its place, such as `entities[3]`."""
        values = self.values(*names)
        if len(values) > limits.entities:
            raise self.fault(f"{len(values):,} entities are over the limit of {limits.entities:,}.")
        path = self.path(names[0])
        return [Entry(value, f"{path}[{index}]") for index, value in enumerate(values)]


def check_size(width: int, height: int, limits: MapLimits) -> None:
    if max(width, height) > limits.side:
        raise BadMap(
            f"The map is {width:,} x {height:,} tiles, "
            f"over the limit of {limits.side} x {limits.side}."
        )


def read_document(text: str) -> Entry:
    """Parse a map file, accepting a byte-order mark, any line ends, comments and last commas."""
    text = clean_text(text)
    if not text.strip():
        raise BadMap("The map file is empty.")
    try:
        try:
            return _parsed(text)
        except json.JSONDecodeError as error:
            if not text.startswith(tuple("/,]}\xa0"), error.pos):
                raise
            text = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text.replace("\xa0", " ")))
            return _parsed(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadMap(
            f"Line {error.lineno}, column {error.colno}: this is not JSON ({cause})."
        ) from error
    except RecursionError as error:
        raise BadMap("The map is nested too deeply.") from error
    except ValueError as error:
        raise BadMap("The map holds a number with thousands of digits.") from error


def _parsed(text: str) -> Entry:
    # Other threads can run only while Python code does, which the hook is.
    return Entry(json.loads(text, strict=False, object_hook=lambda fields: fields))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Blanking instead of removing keeps lines and columns true for the message."""
    text, count = pattern.subn(_blank, text, count=MAX_COMMENTS)
    if count == MAX_COMMENTS:
        raise BadMap(f"The map is over the limit of {MAX_COMMENTS:,} comments or last commas.")
    return text


def _blank(match: re.Match[str]) -> str:
    kept, blanked = match.groups()
    return kept + "\n" * blanked.count("\n") + " " * len(blanked.rpartition("\n")[2])


def read_par(document: Entry) -> int | None:
    if document.get("par") is None:
        return None
    if (par := document.integer("par")) < 1:
        raise document.fault('"par" must be at least 1.')
    return par


def _heading(text: str) -> Entry:
    if is_drawn(text):
        return Entry({name: line.text for name, line in read_drawing(text).fields.items()})
    return read_document(text)


def titled_map(map_id: str, text: str, untitled: str | None = None) -> Map:
    """A map with the `name`, `about` and `par` that its file gives, if it does."""
    document, par = Entry({}), None
    # The game's reader reports faults.
    with suppress(BadMap):
        document = _heading(text)
        par = read_par(document)
    name, about = document.get("name", "title"), document.get("about", "description")
    titled = isinstance(name, str) and name.strip()
    return Map(
        id=map_id,
        name=printable(name, MAP_NAME_LENGTH) if titled else untitled or map_id,
        about=printable(about, 400) if isinstance(about, str) else "",
        text=text,
        par=par,
    )


def bundled_maps(package: str) -> list[Map]:
    """The maps in a package's `maps` folder. `01-meadow.json` comes first and has id `meadow`."""
    paths = sorted((files(package) / "maps").iterdir(), key=lambda path: path.name)
    return [
        titled_map(path.name.rpartition(".")[0].partition("-")[2], path.read_text("utf-8"))
        for path in paths
        # On some disks, macOS keeps a file's attributes beside it in `._NAME`.
        if path.name.endswith((".json", ".txt")) and not path.name.startswith(".")
    ]
