import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client.conform.support import HERE, conform
from tests.docs.blocks import block
from tickhold_client.conform.cases import CASES
from tickhold_client.conform.play.cases import PLAY_CASES

# The bug, the case, and part of the report.
BUGS = [
    ("no_id", "handshake", "needs an integer `id`"),
    ("little_endian", "handshake", "big-endian"),
    ("next_is_the_reply", "pushes_first", "| no reply to `new`"),
    ("no_buffer", "split_frames", ""),
    ("drops_the_rest", "joined_frames", ""),
    ("shallow", "nested_merge", 'after patch 1, entities.player.kind should be "hero"'),
    ("stores_nil", "deletions", "entities.e1.asleep should be absent but is null"),
    ("merges_arrays", "replacements", "route[1] should be absent but is [1, 0]"),
    ("falsy", "replacements", "after patch 2, route should be [] but is absent"),
    ("32_bits", "awkward_values", "stats.up should be 2147483648 but is -2147483648"),
    ("closed_types", "unknown_fields", "status 1 without the view after patch 1"),
    ("closed_messages", "unknown_messages", "| unknown message"),
    ("merges_snapshots", "snapshot_mid_stream", "snapshot at seq 50, entities.e1 should be"),
    ("keeps_seq", "snapshot_mid_stream", ""),
    ("ignores_seq", "seq_gap", "its view changed after a gap in `seq`"),
    ("small_buffer", "large_snapshot", "without the view after the snapshot at seq 0"),
    ("mute", "bye", "did not print the message"),
]
HANGS = [("never_pings", "keep_alive"), ("lingers", "bye")]


def flawed(bug):
    return "--", sys.executable, HERE / "flawed.py", bug


def test_the_flawed_client_passes_when_it_has_no_bug():
    result = conform("--timeout", 60, *flawed("none"))
    assert result.output.splitlines()[-1] == f"{len(CASES)} of {len(CASES)} cases passed."
    assert result.exit_code == 0


def test_every_case_has_a_bug_of_its_own():
    caught = [(bug, case) for bug, case, _ in BUGS] + HANGS
    assert {case for _, case in caught} == set(CASES)
    assert len({bug for bug, _ in caught}) == len(caught)


@pytest.mark.parametrize(("bug", "case", "report"), BUGS)
def test_each_typical_bug_fails_its_case(bug, case, report):
    result = conform("--timeout", 60, "--case", case, *flawed(bug))
    assert result.exit_code == 1
    assert result.output.startswith(f"FAIL {case}: ")
    assert report in result.output


@pytest.mark.parametrize(("bug", "case"), HANGS)
def test_a_client_that_hangs_is_ended(bug, case):
    result = conform("--timeout", 0.7, "--case", case, *flawed(bug))
    assert result.output.startswith(f"FAIL {case}: 0.7 s passed")


def test_a_command_that_does_nothing_fails_and_a_missing_one_is_an_error(tmp_path):
    idle = conform("--case", "bye", "--", sys.executable, "-c", "print('\\x1b[2Jhi')")
    assert "exited with status 0 while the server waited for a connection" in idle.output
    assert "| \\x1b[2Jhi" in idle.output
    missing = conform("--", tmp_path / "absent")
    assert missing.exit_code == 2
    assert "No such file" in missing.output


@pytest.mark.parametrize(
    ("form", "report"),
    [("json", "2 of 2"), ("msgpack", "2 of 2"), ("xml", "neither subprotocol")],
)
def test_over_websocket(form, report):
    command = [Path(sys.executable).with_name("tickhold"), "conform", "--websocket"]
    command += ["--timeout=60", "--case=split_frames", "--case=bye", "--"]
    command += [sys.executable, HERE / "websocket_client.py", form]
    assert report in subprocess.run(command, capture_output=True, text=True).stdout


def test_the_page_shows_a_real_failure():
    result = conform("--timeout", 60, "--case", "deletions", *flawed("stores_nil"))
    assert result.output.startswith(block("docs/conformance.md", "FAIL deletions").text)


def test_the_page_lists_every_case():
    page = (HERE.parents[2] / "docs" / "conformance.md").read_text()
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == [*CASES, *PLAY_CASES]
