"""The vectors that need no server. Expected results are written out here, never computed."""

import msgpack

from tickhold_protocol.values import MAX_INTEGER

PING, OK = {"t": "ping", "id": 1}, {"t": "ok", "id": 1}


def framed(message):
    payload = msgpack.packb(message)
    return len(payload).to_bytes(4) + payload


def frames():
    ping, ok, text = framed(PING), framed(OK), {"text": "é🐢"}
    longest = {"text": "x" * 291}

    def case(name, chunks, messages, error=None):
        fields = {"name": name, "limit": 300, "chunks": [chunk.hex() for chunk in chunks]}
        return fields | {"messages": messages} | ({"error": error} if error else {})

    return [
        case("whole", [ping], [PING]),
        case("split in the length", [ping[:2], ping[2:]], [PING]),
        case("split after the length", [ping[:4], ping[4:]], [PING]),
        case("a byte at a time", [bytes([byte]) for byte in framed(text)], [text]),
        case("joined", [ping + ok + ping], [PING, OK, PING]),
        case("joined and split", [ping + ok[:3], ok[3:] + ping[:9], ping[9:]], [PING, OK, PING]),
        case("unfinished", [ping + ok[:-1]], [PING]),
        case("exactly at the limit", [framed(longest)], [longest]),
        case("oversized, by its length alone", [ping, (301).to_bytes(4)], [PING], "too_large"),
        case("a length that is not negative", [b"\xff\xff\xff\xff"], [], "too_large"),
        case("empty", [bytes(4)], [], "bad_frame"),
        case("not a map", [framed([1, 2])], [], "bad_frame"),
        case("two maps in one frame", [b"\0\0\0\x02\x80\x80"], [], "bad_frame"),
    ]


def merge_patches():
    cases = [
        ("change", {"a": 1, "b": 2}, {"a": 3}, {"a": 3, "b": 2}),
        ("add", {"a": 1}, {"b": 2}, {"a": 1, "b": 2}),
        ("delete", {"a": 1, "b": 2}, {"a": None}, {"b": 2}),
        ("delete what is not there", {"a": 1}, {"b": None}, {"a": 1}),
        ("empty diff", {"a": 1}, {}, {"a": 1}),
        ("nested change", {"e": {"x": 1, "y": 2}}, {"e": {"x": 5}}, {"e": {"x": 5, "y": 2}}),
        ("an emptied map stays", {"e": {"x": 1}}, {"e": {"x": None}}, {"e": {}}),
        ("an empty map changes no map", {"e": {"x": 1}}, {"e": {}}, {"e": {"x": 1}}),
        ("an empty map is added", {}, {"e": {}}, {"e": {}}),
        ("nil inside a new map", {}, {"e": {"x": 1, "y": None}}, {"e": {"x": 1}}),
        ("arrays are replaced", {"a": [1, 2, 3]}, {"a": [9]}, {"a": [9]}),
        ("maps in arrays too", {"a": [{"x": 1}]}, {"a": [{"y": 2}]}, {"a": [{"y": 2}]}),
        ("a map replaces an array", {"a": [1]}, {"a": {"x": 1}}, {"a": {"x": 1}}),
        ("a map replaces a string", {"a": "text"}, {"a": {"x": 1}}, {"a": {"x": 1}}),
        ("a number replaces a map", {"a": {"x": 1}}, {"a": 7}, {"a": 7}),
        ("zero is not nil", {"a": 1}, {"a": 0}, {"a": 0}),
        ("false is not nil or zero", {"a": 0}, {"a": False}, {"a": False}),
        ("nor is empty text", {"a": "text"}, {"a": ""}, {"a": ""}),
        ("keys are strings", {"-1": "..", "0": ".."}, {"-1": "#."}, {"-1": "#.", "0": ".."}),
        ("inherited names", {}, {"constructor": {"x": 1}}, {"constructor": {"x": 1}}),
    ]
    return [dict(zip(("name", "view", "diff", "result"), case, strict=True)) for case in cases]


def values():
    good = {
        "2^31 - 1": 2**31 - 1,
        "2^31": 2**31,
        "-2^31 - 1": -(2**31) - 1,
        "2^32": 2**32,
        "2^53 - 1": MAX_INTEGER,
        "-(2^53 - 1)": -MAX_INTEGER,
        "a fraction": 0.1,
        "a whole float": 3.0,
        "false": False,
        "empty text": "",
        "text beyond ASCII": "Zoë 日本語",
        "text beyond 16 bits": "🐢",
        "text of 32 bytes": "x" * 32,
        "an empty map": {},
        "an empty array": [],
        "empty maps inside others": {"a": {}, "b": [{}]},
    }
    bad = {
        "2^53": 2**53,
        "NaN": float("nan"),
        "infinity": float("inf"),
        "bin": b"bytes",
        "ext": msgpack.ExtType(1, b"x"),
        "a key that is no string": {1: "one"},
    }
    return [
        *({"name": name, "hex": _packed(v), "message": {"v": v}} for name, v in good.items()),
        *({"name": name, "hex": _packed(v), "error": "bad_frame"} for name, v in bad.items()),
        {"name": "text that is not UTF-8", "hex": "81a176a1ff", "error": "bad_frame"},
    ]


def _packed(value):
    return msgpack.packb({"v": value}).hex()
