"""Trade at the castle."""

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.games.loop import bag, council
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import line, paint, spread

_ROW_WIDTH = 27
_BUY, _SELL = "Buy", "Sell from the bag"


async def visit(run: RunContext) -> None:
    row, receipt = 0, Text()
    # What has been on sale keeps its row, so that one Enter too many sells nothing else.
    sales: dict[str, Choice] = {}
    choices: list[Choice] = []

    def counter() -> tuple[list[Choice], list[Text]] | None:
        nonlocal sales, choices
        scene = run.scene
        if not (run.playing and scene.stats["phase"] == "castle"):
            return None
        sales = {name: _sold_out(name) for name in sales} | _sales(scene)
        choices = [_depart(), _equip(scene), *_wares(scene), *(sales.values() or [_no_sale()])]
        return choices, [_purse(scene), receipt]

    while shown := counter():
        title = f"Castle, after loop {run.scene.stats['loops']}"
        choice = await run.choose(
            title, choices, intro=shown[1], start=row, columns=True, stay=True, update=counter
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
        elif await run.act(choice.value):
            receipt = run.receipt()


async def walk_on(run: RunContext) -> None:
    if council.is_departing(run) or await run.act({"do": "depart"}):
        await run.pause(False)


def _purse(scene: Scene) -> Text:
    stats = scene.stats
    figures = [
        panels.figure("Gold", stats["gold"], "bright_yellow"),
        panels.figure("HP", f"{stats['hp']}/{stats['max_hp']}"),
        paint(panels.slot_title(scene, "bag"), "bright_red" if bag.next_to_go(scene) else ""),
    ]
    return Text("   ").join(figures)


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


def _sales(scene: Scene) -> dict[str, Choice]:
    """By the name of what is sold."""
    stats = scene.stats
    choices = {
        bag.name(scene, stack[0]): Choice(
            _priced(bag.label(scene, stack[0], len(stack)), stack[0]["sell"]),
            {"do": "sell", "item": stack[0]["id"]},
            bag.about(scene, stack[0]),
            group=_SELL,
        )
        for stack in bag.stacks(scene)
        if "sell" in stack[0]
    }
    if stats["coins"]:
        name, about = "Doggie's coin", "Its price changes with every visit."
        label = _priced(paint(f"{name} x{stats['coins']}"), stats["coin_price"])
        choices[name] = Choice(label, {"do": "sell_coin"}, about, group=_SELL)
    return choices


def _sold_out(name: str) -> Choice:
    return Choice(f"  {name}", None, refusal="The bag holds no more of these.", group=_SELL)


def _no_sale() -> Choice:
    rare = "The castle buys only from the bag, and nothing rare."
    return Choice(_priced(paint("Nothing"), 0), None, refusal=rare, group=_SELL)
