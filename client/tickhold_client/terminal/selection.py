"""A list of choices with one highlighted: how keys move in it, and how it is laid out."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from rich.style import Style
from rich.text import Text

from tickhold_client.terminal.keys import DIRECTIONS
from tickhold_client.terminal.parts import Choice
from tickhold_client.terminal.styled_text import clickable, fit, line, paint, rule, safe, wrap

_JUMPS = {"pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}
_CLICK = "row:"
_GUTTER = 2
_REFUSED = Style(color="bright_black", dim=False, bold=False, italic=True)


class Selection:
    def __init__(self, choices: Sequence[Choice], start: int = 0, columns: bool = False) -> None:
        self.choices, self.in_columns = choices, columns
        self.index = max(0, min(start, len(choices) - 1))
        # Rows before the first heading go above it, in its column.
        first = next((choice.group for choice in choices if choice.group), "")
        groups = groupby(range(len(choices)), lambda i: columns and (choices[i].group or first))
        self._columns = [list(members) for _, members in groups]
        self._tops = [0] * len(self._columns)
        self._keyed = any(choice.key for choice in choices)

    @property
    def current(self) -> Choice | None:
        return self.choices[self.index] if self.choices else None

    def press(self, key: str) -> Choice | None:
        """Move the highlight, and return the choice that the key picks, if any."""
        if not self.choices:
            return None
        by_key = next((i for i, choice in enumerate(self.choices) if choice.key == key), None)
        if key.startswith(_CLICK):
            by_key = min(int(key.removeprefix(_CLICK)), len(self.choices) - 1)
        if by_key is not None:
            self.index = by_key
        elif key != "enter":
            self._move(DIRECTIONS.get(key, key))
            return None
        choice = self.choices[self.index]
        return None if choice.refusal else choice

    def natural_size(self) -> tuple[int, int]:
        """The width and height at which nothing is cut."""
        widest = max((safe(choice.label).cell_len for choice in self.choices), default=0)
        width = (widest + 3 + 2 * self._keyed + _GUTTER) * len(self._columns) - _GUTTER
        return width, max((len(self._entries(column)) for column in self._columns), default=0)

    def rows(self, width: int, height: int, highlight: Style) -> list[Text]:
        count = max(1, len(self._columns))
        each = (width - _GUTTER * (count - 1)) // count
        columns = [self._column(n, each, height, highlight) for n in range(len(self._columns))]
        gutter = Text(" " * _GUTTER)
        return [gutter.join(row) for row in zip_longest(*columns, fillvalue=fit("", each))]

    def about(self, width: int, choice: Choice | None = None) -> list[Text]:
        if not (choice := choice or self.current):
            return []
        refusal = wrap(paint(choice.refusal, "bright_yellow"), width) if choice.refusal else []
        return refusal + (wrap(choice.about, width) if choice.about else [])

    def _move(self, way: str) -> None:
        number = next(n for n, column in enumerate(self._columns) if self.index in column)
        column = self._columns[number]
        row = column.index(self.index)
        if way in ("up", "down"):
            row = (row + (1 if way == "down" else -1)) % len(column)
        elif way in ("left", "right", "tab"):
            column = self._columns[(number + (-1 if way == "left" else 1)) % len(self._columns)]
        row += _JUMPS.get(way, 0)
        self.index = column[max(0, min(row, len(column) - 1))]

    def _entries(self, column: list[int]) -> list[int | str]:
        """The indices of a column's choices, with each group's heading before its first."""
        entries: list[int | str] = []
        for group, members in groupby(column, lambda index: self.choices[index].group):
            entries += [group] * bool(group or entries) + [*members]
        return entries

    def _column(self, number: int, width: int, height: int, highlight: Style) -> list[Text]:
        entries = self._entries(self._columns[number])
        top = self._tops[number]
        if self.index in entries:
            # A row's neighbours stay in sight, as the outermost rows may say "more".
            at, margin = entries.index(self.index), int(height > 2)
            top = max(min(top, at - margin), at + margin + 1 - height)
        top = self._tops[number] = max(0, min(top, len(entries) - height))
        rows = [self._row(entry, width, highlight) for entry in entries[top : top + height]]
        if height > 2 and top:
            rows[0] = fit(paint("  ↑ more", "grey"), width)
        if height > 2 and top + height < len(entries):
            rows[-1] = fit(paint("  ↓ more", "grey"), width)
        return rows

    def _row(self, entry: int | str, width: int, highlight: Style) -> Text:
        if isinstance(entry, str):
            return fit(rule(entry, width) if entry else "", width)
        choice, chosen = self.choices[entry], entry == self.index
        key = paint(f"{choice.key:1} " if self._keyed else "", "bright_yellow", bold=True)
        row = fit(line("> " if chosen else "  ", key, safe(choice.label)), width)
        if choice.refusal:
            row.stylize(_REFUSED)
        if chosen:
            row.stylize(highlight)
        return clickable(row, f"{_CLICK}{entry}")
