"""Where a cursor is, and how it moves."""

from tickhold_client.terminal.keys import DIRECTIONS
from tickhold_client.terminal.parts import Cursor, Mark
from tickhold_client.terminal.scene import Point, Scene, step
from tickhold_client.travel import STEPS, distance

# How far a direction key takes the cursor with Shift.
STRIDE = 5


class Pointer:
    def __init__(self, cursor: Cursor, scene: Scene) -> None:
        self.cursor = cursor
        self._targets = dict.fromkeys((x, y) for x, y in cursor.targets or ())
        start = cursor.start or scene.player or (scene.bounds.left, scene.bounds.top)
        self.at = min(self._targets, key=lambda point: distance(point, start), default=start)
        self._home = self.at
        self.by_mouse = False

    def allows(self, point: Point) -> bool:
        return self.cursor.targets is None or point in self._targets

    def marks(self) -> dict[Point, Mark]:
        following = self.cursor.marks(self.at) if self.cursor.marks else {}
        return {**dict.fromkeys(self._targets, Mark.TARGET), **following}

    def hover(self, point: Point) -> None:
        if self.allows(point):
            self.at, self.by_mouse = point, True

    def press(self, key: str, scene: Scene) -> None:
        """Move by Tab or a direction key, with or without Shift. Other keys do nothing."""
        unshifted = key.removeprefix("shift+").lower()
        if unshifted == "tab":
            self.cycle(scene, 1 if key == "tab" else -1)
        elif unshifted in DIRECTIONS:
            self.move(DIRECTIONS[unshifted], scene, 1 if key == unshifted else STRIDE)

    def move(self, direction: str, scene: Scene, tiles: int = 1) -> None:
        self.by_mouse = False
        if self.cursor.targets is None:
            self.at = scene.bounds.clamp(step(self.at, direction, tiles))
        else:
            for _ in range(tiles):
                self.at = self._target_toward(direction)

    def cycle(self, scene: Scene, by: int) -> None:
        """Go to the next place of interest, the nearest first."""
        self.by_mouse = False
        stops = self.cursor.stops
        if stops is None:
            stops = list(self._targets) or [(e["x"], e["y"]) for e in scene.entities]
        ordered = sorted(set(stops), key=lambda point: (distance(point, self._home), point))
        if self.at in ordered:
            self.at = ordered[(ordered.index(self.at) + by) % len(ordered)]
        elif ordered:
            self.at = ordered[0]

    def _target_toward(self, direction: str) -> Point:
        dx, dy = STEPS[direction]

        def ahead(point: Point) -> int:
            return (point[0] - self.at[0]) * dx + (point[1] - self.at[1]) * dy

        def detour(point: Point) -> tuple[int, int]:
            aside = distance(point, self.at) - ahead(point)
            return ahead(point) + 2 * aside, aside

        return min((p for p in self._targets if ahead(p) > 0), key=detour, default=self.at)
