import copy
import json

import pytest
from hypothesis import given

from tests.protocol.values import views
from tickhold_protocol import Mirror, SeqGap, apply, diff


def exactly(value):
    """Unlike `==`, this tells `True` from `1`. No client can tell `-0.0` from `0.0`."""
    return json.dumps(value, sort_keys=True).replace("-0.0", "0.0")


@given(views, views)
def test_a_diff_leads_to_the_new_view_and_changes_neither(old, new):
    before = exactly([old, new])
    assert exactly(apply(old, diff(old, new))) == exactly(new)
    assert exactly([old, new]) == before


@given(views, views)
def test_every_part_of_a_diff_is_needed(old, new):
    patch = diff(old, new)
    for key in patch:
        rest = {other: value for other, value in patch.items() if other != key}
        assert exactly(apply(old, rest)) != exactly(new)
    assert diff(new, copy.deepcopy(new)) == {}


@pytest.mark.parametrize(
    ("old", "new"), [(1, True), (False, 0), ([1], [True]), ([{"a": 0}], [{"a": False}])]
)
def test_a_boolean_is_no_number(old, new):
    assert exactly(diff({"v": old}, {"v": new})) == exactly({"v": new})


def test_a_key_that_is_swapped_for_another_is_deleted():
    assert diff({"a": 1}, {"b": 1}) == {"a": None, "b": 1}


def test_untouched_parts_are_shared():
    view = {"map": {"rows": {}}, "tick": 0}
    assert apply(view, {"tick": 1})["map"] is view["map"]


def test_the_mirror_reports_a_gap_once_and_waits_for_a_snapshot():
    mirror = Mirror()
    assert not mirror.patch({"seq": 1, "diff": {"tick": 1}})
    mirror.snapshot({"seq": 4, "view": {"tick": 4}, "legend": {}})
    assert mirror.patch({"seq": 5, "diff": {"tick": 5}})
    with pytest.raises(SeqGap):
        mirror.patch({"seq": 7, "diff": {"tick": 7}})
    assert not mirror.patch({"seq": 6, "diff": {"tick": 6}})
    assert mirror.view == {"tick": 5}
    mirror.snapshot({"seq": 2, "view": {}, "legend": {}})
    assert mirror.patch({"seq": 3, "diff": {"tick": 3}})
