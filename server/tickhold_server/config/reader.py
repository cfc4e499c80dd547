"""Reading the settings. A flag beats a TICKHOLD_* variable, which beats the TOML file."""

import difflib
import math
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from charset_normalizer import from_bytes

from tickhold_protocol.text import UNICODE_ENCODINGS, printable
from tickhold_server.config.errors import OperatorError
from tickhold_server.config.settings import PATHS, Limits, Settings, check_settings

MAX_FILE_BYTES = 1024**2

# The type of each setting by its full name, such as `limits.worlds`.
_TYPES = {
    f"{table}{field.name}": field.type
    for table, kind in (("", Settings), ("limits.", Limits))
    for field in msgspec.structs.fields(kind)
    if field.type is not Limits
}
_VARIABLES = {name.upper().replace(".", "_"): name for name in _TYPES}
_PREFIX = "TICKHOLD_"
# Other programs have variables with this prefix too, so only a near miss counts as a typo.
_NEAR_MISS = 0.85
_WORDS = {"yes": True, "on": True, "no": False, "off": False}


def load_settings(
    config: Path | None, environment: Mapping[str, str], flags: Mapping[str, Any]
) -> Settings:
    values = _from_file(config) if config else {}
    values |= _from_environment(environment)
    for name, value in flags.items():
        if value is not None:
            values[name] = _converted(name, value, f"--{name.replace('_', '-')}")
    limits = {
        name.removeprefix("limits."): values.pop(name) for name in list(values) if "." in name
    }
    settings = Settings(**values, limits=Limits(**limits))
    check_settings(settings)
    return settings


def _from_file(path: Path) -> dict[str, Any]:
    written = _read_toml(path)
    limits = written.pop("limits", {})
    if not isinstance(limits, dict):
        raise OperatorError(f"{path}: `limits` must be a table, written [limits].")
    values = {}
    for name, value in (written | {f"limits.{key}": limits[key] for key in limits}).items():
        if name not in _TYPES:
            raise OperatorError(
                f"{path}: there is no setting `{printable(name, 60)}`. {_suggestion(name)}"
            )
        values[name] = _converted(name, value, f"{path}: `{name}`")
        if name in PATHS and not values[name].startswith("~"):
            values[name] = str(path.parent / values[name])
    return values


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise OperatorError(f"Cannot read the settings in {path}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise OperatorError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes for settings.")
    # Line ends of any system, and the marks that joining files or DOS leave behind.
    text = re.sub("\r+\n?", "\n", _decode(path, data)).lstrip("\ufeff").rstrip("\x1a\0")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise OperatorError(f"{path} is not TOML: {error}.") from error
    except RecursionError as error:
        raise OperatorError(f"{path} is nested too deeply to be settings.") from error


def _decode(path: Path, data: bytes) -> str:
    """Only Unicode is read: with a guessed code page, `data` could name another, empty store."""
    for match in from_bytes(data, cp_isolation=UNICODE_ENCODINGS, threshold=math.inf):
        # Nearly any even number of bytes is valid UTF-16, but TOML begins with ASCII.
        if match.encoding not in ("utf_16_le", "utf_16_be") or str(match)[:1].isascii():
            return str(match)
    raise OperatorError(
        f"{path} is not Unicode: some of it is in another encoding, such as Windows-1252. "
        "Check its accented letters and save it as UTF-8."
    )


def _suggestion(wrong: str) -> str:
    """Only last parts are compared, since a right key may be in the wrong table."""
    names = {name.rpartition(".")[2]: name for name in [*_TYPES, "limits"]}
    key = wrong[:100].rpartition(".")[2].lower()
    nearest = names[difflib.get_close_matches(key, names, n=1, cutoff=0)[0]]
    misplaced = wrong.startswith("limits.") and "." not in nearest
    return f"Did you mean `{nearest}`{', above [limits]' if misplaced else ''}?"


def _from_environment(environment: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for variable, text in environment.items():
        key = variable.removeprefix(_PREFIX)
        if key == variable or not text.strip():
            continue
        if key in _VARIABLES:
            values[_VARIABLES[key]] = _converted(_VARIABLES[key], text, variable)
            continue
        cutoff = 0 if key.startswith("LIMITS_") else _NEAR_MISS
        if nearest := difflib.get_close_matches(key, _VARIABLES, n=1, cutoff=cutoff):
            raise OperatorError(
                f"There is no variable {variable}. Did you mean {_PREFIX}{nearest[0]}?"
            )
    return values


def _converted(name: str, value: Any, source: str) -> Any:
    """The value is never quoted back, since it may hold a password."""
    kind = _TYPES[name]
    if isinstance(value, str):
        value = value if name in PATHS else value.strip()
        if kind == list[str]:
            value = value.replace(",", " ").split()
        elif kind is bool:
            value = _WORDS.get(value.lower(), value)
        elif not value or "\0" in value:
            raise OperatorError(f"{source} is empty or holds a NUL.")
    elif name in ("listen", "http") and type(value) is int:
        value = str(value)
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = str(error).replace(" | null", "").replace("$", name)
        raise OperatorError(f"{source} is wrong. {cause}.") from error
