"""What the shared mode adds: the others' hands, and choosing together to depart."""

from rich.text import Text

from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.scene import Scene
from tickhold_client.terminal.styled_text import line, paint
from tickhold_protocol import Message


def _entry(scene: Scene, seat: int | None) -> Message:
    entry: Message = scene.view.get("council", {}).get(str(seat), {})
    return entry


def is_departing(run: RunContext) -> bool:
    """Whether the user has chosen to depart, and waits for the others."""
    return bool(_entry(run.scene, run.snapshot.get("seat")).get("departing"))


def seat_note(scene: Scene, seat: int) -> Text:
    if not (entry := _entry(scene, seat)):
        return paint("resigned", "grey")
    cards = f"{entry['cards']} card{'s' * (entry['cards'] != 1)}"
    return line(paint("departs " * bool(entry.get("departing")), "bright_green"), cards)


def waiting(run: RunContext) -> str:
    own = run.snapshot.get("seat")
    names = ["you" if seat == own else run.scene.names[seat] for seat in run.scene.waiting_for]
    return f"The hero waits for {', '.join(names)}." if names else "Time waits for you."
