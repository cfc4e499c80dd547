"""The user's switches, kept between runs. Losing them costs little, so failures are quiet."""

import json
from contextlib import suppress

import msgspec

from tickhold_client.credentials import write_private
from tickhold_client.local_server import data_directory


class Preferences:
    def __init__(self) -> None:
        self._path = data_directory() / "terminal.json"
        self._values: dict[str, bool] = {}
        self._read()

    def _read(self) -> None:
        with suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
            stored = json.loads(self._path.read_bytes())
            self._values = msgspec.convert(stored, dict[str, bool], strict=False)

    def get(self, name: str, default: bool) -> bool:
        return self._values.get(name, default)

    def set(self, name: str, value: bool) -> None:
        # A room, its run and other windows all write the file.
        self._read()
        self._values[name] = value
        with suppress(OSError):
            write_private(self._path, msgspec.json.encode(self._values))
