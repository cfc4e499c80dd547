"""How far a racer has got, from the `goal` that every game's view has."""

from typing import Any

from tickhold_protocol import View


def race_summary(view: View, summary: str) -> str:
    """A game's summary may say nothing of its goal, which is what rivals want to know."""
    goal = view["goal"]
    if len(goal) > 1 or "need" in goal.get("0", ()):
        return f"Goal {int(100 * _share_met(goal))}%. {summary}"
    return summary


def _share_met(goal: dict[str, Any]) -> float:
    """Children are worked out before their parents, whose keys are shorter."""
    parts: dict[str, list[float]] = {}
    for key in sorted(goal, key=len, reverse=True):
        node, shares = goal[key], parts.get(key)
        if node["met"]:
            share = 1.0
        elif shares:
            share = max(shares) if node.get("op") == "or" else sum(shares) / len(shares)
        else:
            share = _share_counted(node.get("have"), node.get("need"))
        parts.setdefault(key.rpartition(".")[0], []).append(share)
    return max(parts.get("", [0.0]))


def _share_counted(have: object, need: object) -> float:
    # The contract does not check these two.
    if isinstance(have, int | float) and isinstance(need, int | float) and 0 <= have < need:
        return have / need
    return 0.0
