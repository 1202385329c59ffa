"""A thing that two carry by its ends: where they stand, where they hold it, and where their bodies put it."""

import cmath
import math
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.plane import flat, raised
from ...body.rotation import Y, Z
from ...motion.landmarks import hand_goal
from ...world.props.prop import Placement
from ..props.props import GRIP_DEPTH, Thing
from ..reaching.room import KERB, surface_under
from .hands import arm, shoulder_height

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
LEG_ROOM = 0.37  # from the hips to the load
GRIP_HEIGHTS, HEAD_ROOM = (0.2, 0.35, 0.7, 1.0), (0.76, 0.72, 0.56, 0.37)  # from the hips to its middle, for stooping
WIDEST_HUG = 0.4  # half the width that hands go round; a wider load is held by its end
HANDS_APART = 0.22  # half, on an end
FROM_EDGE = 0.065
LEAST_LIFT = 0.07
WIDEST_TABLE = 2.0
ELBOW = 15.0
MOST_TILT = math.radians(14)


class Load:
    """Its frame is level where it rests, with x from the first carrier to the second."""

    def __init__(self, thing: Thing, carriers: tuple["Actor", "Actor"]) -> None:
        self.thing, self.carriers, at = thing, carriers, thing.placement
        own_axes = at.direction(np.eye(3))
        level = flat(own_axes)
        way = carriers[1].place - carriers[0].place
        # The longest side; of a square, the one that lies between them.
        lengths = np.abs(level) * thing.prop.half * (1 + 0.1 * np.abs(np.cos(np.angle(level) - cmath.phase(way))))
        axis = complex(level[lengths.argmax()])
        self.heading = cmath.phase(axis if (way * axis.conjugate()).real >= 0 else -axis)
        self.rest = self.frame = Placement(at.position, rotation.about(Z, self.heading))
        self.half = np.array([thing.prop.extent(at.turn, each) for each in self.rest.direction(np.eye(3))])
        self._thing_in_frame = self.rest.inverse @ at
        self.grip_height = self.half[2] - min(FROM_EDGE * max(actor.size for actor in carriers), 0.7 * self.half[2])
        self.stands = self.stands_for(self.rest)

    def stands_for(self, frame: Placement) -> list[float]:
        """Along x, from the middle: as near as legs and heads allow, with the load at `frame`."""
        def away(actor: "Actor") -> float:
            height = (frame.position[2] + self.grip_height - actor.floor) / actor.size
            head_room = float(np.interp(height, GRIP_HEIGHTS, HEAD_ROOM))
            return max(self.half[0] + LEG_ROOM * actor.size, head_room * actor.size)

        return [-away(self.carriers[0]), away(self.carriers[1])]

    @property
    def placement(self) -> Placement:
        return self.frame @ self._thing_in_frame

    def stand(self, index: int, centre: complex, heading: float) -> tuple[complex, float]:
        """A carrier's place and heading."""
        return centre + cmath.rect(self.stands[index], heading), heading + index * math.pi

    def grips(self, index: int) -> np.ndarray:
        """A `hand_goal` for a carrier's left hand and for its right."""
        size, ahead = self.carriers[index].size, (1, -1)[index]
        length, width, _ = self.half
        height = self.frame.point((-ahead * length, 0, self.grip_height))[2]
        below = (shoulder_height(self.carriers[index]) - height) / arm(self.carriers[index])
        fanned = float(np.interp(below, (0.15, 0.6, 1.1), (2.3, 1.2, 0.4)))  # on an end, fingers turn out as they rise
        goals = []
        for left in (ahead, -ahead):
            if width < WIDEST_HUG * size:
                point = -ahead * max(length - FROM_EDGE * size, length / 2), left * (width - GRIP_DEPTH * size / 2)
                palm, fingers = (0, -left, 0), (0.8 * ahead, 0.0, -0.6)
            else:
                point = -ahead * (length - GRIP_DEPTH * size / 2), left * HANDS_APART * size
                palm, fingers = (ahead, 0, 0), (0, left * math.sin(fanned), -math.cos(fanned))
            goals.append(hand_goal(self.frame.point((*point, self.grip_height)), self.frame.direction(palm),
                                   self.frame.direction(fingers), ELBOW))
        return np.array(goals)

    def carried_heights(self) -> np.ndarray:
        """Of each carrier's hands, so that the load is handy for both and tilts only a little."""
        handy = np.array([shoulder_height(actor) - 0.68 * arm(actor) for actor in self.carriers])
        highest = np.array([shoulder_height(actor) - 0.15 * arm(actor) for actor in self.carriers])
        most = self.half[0] * math.sin(MOST_TILT)
        heights = handy.mean() + np.clip(handy - handy.mean(), -most, most)
        heights -= max((heights - highest).max(), 0)
        size = min(actor.size for actor in self.carriers)
        clear = min(actor.floor for actor in self.carriers) + self.half[2] + self.grip_height + LEAST_LIFT * size
        return np.maximum(heights, clear)

    def between_carriers(self, heights: np.ndarray) -> Placement:
        """The frame that puts the grips at these heights."""
        first, second = (actor.place for actor in self.carriers)
        centre = first + (second - first) * self.stands[0] / (self.stands[0] - self.stands[1])
        tilt = math.asin(np.clip((heights[0] - heights[1]) / (2 * self.half[0]), -0.6, 0.6))
        turn = rotation.multiply(rotation.about(Z, cmath.phase(second - first)), rotation.about(Y, tilt))
        top = raised(centre, heights.mean())
        return Placement(top - rotation.rotate(turn, self.grip_height * Z), turn)

    def ways_off_table(self) -> list[complex]:
        """Where its middle is clear of what it lies on, to either side. Empty if it lies on the floor."""
        actor, size = self.carriers[0], max(each.size for each in self.carriers)
        if self.rest.position[2] - self.half[2] < actor.floor + KERB * actor.size:
            return []
        left, steps = cmath.rect(1, self.heading) * 1j, np.arange(0, WIDEST_TABLE, 0.1) * size

        def is_floor(place: complex) -> bool:
            return abs(surface_under(actor, place, self.rest.position[2]) - actor.floor) < KERB * actor.size

        edges = [(way, next((step for step in steps if is_floor(self.rest.place + way * step)), None))
                 for way in (left, -left)]
        room = max(self.half[1], 0.3 * size) + 0.08 * size
        return [self.rest.place + way * (edge + room) for way, edge in edges if edge]
