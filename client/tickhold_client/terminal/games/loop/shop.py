"""Trade at the castle."""

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.games.loop import bag
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import line, paint, spread
from tickhold_protocol import Message

_ROW_WIDTH = 27
_BUY = "Buy"


async def visit(run: RunContext) -> None:
    row = 0
    while run.playing and run.scene.stats["phase"] == "castle":
        scene = run.scene
        choices = [_depart(), _equip(scene), *_wares(scene), *_sales(scene)]
        title = f"Castle, after loop {scene.stats['loops']}"
        choice = await run.choose(
            title, choices, intro=_purse(scene), start=row, columns=True, stay=True
        )
        if choice is None:
            return
        row = choices.index(choice)
        if choice.key == "g":
            await walk_on(run)
            return
        if choice.key == "e":
            await bag.equip_best(run)
            row = 0
        elif await _is_wanted(run, choice.value) and not await run.act(choice.value):
            return


async def walk_on(run: RunContext) -> None:
    if await run.act({"do": "depart"}):
        await run.pause(False)


async def _is_wanted(run: RunContext, action: Message) -> bool:
    oldest = bag.next_to_go(run.scene)
    if action["do"] != "buy" or oldest is None:
        return True
    name = bag.name(run.scene, oldest)
    question = f"The bag is full. Buying pushes out its oldest item: {name}."
    return await run.confirm(question, "Buy anyway", "Do not buy")


def _purse(scene: Scene) -> list[Text]:
    stats = scene.stats
    figures = [
        panels.figure("Gold", stats["gold"], "bright_yellow"),
        panels.figure("HP", f"{stats['hp']}/{stats['max_hp']}"),
        paint(panels.slot_title(scene, "bag"), "bright_red" if bag.next_to_go(scene) else ""),
    ]
    return [Text("   ").join(figures)]


def _depart() -> Choice:
    about = "Start the next loop. To build first, close the shop with Esc."
    label = paint("Walk on", "bright_green", bold=True)
    return Choice(label, None, about, key="g")


def _equip(scene: Scene) -> Choice:
    names = ", ".join(bag.name(scene, item) for item in bag.upgrades(scene))
    about, refusal = (f"Wear from the bag: {names}.", "") if names else ("", bag.NO_UPGRADE)
    return Choice("Equip best", None, about, key="e", refusal=refusal)


def _priced(label: Text, gold: int) -> Text:
    return spread(label, paint(f"{gold}g" if gold else "", "bright_yellow"), _ROW_WIDTH)


def _wares(scene: Scene) -> list[Choice]:
    wares = sorted(scene.view["shop"].items(), key=lambda ware: ware[1]["order"])
    return [_ware(scene, {"kind": kind, **terms}) for kind, terms in wares]


def _ware(scene: Scene, ware: Thing) -> Choice:
    kind, refusal = ware["kind"], ""
    if ware.get("left") == 0:
        refusal = "In this mode the castle sells you no more of these on this visit."
    elif (short := ware["price"] - scene.stats["gold"]) > 0:
        refusal = f"You need {short} more gold."
    owned = sum(item["kind"] == kind for item in scene.items("bag"))
    is_worn = any(item["kind"] == kind for item in bag.worn(scene))
    note = paint(" (worn)" if is_worn else f" (have {owned})" if owned else "", "grey")
    label = _priced(line(bag.label(scene, ware), note), ware["price"])
    action = {"do": "buy", "kind": kind}
    return Choice(label, action, bag.about(scene, ware), refusal=refusal, group=_BUY)


def _sales(scene: Scene) -> list[Choice]:
    group, stats = "Sell from the bag", scene.stats
    choices = [
        Choice(
            _priced(bag.label(scene, stack[0], len(stack)), stack[0]["sell"]),
            {"do": "sell", "item": stack[0]["id"]},
            bag.about(scene, stack[0]),
            group=group,
        )
        for stack in bag.stacks(scene)
        if "sell" in stack[0]
    ]
    if stats["coins"]:
        label = _priced(paint(f"Doggie's coin x{stats['coins']}"), stats["coin_price"])
        about = "Its price changes with every visit."
        choices.append(Choice(label, {"do": "sell_coin"}, about, group=group))
    # Keeps the highlight in this column, so that one Enter too many buys nothing.
    rare = "The castle buys only from the bag, and nothing rare."
    return choices or [Choice(_priced(paint("Nothing"), 0), None, refusal=rare, group=group)]
