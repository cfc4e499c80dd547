import pytest

from tickhold_protocol import ErrorCode, FrameError, RequestError
from tickhold_protocol.requests import Ping, Replay, read_request, request_id


def test_unknown_fields_are_ignored():
    assert read_request({"t": "ping", "id": -1, "later": [1]}) == Ping(id=-1)


def test_from_is_a_field_on_the_wire():
    request = read_request({"t": "replay", "id": 1, "run": "r", "from": 7})
    assert request == Replay(id=1, run="r", start=7)


@pytest.mark.parametrize("message", [{}, {"id": "1"}, {"id": True}, {"id": 1.5}])
def test_a_request_without_an_integer_id_cannot_be_answered(message):
    with pytest.raises(FrameError):
        request_id(message)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({}, "`t`"),
        ({"t": ["ping"]}, "`t`"),
        ({"t": "dance\x1b"}, "dance\\x1b"),
        ({"t": "hello"}, "protocol"),
        ({"t": "step", "ticks": 0}, "ticks"),
        ({"t": "step", "ticks": 1001}, "ticks"),
        ({"t": "step", "ticks": True}, "ticks"),
        ({"t": "clock", "speed": 3}, "speed"),
        ({"t": "clock", "speed": True}, "speed"),
        ({"t": "login", "name": "ada"}, "password"),
        ({"t": "act", "action": "wait"}, "action"),
        ({"t": "new", "game": "g", "seed": 7}, "seed"),
        ({"t": "new", "game": "g", "map": "m", "map_text": "{}"}, "not both"),
        ({"t": "new", "game": "g", "daily": True, "seed": ""}, "excludes"),
        ({"t": "new", "game": "g", "daily": True, "practice": True}, "excludes"),
        ({"t": "runs", "limit": 0}, "limit"),
    ],
)
def test_a_bad_request_names_its_cause(message, cause):
    with pytest.raises(RequestError) as refused:
        read_request({"id": 1, **message})
    assert refused.value.code == ErrorCode.BAD_REQUEST
    assert cause in str(refused.value)
