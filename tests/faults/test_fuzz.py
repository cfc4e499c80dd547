"""No input brings a traceback, a hang, `internal`, or memory past the limit."""

import json
import socket
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faults.fuzzing import games_with_maps, read_frames, read_map
from tests.faults.samples import REQUESTS, RUN, map_documents
from tests.faults.transports import TRANSPORTS, upgrade_request
from tests.faults.watching import MIB
from tests.support.sweeps import sized
from tickhold_protocol import FrameError, decode, encode
from tickhold_protocol.frames import decode_json
from tickhold_protocol.requests import REQUESTS as REQUEST_TYPES
from tickhold_protocol.values import MAX_INTEGER

fuzz = settings(max_examples=sized(100, 5000))

AWKWARD_TEXT = ["", " ", "\0", "\x1b[2J", "²", "٣", "ß" * 300, "9" * 5000, "__proto__", "%s{0}'\""]
AWKWARD_NUMBERS = [-1, 0, 1, 127, 128, 2**31, 10**12, MAX_INTEGER, -MAX_INTEGER, 0.5, 1e300]
# Only a map's JSON can spell these.
ONLY_IN_MAPS = ["\ud800", "a\udfff", float("nan"), float("inf"), 10**400]


def values(*further):
    leaves = st.one_of(
        st.sampled_from([*AWKWARD_TEXT, *AWKWARD_NUMBERS, True, None, *further]),
        st.integers(-5, 200),
        st.text(max_size=8),
    )
    return (
        leaves
        | leaves
        | st.lists(leaves, max_size=3)
        | st.dictionaries(st.text(max_size=3), leaves, max_size=2)
    )


