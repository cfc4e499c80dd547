"""A failure never prints two values that look the same."""

import re

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from tickhold_client.conform.difference import first_difference
from tickhold_protocol.values import MAX_INTEGER

# Invisible, or alike in most fonts, or alike once escaped.
CONFUSABLE = [
    *["", " ", "  ", "\t", "\n", "\\n", "\0", "\x7f", "\xa0", "\u200b", "\u202e", "\ufeff"],
    *["a", "\u0430", "\\u0430", "\xe9", "e\u0301", '"', "\\", "\\u0020", "...", "🐢"],
]
pieces = st.sampled_from(CONFUSABLE) | st.text(max_size=3)
filler = st.builds(lambda piece, times: piece * times, pieces, st.integers(0, 100))
scalars = st.one_of(
    st.sampled_from([None, True, False, 0, 1, "0", "1", "true", "null", "absent"]),
    st.integers(-MAX_INTEGER, MAX_INTEGER),
    st.floats(allow_nan=False, allow_infinity=False),
    filler,
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(filler, inner), max_leaves=5
)


@st.composite
def similar_strings(draw):
    before, after = draw(filler), draw(filler)
    one, other = draw(st.lists(pieces, min_size=2, max_size=2, unique=True))
    return before + one + after, before + other + after


def assert_shows_a_difference(expected, actual):
    report = first_difference(expected, actual)
    assert report.isascii()
    assert report.isprintable()
    shown = re.fullmatch(r".* should be (.+) but is (.+?)( \(character .+\))?", report)
    # A run of spaces looks like one.
    assert shown[1].split() != shown[2].split()
    return report


@given(similar_strings())
@example(("x" * 70_000 + "a", "x" * 70_000 + "b"))
@example(("one space", "one  space"))
def test_strings_that_differ_late_or_invisibly(pair):
    report = assert_shows_a_difference(*pair)
    found, wanted = re.search(r"\(character [\d,]+ is (.+), not (.+)\)$", report).groups()
    assert found != wanted


@given(similar_strings(), scalars)
def test_keys_that_differ_late_or_invisibly(pair, value):
    report = assert_shows_a_difference({pair[0]: value}, {pair[1]: value})
    assert report.startswith("a key of the view ")


@given(values, values, st.lists(scalars, max_size=3))
def test_any_values_after_any_that_are_the_same(expected, actual, same):
    assume(expected != actual)
    assert_shows_a_difference([*same, expected], [*same, actual])


@given(values)
def test_a_value_does_not_differ_from_itself(value):
    assert first_difference(value, value) is None


@pytest.mark.parametrize(
    ("actual", "report"),
    [(1.0, None), (True, "a[0] should be 1 but is true"), ("1", 'a[0] should be 1 but is "1"')],
)
def test_numbers_compare_by_value_but_are_no_booleans_or_strings(actual, report):
    assert first_difference({"a": [1]}, {"a": [actual]}) == report
