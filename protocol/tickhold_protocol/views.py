"""The shape that every game's view and legend share. A game may add keys anywhere."""

from typing import Literal, NotRequired, TypedDict

from tickhold_protocol.replies import Status


class Grid(TypedDict):
    """`rows` maps each y, in decimal, to `width` characters that start at x = `left`."""

    left: int
    top: int
    width: int
    height: int
    rows: dict[str, str]


class Entity(TypedDict):
    kind: str
    x: int
    y: int


class Item(TypedDict):
    kind: str
    slot: str
    order: int


class Goal(TypedDict):
    text: str
    met: bool
    op: NotRequired[Literal["and", "or"]]
    have: NotRequired[int]
    need: NotRequired[int]
    kind: NotRequired[str]


class Pace(TypedDict):
    paused: bool
    speed: int


class Result(TypedDict):
    score: int
    summary: str
    seed: NotRequired[str]
    draw: NotRequired[bool]


class View(TypedDict):
    tick: int
    status: Status
    clock: NotRequired[Pace]
    map: Grid
    entities: dict[str, Entity]
    items: dict[str, Item]
    stats: dict[str, float | str | bool]
    goal: dict[str, Goal]
    waiting_for: NotRequired[list[int]]
    result: NotRequired[Result]


class Look(TypedDict):
    name: str
    about: str
    glyph: str
    colour: str
    layer: int


class Stat(TypedDict):
    key: str
    label: str
    max: NotRequired[str]


class Slot(TypedDict):
    key: str
    label: str
    size: NotRequired[int]


class Legend(TypedDict):
    tiles: dict[str, Look]
    kinds: dict[str, Look]
    stats: list[Stat]
    slots: list[Slot]
    help: NotRequired[list[str]]
