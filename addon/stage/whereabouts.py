"""Where every target and every character is on the present tick."""

import numpy as np

from ..body.plane import raised
from ..world.steering import TICK, Movers
from ..world.targets import Curves, Target, distance_to_edge
from .stage import Stage

ARMS_LENGTH = 0.45  # reference metres from the hips to a thing
HIPS, EYES_ABOVE_HIPS = 0.9, 0.7  # of a person whose body is not known
TALKING_DISTANCE = 1.0  # between two people's hips


class Whereabouts:
    """Arrays with a row for each character, and then one for each other target."""

    def __init__(self, stage: Stage, movers: Movers, floors: list[float]) -> None:
        """`floors` is the ground's height under each character, which its owner keeps up to date."""
        self._movers, self._floors = movers, floors
        self.tick = 0
        self._eyes = [role.body.eyes_above_hips for role in stage.roles]
        self._eyes += [EYES_ABOVE_HIPS * target.size for target in stage.targets.values()]
        self._hips = np.array([role.body.leg_length + role.body.ankle_height for role in stage.roles])
        cast = [Target("person", movers.place[[row]], size=role.scale.size) for row, role in enumerate(stage.roles)]
        self.targets = [*cast, *stage.targets.values()]
        self.names = [*(role.name for role in stage.roles), *stage.targets]
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.people = np.flatnonzero([target.kind == "person" for target in self.targets])
        self._above_foot = np.array([target.half_height + HIPS * target.size for target in self.targets])
        self.curves = Curves({name: target.curve for name, target in stage.targets.items() if target.curve is not None})

        self.place = np.array([target.place[0] for target in self.targets])
        self.yaw = np.array([target.yaw[0] for target in self.targets])
        self.height = np.array([target.height[0] for target in self.targets], float)
        self.half = np.array([target.half for target in self.targets])
        self.velocity = np.zeros(len(self.targets), complex)
        # A character has come to rest for good when its tree has ended; the director says when.
        self.rests_from = np.array([np.inf] * len(cast) + [target.rests_from for target in stage.targets.values()])
        self._moving = [row for row, target in enumerate(self.targets) if len(target.place) > 1]
        self._places = np.array([self.targets[row].place for row in self._moving]).T
        self._yaws = np.array([self.targets[row].yaw for row in self._moving]).T
        self._heights = np.array([np.resize(self.targets[row].height, len(self._places)) for row in self._moving]).T

    def update(self, tick: int) -> None:
        self.tick = tick
        movers, count = self._movers, len(self._movers.place)
        self.place[:count], self.velocity[:count] = movers.place, movers.velocity
        self.height[:count] = self._floors + self._hips
        if self._moving:
            now, next_ = np.minimum((tick, tick + 1), len(self._places) - 1)
            self.place[self._moving], self.yaw[self._moving] = self._places[now], self._yaws[now]
            self.height[self._moving] = self._heights[now]
            self.velocity[self._moving] = (self._places[next_] - self._places[now]) / TICK

    def position(self, row: int) -> np.ndarray:
        return raised(self.place[row], self.height[row])

    def feet(self) -> np.ndarray:
        """(n, 3): the floor under each character, and then the foot of each other target."""
        heights = self.height - self._above_foot
        heights[:len(self._floors)] = self._floors
        return raised(self.place, heights)

    def sight(self, row: int) -> np.ndarray:
        """The point to look at: a person's face, and the middle of anything else."""
        return np.add(self.position(row), (0, 0, self._eyes[row]))

    def distance(self, places: np.ndarray | complex, rows: np.ndarray | int) -> np.ndarray:
        """To the edge of a solid, and to the middle of anything else."""
        return distance_to_edge(places - self.place[rows], self.yaw[rows], self.half[rows])

    def natural_gap(self, row: int, size: float) -> float:
        """How far from this target a character of `size` stops."""
        target = self.targets[row]
        return {"point": 0.0, "solid": ARMS_LENGTH * size, "person": TALKING_DISTANCE * (size + target.size) / 2}[
            target.kind]
