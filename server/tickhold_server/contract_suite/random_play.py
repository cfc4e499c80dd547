"""Which runs and calls the suite tries."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

from tickhold_protocol import RequestError
from tickhold_server.contract_suite.checked_run import CheckedRun
from tickhold_server.contract_suite.rules import Rule
from tickhold_server.contract_suite.trials import BrokenRule, Call, Trial
from tickhold_server.games import BadMap, BadOptions, Dice, Mode, Offer
from tickhold_server.worlds.catalogue import Entry

# How likely each kind of call is, among those that the host could make.
_WEIGHTS = {"tick": 240, "act": 60, "arrive": 20, "leave": 3, "undo": 3}
# These may end the run, so they come only in its last third.
_LATE_WEIGHTS = _WEIGHTS | {"time_out": 2, "resign": 2}
# Calls that would spoil the run are tried in copies of it, this often and at its end.
_STEPS_BETWEEN_BRANCHES = 25
_MOST_OFFERS_TRIED = 24
_ODD_VALUES: dict[type, tuple[Any, ...]] = {int: (-1, 10_000), str: ("", "nothing")}


def fresh_runs(entry: Entry, runs: int) -> Iterator[CheckedRun]:
    """For one player and for several: `runs`, or as many as use each mode, size and map."""
    maps = list(entry.maps)
    for shared in (False, True):
        sizes = [(mode, n) for mode in entry.modes_of_kind(shared=shared) for n in _seats(mode)]
        for number, (mode, seats) in enumerate(
            islice(cycle(sizes), max(len(sizes), len(maps), runs))
        ):
            first = number % len(maps)
            yield _start(entry, mode, seats, maps[first:] + maps[:first], seed=str(number))


def _seats(mode: Mode) -> range:
    fewest, most = mode.seats or (1, 1)
    return range(fewest, most + 1)


def _start(entry: Entry, mode: Mode, seats: int, maps: list[str], seed: str) -> CheckedRun:
    """On the first of the maps that goes with the mode."""
    refusals = []
    for map_id in maps:
        trial = Trial(entry.id, mode.id, map_id, seed, seats)
        try:
            return CheckedRun(trial)
        except (BadMap, BadOptions, RequestError) as refusal:
            refusals.append(BrokenRule(Rule.STARTS, f"It was refused: {refusal}", trial))
    raise refusals[0]


def play(run: CheckedRun, steps: int) -> None:
    dice = Dice.seeded(run.trial.seed, "contract suite")
    once_offered: list[dict[str, Any]] = []
    for step in range(steps):
        if step % _STEPS_BETWEEN_BRANCHES == 0:
            _branch_off(run, dice, once_offered)
        made = _random_call(run, dice, _WEIGHTS if step < steps * 2 / 3 else _LATE_WEIGHTS)
        if run.runner.result or not made:
            break
        run.make(made)
        if made.action:
            once_offered.append(made.action)
    _branch_off(run, dice, once_offered)


def _random_call(run: CheckedRun, dice: Dice, weights: dict[str, int]) -> Call | None:
    possible = {method: _possible(run, method) for method in weights}
    possible["act"] = [each for each in possible["act"] if run.offers[each.seat]]
    methods = [method for method in weights if possible[method] for _ in range(weights[method])]
    if not methods:
        return None
    made = dice.pick(possible[dice.pick(methods)])
    if made.method != "act":
        return made
    return Call("act", made.seat, _completed(dice.pick(run.offers[made.seat]), dice))


def _possible(run: CheckedRun, method: Any) -> list[Call]:
    seats = range(1 if method in ("tick", "undo") else run.trial.seats)
    return [each for seat in seats if (each := Call(method, seat)).is_possible(run.runner)]


def _branch_off(run: CheckedRun, dice: Dice, once_offered: list[dict[str, Any]]) -> None:
    run.check_fully()
    for seat in [each.seat for each in _possible(run, "act")]:
        offers = list(run.offers[seat])
        dice.shuffle(offers)
        actions = [_completed(offer, dice) for offer in offers[:_MOST_OFFERS_TRIED]]
        once_offered += actions
        actions += [dice.pick(once_offered) for _ in range(3) if once_offered]
        actions += _with_odd_values(actions[0]) if actions else []
        for action in actions:
            run.branch().make(Call("act", seat, action))
    for method in ("undo", "abandon", "time_out"):
        for made in _possible(run, method):
            run.branch().make(made)
    for method in ("leave", "resign"):
        branch = run.branch()
        while possible := _possible(branch, method):
            branch.make(dice.pick(possible))


def _completed(offer: Offer, dice: Dice) -> dict[str, Any]:
    if offer.targets is None:
        return offer.action
    x, y = dice.pick(offer.targets)
    return offer.action | {"x": x, "y": y}


def _with_odd_values(action: dict[str, Any]) -> list[dict[str, Any]]:
    """What a faulty client could send. The game may accept or refuse it, but must not fail."""
    return [
        action | {field: odd}
        for field, value in action.items()
        for odd in _ODD_VALUES.get(type(value), ())
        if field != "do"
    ]
