"""A number for each action, which means the same in every state as far as its type allows."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import inspect

from tickhold_protocol import Message
from tickhold_server.games import Action
from tickhold_server.gym.window import Window

# An integer with more values than this is numbered as an id is.
_MOST_VALUES = 256


class ActionType:
    """Its numbers count through the fields' values, then the choice, the row and the column.

    A field whose values cannot be listed, such as an item's id, makes the type `is_open`. Its
    choice n is then the nth that is offered.
    """

    def __init__(self, kind: type[Action], width: int, height: int, choices: int) -> None:
        info = inspect.type_info(kind)
        assert isinstance(info, inspect.StructType)
        self.name = str(info.tag)
        fields = {field.encode_name: field for field in info.fields}
        # An offer may leave these out. An enum's member is sent as its value.
        self._defaults = {
            name: getattr(f.default, "value", f.default) for name, f in fields.items()
        }
        axes = [fields[name].type for name in "xy" if name in fields]
        # Two that can be listed need not be a tile: they may be a step, such as -1 to 1.
        self._has_tile = list(map(type, axes)) == [inspect.IntType] * 2 and not all(
            map(_values, axes)
        )
        if self._has_tile:
            del fields["x"], fields["y"]
        self._listed = {
            name: values for name, field in fields.items() if (values := _values(field.type))
        }
        self._open = [name for name in fields if name not in self._listed]
        self.is_open = bool(self._open)
        self._choices = choices if self.is_open else 1
        self._tiles = width * height if self._has_tile else 1
        self.size = math.prod(map(len, self._listed.values())) * self._choices * self._tiles

    def choices(self, actions: Sequence[Message]) -> list[Message]:
        """The open fields of the actions, each set once, as far as there are numbers for them."""
        found: list[Message] = []
        for action in actions:
            if (choice := self._choice(action)) not in found:
                found.append(choice)
        return found[: self._choices]

    def numbered(self, actions: Sequence[Message], window: Window) -> Iterator[tuple[int, Message]]:
        choices = self.choices(actions)
        for action in actions:
            given = self._defaults | action
            cell = window.cell(given["x"], given["y"]) if self._has_tile else (0, 0)
            if cell and (choice := self._choice(action)) in choices:
                number = 0
                for name, values in self._listed.items():
                    number = number * len(values) + values.index(given[name])
                number = number * self._choices + choices.index(choice)
                yield number * self._tiles + cell[0] * window.width + cell[1], action

    def _choice(self, action: Message) -> Message:
        return {name: action[name] for name in self._open if name in action}


def _values(kind: inspect.Type) -> Sequence[Any]:
    """Empty if they cannot be listed."""
    match kind:
        case inspect.Metadata(type=inner):
            return _values(inner)
        case inspect.BoolType():
            return (False, True)
        case inspect.LiteralType(values=values):
            return values
        case inspect.EnumType(cls=members):
            return [member.value for member in members]
        case inspect.IntType(ge=int(low), le=int(high)) if high - low < _MOST_VALUES:
            return range(low, high + 1)
    return ()


def spelt_out(rows: Sequence[Message]) -> Iterator[Message]:
    """The actions of the rows of `actions`, with one for each target."""
    for row in rows:
        if "targets" in row:
            yield from (row["action"] | {"x": x, "y": y} for x, y in row["targets"])
        else:
            yield row["action"]
