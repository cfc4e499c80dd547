"""Walking to a chosen tile in any game, as "Travel" in docs/protocol.md describes it."""

import asyncio
from functools import lru_cache

from tickhold_client.terminal.addon import GameAddon, RunContext
from tickhold_client.terminal.parts import Cursor, Mark
from tickhold_client.terminal.run.action_sender import ActionSender, caution
from tickhold_client.terminal.run.inputs import Inputs
from tickhold_client.terminal.scene import Point
from tickhold_client.terminal.styled_text import key_name
from tickhold_client.travel import Crossing, Step
from tickhold_protocol import Message

# Fast enough not to wait for, slow enough to follow and to interrupt.
STEP_SECONDS = 0.035


async def choose_destination(run: RunContext, addon: GameAddon) -> None:
    @lru_cache(maxsize=1)
    def route(point: Point) -> dict[Point, Mark]:
        ground = run.scene.ground
        return {step.to: Mark.AREA for step in (ground and ground.route_to(point)) or ()}

    stops = addon.destinations()
    cursor = Cursor(prompt="Walk where?", verb="walk", stops=stops, marks=route, choose_keys=["g"])
    if point := await run.point(cursor):
        await addon.go_to(point)


class Travel:
    def __init__(self, run: RunContext, sender: ActionSender, inputs: Inputs) -> None:
        self._run, self._sender, self._inputs = run, sender, inputs
        # The `confirm` or `warning` to which the user said yes at the first step.
        self._agreed = ""

    async def to(self, goal: Point, enter: bool) -> bool:
        """See `RunContext.travel`."""
        ground = self._run.scene.ground
        if ground is None or (route := ground.route_to(goal)) is None:
            self._run.say("There is no way to walk there.")
            return False
        avoided = [step.to for step in route[:-1] if ground.crossing(step.to) is Crossing.AVOID]
        if avoided and not await self._may_cross(avoided):
            return False
        last = route.pop() if route and ground.crossing(goal) is Crossing.NEVER else None
        for number, step in enumerate(route):
            if self._is_interrupted() or not await self._walk(step, first=number == 0):
                return False
        return last is None or (not self._is_interrupted() and await self._arrive(last, enter))

    async def _may_cross(self, tiles: list[Point]) -> bool:
        names = ", ".join(dict.fromkeys(self._run.scene.top_look(tile).name for tile in tiles))
        question = f"The only way there takes or spends something, since it crosses: {names}."
        return await self._run.confirm(question, "Go", "Stay")

    async def _walk(self, step: Step, first: bool) -> bool:
        run, offer = self._run, await self._offer_of(step)
        if (text := caution(offer)) not in ("", self._agreed):
            if not first:
                run.say(f"You stop. {text}")
                return False
            if not await run.confirm(text, "Go", "Stay"):
                return False
            self._agreed = text
        ground = run.scene.ground
        if not offer or not ground or ground.crossing(step.to) is Crossing.NEVER:
            run.say("You stop. Something is in the way.")
            return False
        sending = self._sender.send(offer["action"], self._agreed)
        await asyncio.gather(sending, asyncio.sleep(STEP_SECONDS))
        return run.playing and run.scene.player == step.to

    async def _arrive(self, step: Step, enter: bool) -> bool:
        """The player stands beside a goal that travel does not cross."""
        offer = await self._offer_of(step)
        if offer and (enter or "confirm" in offer):
            return await self._sender.send(offer["action"])
        if offer:
            self._run.say(f"You are beside it. {key_name(step.direction)} goes on.")
        return not enter

    async def _offer_of(self, step: Step) -> Message:
        offers = await self._sender.offers()
        return next((offer for offer in offers if offer.get("key") == step.direction), {})

    def _is_interrupted(self) -> bool:
        interrupted = bool(self._inputs)
        self._inputs.drop()
        return interrupted
