"""The docs' commands that a test cannot run, and why. Their programs must still understand them."""

import pytest

from tests.docs import parsers
from tests.docs.blocks import block
from tests.docs.shell import Shell, commands


def all_of(*examples):
    lines = [line for example in examples for line in commands(example.text)]
    return [command for line in lines for command in line.split(" && ")]


# test_servers.py runs the rest of this block.
USERADD, _, PIP, *_, SYSTEMCTL = all_of(block("docs/operations.md", "useradd"))
_, TEST = all_of(block("README.md", "./run test"))

NOT_RUN = {
    "It changes the machine": [USERADD, SYSTEMCTL],
    "It downloads packages": [
        PIP,
        *all_of(block("docs/development.md", "uv pip compile")),
        *all_of(block("docs/development.md", "uv venv")),
    ],
    "It needs a container engine": all_of(
        block("docs/operations.md", "docker build"),
        block("docs/operations.md", "docker exec"),
        block("docs/operations.md", "docker compose"),
    ),
    "It runs tests, for minutes": [
        TEST,
        *all_of(block("docs/platforms.md", "TEST_WINE"), block("docs/reliability.md", "LONG")),
    ],
    "It measures, for minutes": all_of(
        block("docs/performance.md", "bench\n"),
        block("docs/performance.md", "bench deflate"),
        block("docs/performance.md", "bench speed"),
        block("docs/performance.md", "bench pressure"),
        block("docs/performance.md", "bench archive"),
        block("docs/performance.md", "bench dungeon"),
        block("docs/dungeon-generated.md", "bench puzzles"),
    ),
}


@pytest.mark.parametrize("command", [each for reason in NOT_RUN.values() for each in reason])
def test_it_is_understood(tmp_path, command):
    parsers.check(command, Shell(tmp_path))


@pytest.mark.parametrize(
    "command",
    [
        "./run bot loop --rounds 2",
        "./run server chek FILE",
        "./run bench sped",
        "./run bench speed counsel",
        "./run test --time-out 3",
        "./run test tests/none",
        "TEST_VINE=1 ./run test",
        "docker run --readonly tickhold",
        "uv venv --clean",
        "pip install --constrain-to x",
        "systemctl enable --soon tickhold",
        "useradd --house /var/lib/tickhold tickhold",
    ],
)
def test_a_mistake_would_be_found(tmp_path, command):
    with pytest.raises(AssertionError):
        parsers.check(command, Shell(tmp_path))
