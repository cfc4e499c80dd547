"""The results of a bot's runs, as text or JSON."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from statistics import mean, median

from tickhold_client.bots.runner import Outcome
from tickhold_protocol import Message
from tickhold_protocol.text import printable

_STATUSES = ("won", "lost", "stuck", "stopped")


def as_json(setup: Message, outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    scores = [outcome.score for outcome in outcomes]
    return json.dumps(
        {
            **setup,
            **{status: counts[status] for status in _STATUSES},
            "mean_score": mean(scores),
            "median_score": median(scores),
            "best_score": max(scores),
            "runs": [asdict(outcome) for outcome in outcomes],
        },
        indent=2,
    )


def as_text(setup: Message, outcomes: Sequence[Outcome]) -> str:
    seeds = [printable(outcome.seed or "") for outcome in outcomes]
    width = max(map(len, [*seeds, "Seed"]))
    rows = [f"{'Seed':{width}}  Result    Score   Ticks"]
    rows += [
        f"{seed:{width}}  {run.status:7} {run.score:7,} {run.ticks:7,}  {printable(run.summary)}"
        for seed, run in zip(seeds, outcomes, strict=True)
    ]
    counts = Counter(outcome.status for outcome in outcomes)
    scores = [outcome.score for outcome in outcomes]
    unfinished = "".join(f", {counts[how]} {how}" for how in ("stuck", "stopped") if counts[how])
    total = (
        f"{setup['game']} ({setup['mode']}, {setup['map']}): "
        f"won {counts['won']} of {len(outcomes)}{unfinished}. "
        f"Scores: mean {mean(scores):,.0f}, median {median(scores):,.0f}, best {max(scores):,}."
    )
    return "\n".join([*rows, "", printable(total)])