def places(value, path=()):
    """The path to everything within a value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


@st.composite
def altered(draw, originals, new_values):
    value = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(0, 2))):
        value = replaced(value, draw(st.sampled_from(list(places(value)))), draw(new_values))
    return value


@st.composite
def garbled(draw, originals):
    data = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 4)) :]
    return data


PAYLOADS = [
    transport.dumps({"id": 1, **request})
    for transport in TRANSPORTS.values()
    for request in REQUESTS
]


def test_every_request_has_a_sample():
    assert {request["t"] for request in REQUESTS} == set(REQUEST_TYPES)


@fuzz
@given(garbled(PAYLOADS) | st.binary())
def test_frames(data):
    read_frames(data)


@pytest.mark.parametrize(
    ("read", "payload"),
    [
        pytest.param(decode, b"\xdc\xea\x60" * 200 + bytes(60_000), id="claims within claims"),
        pytest.param(decode, (b"\xdc\xea\x60" + b"\xd4\x01\x00" * 59_999) * 5 + b"\0", id="ext"),
        pytest.param(decode, encode({"a": [[[]] * 1000] * 1000}), id="empty arrays"),
        pytest.param(decode_json, b'{"a":[' + b"{}," * 340_000 + b"0]}", id="empty objects"),
        pytest.param(decode_json, b"[" * MIB, id="brackets"),
    ],
)
def test_a_frame_cannot_ask_for_much_more_memory_than_its_limit(read, payload):
    tracemalloc.start()
    try:
        with pytest.raises(FrameError):
            read(payload, 65_536)
        assert tracemalloc.get_traced_memory()[1] < 8 * MIB
    finally:
        tracemalloc.stop()


GAMES = {game.description.name.lower(): game for game in games_with_maps()}


@pytest.mark.parametrize("game", GAMES)
def test_each_field_of_a_map_with_each_awkward_value(game):
    document = map_documents()[game]
    seen = set()
    for path in places(document):
        # The steps of a path and the places of entities are all read alike.
        if (kind := tuple(key for key in path if isinstance(key, str))) not in seen:
            seen.add(kind)
            for value in [*AWKWARD_TEXT, *AWKWARD_NUMBERS, *ONLY_IN_MAPS, [], {}]:
                read_map(GAMES[game], json.dumps(replaced(document, path, value)))


@pytest.mark.parametrize("game", GAMES)
@fuzz
@given(st.data())
def test_maps(game, data):
    document = data.draw(altered([map_documents()[game]], values(*ONLY_IN_MAPS)))
    text = json.dumps(document).encode()
    read_map(GAMES[game], data.draw(st.just(text) | garbled([text])).decode(errors="replace"))


@fuzz
@given(
    transport=st.sampled_from(list(TRANSPORTS.values())),
    game=st.sampled_from(["loop", "dungeon", "sweeper"]),
    requests=st.lists(altered(REQUESTS, values()), min_size=1, max_size=8),
)
def test_each_request_gets_one_reply_in_order_and_never_internal(server, transport, game, requests):
    with transport(server) as client:
        run = client.register().ok("new", game=game, seed="fuzz", paused=True)["run"]
        for number, request in enumerate(requests):
            fields = {key: run if value == RUN else value for key, value in request.items()}
            client.write(client.packet(client.dumps({**fields, "id": number})))
        for number in range(len(requests)):
            reply = client.reply()
            assert reply["id"] == number
            assert reply.get("code") not in ("internal", "storage")
            assert len(reply.get("message", "")) < 1000


@fuzz
@given(st.data())
def test_garbled_streams(server, data):
    with data.draw(st.sampled_from(list(TRANSPORTS.values())))(server) as client:
        stream = b"".join(client.request(**request) for request in REQUESTS[-6:])
        client.write(data.draw(garbled([stream])))
        client.socket.shutdown(socket.SHUT_WR)
        assert "internal" not in [message.get("code") for message in iter(client.read, None)]


@fuzz
@given(st.data())
def test_garbled_http_heads(server, data):
    names = ["Host", "Origin", "Sec-WebSocket-Version", "Sec-WebSocket-Extensions", "Upgrade"]
    names += ["Sec-WebSocket-Key", "X-Forwarded-For", "Content-Length", "Transfer-Encoding"]
    texts = ["", ":", "[", "http://[", "a:b:c", "a:²", "9" * 5000, "-1", "\xff", "a;b=", "chunked"]
    headers = data.draw(st.dictionaries(st.sampled_from(names), st.sampled_from(texts), max_size=2))
    path = data.draw(st.sampled_from([b"/ws", b"/ws?%", b"/ws?a#", b"/", b"/metrics", b"//["]))
    head = upgrade_request(server, **headers).replace(b"/ws", path)
    logged = len(server.log())
    with socket.create_connection((server.host, server.http_port)) as peer:
        peer.sendall(data.draw(st.just(head) | garbled([head])))
        peer.shutdown(socket.SHUT_WR)
        with suppress(ConnectionResetError):
            while peer.recv(65536):
                pass
    assert "Traceback" not in server.log()[logged:]


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("Content-Length: 0", b"200"),
        ("Content-Length: 5", b"413"),
        pytest.param(f"content-length:{'9' * 5000}", b"413", id="past what int() reads"),
        ("Transfer-Encoding: chunked", b"413"),
    ],
)
def test_a_page_is_not_served_to_a_request_with_a_body(server, header, status):
    with socket.create_connection((server.host, server.http_port)) as peer:
        peer.sendall(f"GET /healthz HTTP/1.1\r\nHost: here\r\n{header}\r\n\r\n".encode())
        assert peer.recv(65536).split()[1] == status


@pytest.mark.parametrize("value", [b"", b"\xb2"])
def test_metrics_are_hidden_from_a_forwarded_request_whatever_its_bytes(server, value):
    with socket.create_connection((server.host, server.http_port)) as peer:
        peer.sendall(b"GET /metrics HTTP/1.1\r\nX-Forwarded-For: " + value + b"\r\n\r\n")
        assert peer.recv(65536).split()[1] == b"404"
