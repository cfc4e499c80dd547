"""Reading a stored recording, a patch at a time."""

from collections import deque
from typing import NamedTuple, Self

import msgpack

from tickhold_protocol import View, apply, diff, encode
from tickhold_server.store import StorageError, recordings
from tickhold_server.store.compression import decompress
from tickhold_server.store.recordings import Chunk
from tickhold_server.worlds.services import Services

_DAMAGE = (ValueError, TypeError, msgpack.UnpackException)


class Frame(NamedTuple):
    milliseconds: int
    acted: bool
    payload: bytes


class Tape:
    """A place in a recording: the view at `seq`, and the patches after it that are at hand."""

    def __init__(self, chunk: Chunk, seq: int) -> None:
        """Wind a chunk on to `seq`. This is slow enough to be done off the reactor."""
        try:
            data = decompress(chunk.data) if chunk.compressed else chunk.data
            reader = msgpack.Unpacker(max_buffer_size=0)
            reader.feed(data)
            self.acts: int
            self.view: View
            self.acts, self.view = reader.unpack()
        except _DAMAGE as error:
            raise _damaged() from error
        self.frames: deque[Frame] = deque()
        self.extend(data[reader.tell() :])
        self.seq = chunk.first_seq
        while self.seq < seq and self.frames:
            self.advance()

    @classmethod
    async def open(cls, services: Services, run_id: str, seq: int) -> Self:
        chunk = await services.store.read(recordings.chunk_at, run_id, seq)
        return await services.builder.run(lambda: cls(chunk, seq))

    def extend(self, data: bytes) -> None:
        """Add recorded patches that follow those at hand."""
        reader = msgpack.Unpacker(max_buffer_size=0)
        reader.feed(data)
        try:
            while reader.tell() < len(data):
                milliseconds, acted, start = reader.unpack(), reader.unpack(), reader.tell()
                reader.skip()
                self.frames.append(Frame(milliseconds, acted, data[start : reader.tell()]))
        except _DAMAGE as error:
            raise _damaged() from error

    def advance(self) -> bytes:
        """Move past the next patch, and return it."""
        frame = self.frames.popleft()
        _merge_into(self.view, msgpack.unpackb(frame.payload)["diff"])
        self.seq += 1
        self.acts += frame.acted
        return frame.payload

    def splice(self, following: "Tape") -> None:
        """Go on with a tape that was opened where this one ends.

        The two views can differ, since a run comes back paused and perhaps under newer rules.
        The next patch then makes up the difference.
        """
        self.frames = following.frames
        if self.frames and diff(self.view, following.view):
            message = msgpack.unpackb(self.frames[0].payload)
            message["diff"] = diff(self.view, apply(following.view, message["diff"]))
            self.frames[0] = self.frames[0]._replace(payload=encode(message))


def _damaged() -> StorageError:
    return StorageError("this run's recording is damaged", damaged=True)


def _merge_into(view: View, patch: View) -> None:
    """`apply` without the copying, which would make seeking in a large map slow."""
    for key, value in patch.items():
        if value is None:
            view.pop(key, None)
        elif type(value) is dict and type(view.get(key)) is dict:
            _merge_into(view[key], value)
        else:
            view[key] = value
