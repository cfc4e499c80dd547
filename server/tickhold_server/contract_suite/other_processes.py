"""Playing a trial again as a server does after a crash: in another process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from hashlib import sha256
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from tickhold_protocol import RequestError
from tickhold_server.contract_suite.reading import difference, own_views, shown
from tickhold_server.contract_suite.rules import Rule
from tickhold_server.contract_suite.trials import BrokenRule, Trial
from tickhold_server.games import BadMap, BadOptions, IllegalAction
from tickhold_server.games.checks import ContractError, as_sent
from tickhold_server.play import interruptible

# Each gives sets of strings another order. They are fixed, so that the verdict is too.
_HASH_SEEDS = ("1", "2", "3")


class OtherProcesses:
    def __init__(self, processes: list[subprocess.Popen[bytes]]) -> None:
        self._processes = processes

    @classmethod
    @contextmanager
    def started(cls) -> Iterator[Self]:
        # Without -P, a file in the current folder would take the place of an installed module.
        command = [sys.executable, "-P", "-m", __name__]
        path = {"PYTHONPATH": os.pathsep.join(sys.path)}
        with ExitStack() as stack:
            yield cls(
                [
                    stack.enter_context(
                        subprocess.Popen(
                            command,
                            stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE,
                            env=os.environ | path | {"PYTHONHASHSEED": seed},
                        )
                    )
                    for seed in _HASH_SEEDS
                ]
            )

    def check(self, trial: Trial) -> None:
        answers = self._ask(trial)
        for step, digests in enumerate(zip(*(digests for digests, _ in answers), strict=True)):
            if len(set(digests)) > 1:
                shorter = replace(trial, calls=trial.calls[:step])
                first, *others = (last for _, last in self._ask(shorter))
                found = (
                    difference(first, each, "is {} in one and {} in another") for each in others
                )
                detail = next(filter(None, found), "They differ only at times.")
                raise BrokenRule(Rule.REPEATS, detail, shorter)

    def _ask(self, trial: Trial) -> list[tuple[list[bytes], dict[str, Any]]]:
        for process in self._processes:
            assert process.stdin
            pickle.dump(trial, process.stdin)
            process.stdin.flush()
        answers = [pickle.load(process.stdout) for process in self._processes if process.stdout]
        for answer in answers:
            if isinstance(answer, str):
                raise BrokenRule(Rule.REPEATS, f"It failed in another process. {answer}", trial)
        return answers


@interruptible()
def _replay(trial: Trial) -> tuple[list[bytes], dict[str, Any]]:
    """A digest of what is shown at the start and after each call, and the last such thing."""
    runner, digests = trial.start(), []
    for made in (None, *trial.calls):
        try:
            events: object = as_sent(made.make(runner)) if made and made.is_possible(runner) else []
        except (IllegalAction, RequestError):
            events = "a refusal"
        last = shown(runner, own_views(runner)) | {"events": events}
        digests.append(sha256(msgspec.msgpack.encode(last, order="sorted")).digest())
    return digests, last


def _answer() -> None:
    answers = sys.stdout.buffer
    # A game may print.
    with redirect_stdout(sys.stderr), suppress(EOFError, KeyboardInterrupt):
        while True:
            trial = pickle.load(sys.stdin.buffer)
            try:
                pickle.dump(_replay(trial), answers)
            except (ContractError, BadMap, BadOptions) as error:
                pickle.dump(str(error), answers)
            answers.flush()


if __name__ == "__main__":
    _answer()
