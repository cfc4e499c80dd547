import msgpack
import pytest

from tickhold_protocol import FrameError
from tickhold_protocol.values import MAX_DEPTH, MAX_INTEGER, normalise


def nested(depth):
    return [nested(depth - 1)] if depth else 0


@pytest.mark.parametrize("value", [MAX_INTEGER, -MAX_INTEGER, 0.5, 1e300, True, nested(MAX_DEPTH)])
def test_what_javascript_holds_exactly_is_kept(value):
    assert repr(normalise(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        MAX_INTEGER + 1,
        -MAX_INTEGER - 1,
        float("nan"),
        float("-inf"),
        b"bin",
        msgpack.ExtType(1, b""),
        msgpack.Timestamp(0),
        {1: "key"},
        {b"bin": "key"},
        nested(MAX_DEPTH),
    ],
)
def test_anything_else_is_a_bad_frame(value):
    with pytest.raises(FrameError):
        normalise({"field": value})


def test_nil_is_absent_and_a_whole_float_is_an_integer():
    assert repr(normalise({"a": None, "b": {"c": None, "d": 3.0}})) == "{'b': {'d': 3}}"
