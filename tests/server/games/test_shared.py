"""The generator, map reading and goal trees that games share."""

import json
from collections import Counter

import pytest

from tests.docs.blocks import block
from tickhold_server.games import BadMap, Dice
from tickhold_server.games.contract import MapLimits
from tickhold_server.games.goals import Progress, goal_view, is_met, read_goal
from tickhold_server.games.mapfile import Entry, read_document


def test_dice_match_the_published_pcg32_sequence():
    # The reference generator's seeding, with state 42 and stream 54.
    increment = 54 << 1 | 1
    dice = Dice(increment + 42, increment)
    dice.bits()
    expected = [0xA15C02B7, 0x7B47F409, 0xBA1D3330, 0x83D2F293, 0xBFA4784B, 0xCBED606E]
    assert [dice.bits() for _ in expected] == expected


def test_a_seed_and_label_name_one_stream_for_ever():
    assert Dice.seeded("seed", "layout").save() == "69e2e79b42b0fffbfebfd4b43137dec7"
    assert Dice.seeded("ab", "c").save() != Dice.seeded("b", "ca").save()


def test_dice_are_even():
    dice = Dice.seeded("even")
    rolls = Counter(dice.between(1, 6) for _ in range(12_000))
    assert sorted(rolls) == [1, 2, 3, 4, 5, 6]
    assert all(1850 < count < 2150 for count in rolls.values())
    assert 2850 < sum(dice.chance(30) for _ in range(10_000)) < 3150


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{"Hero_X": 3, "url": "a//b,]"}',
        '{\r\n"herox": "3",\r\n"url": "a//b,]",\r\n}\r\n',
        '{"\uff48ero x": "+3", "URL": "a//b,]"}',
        '// note\r{"heroX": 3.0, /* old: 2, */ "url": "a//b,]"}',
    ],
)
def test_untidy_files_read_like_clean_ones(text):
    document = read_document(text)
    assert (document.integer("hero_x"), document.text("url")) == (3, "a//b,]")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" ", "empty"),
        ("[]", "expected an object"),
        ('{\r\n/* a\r\nb */ "x": 1,\r\n"y" 2}', "Line 4, column 5"),
        ("[" * 100_000, "nested too deeply"),
        ('{"x": ' + "9" * 5000 + "}", "thousands of digits"),
        ('{"x": true}', "whole number, not true"),
        ('{"x": NaN}', "whole number, not NaN"),
        ('{"x": 1e300}', "is beyond"),
        ('{"x": "\\u009b2J"}', r"not \"\\x9b2J\""),
        ("{}", '"x" is missing'),
        ('"' * 1_000_000, "Line 1, column 3"),
        ("// a\n" + '"' * 1_000_000, "Line 2, column 3"),
        ("/**/" * 250_000, "limit of 50,000 comments"),
        ("[" + "[1,]," * 200_000, "limit of 50,000 comments or last commas"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_told_where_and_why(text, complaint):
    with pytest.raises(BadMap, match=complaint):
        read_document(text).integer("x")


def test_a_long_file_keeps_what_looks_like_comments_in_its_strings():
    text = '{"urls": [' + '"a//b,]/*", ' * 30_000 + "], /* done */}"
    assert read_document(text).values("urls") == ["a//b,]/*"] * 30_000


def goal_in(document):
    names = {"sun": "sun", "moon": "moon", "luna": "moon"}
    return read_goal(Entry(document), names, MapLimits())


def goal_of(condition):
    return goal_in({"goal-condition": condition})


def test_a_goal_tree_is_judged_and_flattened():
    goal = goal_of(
        {"goal": "AND", "subgoals": ["Sun", {"goal": "or", "subgoals": ["luna", "sun"]}]}
    )

    def by_day(condition):
        return Progress(condition.kind, met=condition.kind == "sun")

    assert is_met(goal, lambda condition: condition.kind == "sun")
    assert not is_met(goal, lambda condition: condition.kind == "moon")
    view = goal_view(goal, by_day)
    assert list(view) == ["0", "0.0", "0.1", "0.1.0", "0.1.1"]
    assert (view["0.1"]["op"], view["0.1.0"]) == ("or", {"text": "moon", "met": False})


@pytest.mark.parametrize("condition", [None, {}, "", "OR", {"goal": "AND", "subgoals": []}])
def test_an_empty_goal_is_free_play(condition):
    assert goal_of(condition) is None


def test_a_goal_may_stand_under_the_key_goal_or_among_the_maps_own_fields():
    tree = {"goal": "OR", "subgoals": ["sun", "moon"]}
    assert [each.kind for each in goal_of(tree).subgoals] == ["sun", "moon"]
    assert goal_in({"goal": tree}) == goal_in({"width": 3, **tree}) == goal_of(tree)


def test_subgoals_under_a_mistyped_key_are_not_lost_in_silence():
    with pytest.raises(BadMap, match=r'subgoals\[1\]: "subgoals" is missing'):
        goal_of({"goal": "OR", "subgoals": ["sun", {"goal": "AND", "subgoal": ["moon"]}]})


def test_an_unknown_goal_names_its_place_and_the_nearest_one():
    with pytest.raises(BadMap, match=r'subgoals\[1\].*"mon".*"moon"'):
        goal_of({"goal": "OR", "subgoals": ["sun", "mon"]})


def test_goals_nest_sixteen_deep_and_no_deeper():
    def nested(depth):
        return json.loads('{"goal":"AND","subgoals":[' * (depth - 1) + '"sun"' + "]}" * (depth - 1))

    assert goal_of(nested(16))
    with pytest.raises(BadMap, match="16 deep"):
        goal_of(nested(17))


def test_the_docs_dice_go_on_after_a_restore():
    names = {}
    exec(block("docs/add-a-game.md", "Dice.restore").text, names)
    assert names["again"].save() == names["dice"].save() != names["saved"]
