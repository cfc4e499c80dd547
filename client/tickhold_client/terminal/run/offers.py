"""Playing by the server's list of legal actions, which is all that an unknown game gives."""

from collections.abc import Sequence
from functools import partial

from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.keys import ARROWS
from tickhold_client.terminal.parts import Choice, Cursor, Key
from tickhold_client.terminal.run.action_sender import caution
from tickhold_client.terminal.styled_text import fit, key_name, line, paint
from tickhold_client.travel import STEPS
from tickhold_protocol import Message

_LABEL_WIDTH = 24


async def take(run: RunContext, offers: Sequence[Message]) -> bool:
    offer = offers[0] if len(offers) == 1 else await _choose(run, offers)
    if offer is None:
        return False
    action = offer["action"]
    if "targets" in offer:
        targets = [(x, y) for x, y in offer["targets"]]
        cursor = Cursor(prompt=offer["label"], verb="choose", targets=targets)
        point = targets[0] if len(targets) == 1 else await run.point(cursor)
        if point is None:
            return False
        action = {**action, "x": point[0], "y": point[1]}
    return await run.act(action)


async def take_any(run: RunContext) -> None:
    await run.pause_for_dialog()
    if offer := await _choose(run, await run.offers()):
        await take(run, [offer])


async def take_by_key(run: RunContext, *keys: str) -> bool:
    """Play what is offered under the first of `keys` that has anything. Says whether one had."""
    bound = await _bound(run, keys)
    if len(bound) > 1 or any("targets" in offer for offer in bound):
        # The user chooses among what is on offer once time has stopped.
        await run.pause_for_dialog()
        bound = await _bound(run, keys)
    if bound:
        await take(run, bound)
    return bool(bound)


async def _bound(run: RunContext, keys: Sequence[str]) -> list[Message]:
    offers = await run.offers()
    by_key = ([offer for offer in offers if offer.get("key") == key] for key in keys)
    return next(filter(None, by_key), [])


def keys(run: RunContext) -> list[Key]:
    """The suggested keys, for the footer and the help. The four directions count as one."""
    labels: dict[str, list[str]] = {}
    for offer in run.known_offers:
        if "key" in offer:
            labels.setdefault(offer["key"], []).append(offer["label"])
    ways = [key for key in labels if key in STEPS]
    found = [Key(way, "move", partial(take_by_key, run, way), shown=ARROWS) for way in ways[:1]]
    return found + [
        Key(key, _common_label(names), partial(take_by_key, run, key))
        for key, names in labels.items()
        if key not in STEPS
    ]


def _common_label(labels: Sequence[str]) -> str:
    first = labels[0] if len(labels) == 1 else labels[0].partition(" ")[0] + "…"
    return fit(first[:1].lower() + first[1:], _LABEL_WIDTH).plain.rstrip()


async def _choose(run: RunContext, offers: Sequence[Message]) -> Message | None:
    if not offers:
        run.say("There is nothing to do just now.")
        return None
    choice = await run.choose("Actions", [_choice(offer) for offer in offers])
    return choice.value if choice else None


def _choice(offer: Message) -> Choice:
    key = paint(f"  {key_name(offer.get('key', ''))}", "grey")
    return Choice(line(offer["label"], key), offer, caution(offer))
