"""The menus and dialogs that the client's logic may ask for. `app.py` implements them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from rich.text import Text

from tickhold_client.terminal.parts import Choice, Update

Paragraphs = Sequence[str | Text]


@dataclass(frozen=True)
class Menu:
    """A list that fills the screen."""

    title: str
    choices: Sequence[Choice]
    intro: Paragraphs = ()
    # Lines above the intro that are left out when room is short.
    banner: Sequence[Text] = ()
    start: int = 0
    width: int | None = None
    # What Enter, left and right, Escape and further keys do, for the footer.
    verb: str = "choose"
    sideways: str = ""
    back: str = "back"
    keys: Mapping[str, str] = field(default_factory=dict)
    # If nothing is pressed for this long, the answer's key is `refresh`.
    refresh_seconds: float | None = None


class Answer(NamedTuple):
    key: str
    # The highlighted choice's value, and its place in the list.
    value: Any
    row: int


class Field(NamedTuple):
    label: str
    value: str = ""
    secret: bool = False


class Ui(Protocol):
    async def menu(self, menu: Menu) -> Answer: ...

    async def choose(
        self,
        title: str,
        choices: Sequence[Choice],
        *,
        intro: Paragraphs = (),
        start: int = 0,
        columns: bool = False,
        stay: bool = False,
        update: Update | None = None,
    ) -> Choice | None: ...

    def close_dialog(self) -> None:
        """Close the dialog that was told to stay, if it still does."""

    async def show(self, title: str, paragraphs: Paragraphs) -> None: ...

    async def show_link(self, link: str, note: Text) -> None:
        """Show a link with no frame around it, so that it can be selected whole."""

    async def fill_in(
        self, title: str, fields: Sequence[Field], intro: Paragraphs = ()
    ) -> list[str] | None: ...

    def redraw(self) -> None: ...

    def copy_to_clipboard(self, text: str) -> None: ...


async def confirm(ui: Ui, question: str, yes: str = "Yes", no: str = "No") -> bool:
    """The highlight starts on "no", so that a held Enter agrees to nothing."""
    choices = [Choice(no, False, key="n"), Choice(yes, True, key="y")]
    choice = await ui.choose("Are you sure?", choices, intro=[question])
    return bool(choice and choice.value)
