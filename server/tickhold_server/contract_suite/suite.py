"""Running the suite on a game, and cutting a failure down to the calls that it needs."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from tickhold_server.contract_suite.checked_run import CheckedRun
from tickhold_server.contract_suite.other_processes import OtherProcesses
from tickhold_server.contract_suite.random_play import fresh_runs, play
from tickhold_server.contract_suite.rules import Rule
from tickhold_server.contract_suite.trials import BrokenRule, Trial, load_entry
from tickhold_server.games.checks import ContractError

RUNS, STEPS = 6, 150
# Cutting down ends after it has made this many calls.
_MOST_CALLS_REPLAYED = 10_000


class Played(Struct):
    runs: int = 0
    calls: int = 0
    # The runs that came to an end.
    ended: int = 0


def check_game(game: str, runs: int = RUNS, steps: int = STEPS) -> Played:
    """`game` is `module:Class`. Raises `BrokenRule` for the first fault that it finds."""
    played, trials = Played(), []
    try:
        for run in fresh_runs(load_entry(game), runs):
            play(run, steps)
            trials.append(run.trial)
            played.runs += 1
            played.calls += len(run.trial.calls)
            played.ended += run.runner.result is not None
    except ContractError as error:
        raise BrokenRule(Rule.HOST_CHECKS, str(error)) from error.__cause__
    except BrokenRule as broken:
        shortest = _shortest(broken, _replay)
        raise shortest from shortest.__cause__
    with OtherProcesses.started() as processes:
        try:
            for trial in trials:
                processes.check(trial)
        except BrokenRule as broken:
            raise _shortest(broken, processes.check) from None
    return played


def _replay(trial: Trial) -> None:
    run = CheckedRun(trial)
    for made in trial.calls:
        if made.is_possible(run.runner):
            run.make(made)
    run.check_fully()


def _shortest(broken: BrokenRule, check: Callable[[Trial], None]) -> BrokenRule:
    """Leave out ever smaller stretches of calls, as long as the same rule breaks."""
    if broken.trial is None:
        return broken
    trial, left = broken.trial, _MOST_CALLS_REPLAYED
    size = len(trial.calls)
    while size:
        start, length = 0, len(trial.calls)
        while start < len(trial.calls) and left > 0:
            shorter = replace(trial, calls=trial.calls[:start] + trial.calls[start + size :])
            left -= len(shorter.calls)
            try:
                check(shorter)
            except BrokenRule as again:
                if again.rule == broken.rule and again.trial:
                    broken, trial = again, again.trial
                    continue
            start += size
        if len(trial.calls) == length:
            size //= 2
    return broken
