"""`conform --play` passes every right way to play, and each case catches a bug of its own."""

import sys

import pytest

from tests.client.conform.support import HERE, conform
from tests.docs.blocks import block
from tickhold_client.conform.play.cases import PLAY_CASES

# More moves than any case has.
PIPELINED = 1000

# The case, the bug, and part of the report.
BUGS = [
    ("act", "known_fields_only", "in move 2, action.count should be 0 but is absent"),
    ("targets", "swaps_x_and_y", "in move 1, action.x should be 2 but is -1"),
    ("targets", "leaves_out_zero", "in move 2, action.y should be 0 but is absent"),
    ("refusals", "ignores_error", '"ok" for move 2, which got `illegal_action`'),
    ("stale", "counts_a_move_twice", "move 3 over 20 times. The move last got `stale`"),
    ("stale", "gives_up_on_stale", 'it printed the outcome "stale" for move 6'),
    ("sync_reply", "forgets_its_sync", '"ok" for move 3, which '),
    ("stray_reply", "replies_by_order", 'the outcome "internal" for move 2, which got `ok`'),
    ("cut_before", "never_resends", '"ok" for move 2, which had not taken effect'),
    ("cut_before", "exits_on_bye", "while the server waited for it to reconnect"),
    ("cut_after", "resends_blindly", "it made move 2 twice"),
    ("cut_after", "no_n", "it sent it again with no `n`"),
    ("cut_twice", "reconnects_once", "while the server waited for it to reconnect"),
    ("storage_kept", "renumbers_after_storage", "twice. The move got `storage` but took effect"),
    ("storage_lost", "patch_for_ok", '"ok" for move 2, which got `storage` and did not take'),
    ("detached", "ignores_detached", "it sent `resume` after it was told `taken_over`"),
    ("taken_over", "no_attachment", "by a `resume` with no `attachment`"),
    ("seat", "ignores_rooms", "it sent `resume` before the match began"),
    ("seat", "counts_patches", "move 2 over 20 times. The move last got `stale`"),
    ("seat_cut", "joins_once", "it did not `join` again"),
    ("many_moves", "id_in_one_byte", "move 253, which got `ok` when it was sent with `id` 0"),
    ("many_moves", "n_in_one_byte", "it sent move 256 over 20 times"),
    ("many_moves", "seq_in_one_byte", "it sent `sync` though it had missed no patch"),
    ("high_numbers", "n_in_two_bytes", "it sent move 8 over 20 times"),
    ("high_numbers", "seq_in_two_bytes", "it sent `sync` though it had missed no patch"),
    ("high_numbers", "counts_from_zero", "move 1 over 20 times. The move last got `stale`"),
]
# One move at a time, the first gets no `stale`. The second would go on to lose a move, and either
# of its two faults could be the one reported.
PIPELINED_BUGS = {"gives_up_on_stale", "replies_by_order"}


def play(*cases, bug="none", strategy="compare", window=1):
    flags = ["--play", "--timeout=60", *(f"--case={case}" for case in cases)]
    return conform(*flags, "--", sys.executable, HERE / "flawed_play.py", bug, strategy, window)


@pytest.mark.parametrize("window", [1, PIPELINED])
@pytest.mark.parametrize("strategy", ["compare", "resend"])
def test_the_flawed_client_passes_when_it_has_no_bug(strategy, window):
    result = play(strategy=strategy, window=window)
    assert result.exit_code == 0, result.output
    assert result.output.endswith(f"\n{len(PLAY_CASES)} of {len(PLAY_CASES)} cases passed.\n")


@pytest.mark.parametrize("window", [1, PIPELINED])
def test_a_client_may_print_storage_and_go_on(window):
    result = play("storage_kept", "storage_lost", strategy="report", window=window)
    assert result.exit_code == 0, result.output


def test_every_case_has_a_bug_of_its_own():
    assert {case for case, _, _ in BUGS} == set(PLAY_CASES)
    assert len({bug for _, bug, _ in BUGS}) == len(BUGS)


@pytest.mark.parametrize(("case", "bug", "report"), BUGS, ids=[bug for _, bug, _ in BUGS])
def test_each_typical_bug_fails_its_case(case, bug, report):
    result = play(case, bug=bug, window=PIPELINED if bug in PIPELINED_BUGS else 1)
    assert result.exit_code == 1
    assert result.output.startswith(f"FAIL {case}: ")
    assert report in result.output


def test_the_page_shows_a_real_failure():
    shown = block("docs/conformance.md", "FAIL cut_before").text
    assert play("cut_before", bug="never_resends").output.startswith(shown)


@pytest.mark.parametrize(
    ("flags", "error"),
    [(["--case=act"], "act runs only with --play"), (["--play", "--case=bye"], "only without")],
)
def test_a_case_of_the_other_level_is_an_error(flags, error):
    result = conform(*flags, "--", sys.executable)
    assert result.exit_code == 2
    assert error in result.output
