"""Wire protocol 1: frames, typed requests, merge patches and the client's mirror of a view.

Nothing here does I/O. The names in `__all__` are public; the submodules are not.
"""

from tickhold_protocol.errors import ByeCode, ErrorCode, FrameError, RequestError
from tickhold_protocol.frames import FrameReader, decode, encode, frame
from tickhold_protocol.merge import apply, diff
from tickhold_protocol.mirror import Mirror, SeqGap
from tickhold_protocol.values import PROTOCOL, Message, View

__all__ = [
    "PROTOCOL",
    "ByeCode",
    "ErrorCode",
    "FrameError",
    "FrameReader",
    "Message",
    "Mirror",
    "RequestError",
    "SeqGap",
    "View",
    "apply",
    "decode",
    "diff",
    "encode",
    "frame",
]
