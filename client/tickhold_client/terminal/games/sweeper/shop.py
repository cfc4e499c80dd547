"""The merchant's dialog."""

from rich.text import Text

from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.games.sweeper.floor import Floor
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import paint, spread

_ROW_WIDTH = 34


async def trade(run: RunContext) -> None:
    if not run.scene.items("shop"):
        run.say("The merchant has sold all that he had.")
    receipt = Text()
    while wares := run.scene.items("shop"):
        stats = run.scene.stats
        purse = f"You have {stats['gold']} gold and {stats['hp']} of {stats['max_hp']} HP."
        # "Leave" comes first, so that a held Enter buys nothing.
        choices = [Choice("Leave", None), *(_row(run.scene, item) for item in wares)]
        choice = await run.choose("Merchant", choices, intro=[purse, receipt])
        if choice is None or choice.value is None:
            return
        if await _buy(run, choice.value):
            receipt = run.receipt()


def _row(scene: Scene, item: Thing) -> Choice:
    look = scene.look(item["kind"])
    short = item["price"] - scene.stats["gold"]
    refusal = ""
    if item.get("useless"):
        refusal = "It would do nothing for you now."
    elif short > 0 and not ("blood_pact" in Floor(scene).treasures and short < scene.stats["hp"]):
        refusal = f"You need {short} more gold."
    label = spread(look.name, paint(f"{item['price']} gold", "yellow"), _ROW_WIDTH)
    return Choice(label, item, look.about, key=str(item["order"] + 1), refusal=refusal)


async def _buy(run: RunContext, item: Thing) -> bool:
    short = item["price"] - run.scene.stats["gold"]
    if short > 0:
        question = f"You are {short} gold short. Pay {short} HP for it by the Blood Pact?"
        if not await run.confirm(question, "Pay in blood"):
            return False
    for _ in range(short):
        if not await run.act({"do": "pact"}):
            return False
    return await run.act({"do": "buy", "item": item["id"]})
