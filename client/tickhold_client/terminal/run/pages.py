"""The pages to read during a run: the help, and the side panel uncut."""

from collections.abc import Sequence

from rich.text import Text

from tickhold_client.terminal import panels
from tickhold_client.terminal.parts import Key, Section
from tickhold_client.terminal.run import match
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.scene import Scene
from tickhold_client.terminal.styled_text import fit, key_name, line, paint, rule

_KEY_WIDTH = 11
_EVERYWHERE = (
    ("Directions", "Arrows, wasd or hjkl; with Shift, a cursor moves five tiles"),
    ("PgUp PgDn", "Scroll the log"),
    ("Ctrl+Z", "Pause, and go to the shell until fg"),
    ("Ctrl+C", "Quit at once; the run is saved"),
)


def key_row(key: str, meaning: str) -> Text:
    return line(fit(paint(key, "bright_yellow", bold=True), _KEY_WIDTH), meaning)


def heading(title: str) -> Text:
    return paint(title, "cyan", bold=True)


async def help_page(run: ActiveRun, keys: Sequence[Key]) -> None:
    rows: dict[str, str] = {}
    for key in keys:
        if meaning := key.about if key.label and key.about else key.label.capitalize():
            rows.setdefault(key.shown or key_name(key.key), meaning)
    page: list[str | Text] = [heading("Keys")]
    page += [key_row(*row) for row in (*rows.items(), *_EVERYWHERE)]
    rules = run.scene.legend.get("help") or [run.game.get("about", "")]
    about = [run.snapshot["map_about"]] if "map_about" in run.snapshot else []
    for title, paragraphs in (("This map", about), ("Rules", rules), ("Tips", run.addon.tips())):
        if paragraphs:
            spaced = [part for paragraph in paragraphs for part in ("", paragraph)]
            page += ["", heading(title), *spaced[1:]]
    page += ["", heading("Glyphs"), *_glyphs(run.scene)]
    await run.show(f"{run.game.get('name', run.snapshot['game'])}: help", page)


def _glyphs(scene: Scene) -> list[Text]:
    looks = [scene.tile_look(tile) for tile in scene.legend.get("tiles", ())]
    tiles = [line(look.label(), f": {look.about}" if look.about else "") for look in looks]
    return tiles + [panels.explain(scene, {"kind": kind}) for kind in scene.legend.get("kinds", ())]


async def details(run: ActiveRun) -> None:
    scene, width = run.scene, 72
    sections = match.sections(run, width) + (run.addon.ending(width) if scene.over else [])
    sections += [panels.stats(scene, width), panels.goal(scene, width)]
    for slot in scene.legend.get("slots", ()):
        items = [panels.explain(scene, item) for item in scene.items(slot["key"])]
        sections.append(Section(panels.slot_title(scene, slot["key"]), items))
    page: list[Text] = []
    for section in sections:
        if section.lines:
            page += [rule(section.title or "Stats", width), *section.lines]
    await run.show("Details", page)
