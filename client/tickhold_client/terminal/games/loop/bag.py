"""Gear and the bag."""

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.scene import Scene, Thing
from tickhold_client.terminal.styled_text import line, paint
from tickhold_protocol import Message

GEAR_SLOTS = ("weapon", "armour", "helmet", "shield")
POTION = "health_potion"
NO_UPGRADE = "Nothing in the bag beats what the hero wears."


def facts(scene: Scene, item: Thing) -> Message:
    """The legend's entry for an item, with an advanced one's figures in place."""
    kind = scene.kind(item["kind"])
    return {**kind, **kind.get("advanced", {})} if item.get("advanced") else kind


def label(scene: Scene, item: Thing, count: int = 1) -> Text:
    look = scene.look(item["kind"])
    short = look.label("Potion" if item["kind"] == POTION else "")
    advanced = paint("+" if item.get("advanced") else "", "bright_magenta", bold=True)
    return line(short, advanced, paint(f" x{count}" if count > 1 else "", bold=True))


def name(scene: Scene, item: Thing) -> str:
    return scene.look(item["kind"]).name + "+" * bool(item.get("advanced"))


def about(scene: Scene, item: Thing) -> str:
    return ("Advanced: " if item.get("advanced") else "") + str(facts(scene, item).get("about", ""))


def explain(scene: Scene, entity: Thing) -> Text:
    text = panels.explain(scene, entity)
    if entity.get("advanced") and "hp" in entity:
        return line(text, " Being advanced, it is tougher than that and pays more.")
    return text


def stacks(scene: Scene) -> list[list[Thing]]:
    """The bag's items, those that are alike together, the oldest first."""
    alike: dict[tuple[str, bool], list[Thing]] = {}
    for item in scene.items("bag"):
        alike.setdefault((item["kind"], bool(item.get("advanced"))), []).append(item)
    return list(alike.values())


def worn(scene: Scene) -> list[Thing]:
    return [item for slot in GEAR_SLOTS for item in scene.items(slot)]


def has_potion(scene: Scene) -> bool:
    return any(item["kind"] == POTION for item in scene.items("bag"))


def next_to_go(scene: Scene) -> Thing | None:
    """The item that one more would push out of a full bag."""
    items = scene.items("bag")
    return items[0] if items and len(items) == scene.slot("bag").get("size") else None


def upgrades(scene: Scene) -> list[Thing]:
    """For each slot, the bag's best item, if it beats what is worn."""

    def worth(item: Thing) -> tuple[int, int]:
        figures = facts(scene, item)
        return figures.get("damage", 0) + figures.get("defence", 0), figures.get("price", 0)

    found = []
    for slot in GEAR_SLOTS:
        fitting = [item for item in scene.items("bag") if facts(scene, item).get("slot") == slot]
        best = max([*scene.items(slot), *fitting], key=worth, default=None)
        if best and best["slot"] == "bag":
            found.append(best)
    return found


async def equip_best(run: RunContext) -> None:
    if not (better := upgrades(run.scene)):
        run.say(NO_UPGRADE)
    for item in better:
        await run.act({"do": "equip", "item": item["id"]})


async def open_bag(run: RunContext) -> None:
    await run.pause_for_dialog()
    row = 0

    def figures() -> list[Text]:
        return [Text("   ").join(_figures(run.scene))]

    def update() -> tuple[list[Choice], list[Text]] | None:
        """In a council time runs on. The rows stay, so that none moves under the highlight."""
        return (choices, figures()) if run.playing else None

    while run.playing and (choices := _choices(run.scene)):
        choice = await run.choose(
            "Bag and gear",
            choices,
            intro=figures(),
            start=row,
            columns=True,
            stay=True,
            update=update,
        )
        if choice is None or not await run.act(choice.value):
            return
        row = min(choices.index(choice), max(0, len(stacks(run.scene)) - 1))
    if run.playing:
        run.say("The bag is empty. Enemies drop gear and potions.")


def _figures(scene: Scene) -> list[Text]:
    stats = scene.stats
    return [
        panels.figure("HP", f"{stats['hp']}/{stats['max_hp']}"),
        panels.figure("Damage", stats["damage"]),
        panels.figure("Defence", stats["defence"]),
    ]


def _choices(scene: Scene) -> list[Choice]:
    full = "The bag has no room for it." if next_to_go(scene) else ""
    take_off = [
        Choice(
            label(scene, item),
            {"do": "unequip", "item": item["id"]},
            f"{about(scene, item)} Enter takes it off.",
            refusal=full,
            group="Worn",
        )
        for item in worn(scene)
    ]
    return [_use(scene, stack) for stack in stacks(scene)] + take_off


def _use(scene: Scene, stack: list[Thing]) -> Choice:
    item, text, refusal = stack[0], about(scene, stack[0]), ""
    action = {"do": "equip", "item": item["id"]}
    if slot := facts(scene, item).get("slot"):
        instead = [f" in place of {name(scene, each)}" for each in scene.items(slot)]
        text += f" Enter wears it{''.join(instead)}."
    elif item["kind"] == POTION:
        action = {"do": "drink"}
        refusal = "The hero is at full health." * (scene.stats["hp"] >= scene.stats["max_hp"])
    else:
        refusal = "It works from the bag."
    note = paint(" better", "bright_green") if item in upgrades(scene) else ""
    if item == next_to_go(scene):
        note = paint(" goes next", "bright_red")
    shown = line(label(scene, item, len(stack)), note)
    return Choice(shown, action, text, refusal=refusal, group=panels.slot_title(scene, "bag"))
