"""Hypothesis strategies for what the wire can hold."""

from hypothesis import strategies as st

from tickhold_protocol.values import MAX_INTEGER

# Few keys and look-alike values, so that two views often overlap.
keys = st.sampled_from(["a", "b", "c", "é"])
scalars = (
    st.sampled_from([0, 1, True, False, 0.0, 1.0, "", "1"])
    | st.integers(-MAX_INTEGER, MAX_INTEGER)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters(codec="utf-8"), max_size=4)
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
views = st.dictionaries(keys, values, max_size=4)
