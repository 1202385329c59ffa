"""Paths and footprints as line segments for the viewport. They are not saved, and no keys are written."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Scene

from ..body.skeleton import SIDES
from ..motion.carried import Carried
from ..motion.dog.plan import DogPlan
from ..motion.legs.footing import Sole
from ..motion.locomotion import Locomotion
from ..progress import Work, portion
from ..stage.director import direct
from . import overlays
from .read.stage import read_stage

ABOVE_GROUND = 0.01  # reference metres, so that the ground doesn't hide the lines
# A left sole's outline: x from the heel (-1) by the ankle (0) and the ball (1) to the tip (2), y in half widths.
OUTLINE = np.array([(-1, 0.3), (-0.5, 0.7), (0.3, 0.75), (1, 1), (1.6, 0.6), (2, -0.3), (1.8, -0.85), (1, -1),
                    (0.4, -0.5), (-0.5, -0.7), (-1, -0.3), (-1, 0.3)])


@dataclass(frozen=True, eq=False)
class Paths:
    """Each is (n, 3), with two rows to a segment."""

    walks: np.ndarray
    runs: np.ndarray
    left_feet: np.ndarray
    right_feet: np.ndarray


def preview(scene: Scene) -> Work[list[str]]:
    reading = yield from portion(read_stage(scene), 0, 0.3)
    parts = yield from portion(direct(reading.stage), 0.3, 0.6)
    lines, warnings = [], []
    for part in parts:
        whole, end = part.locomotion, reading.stage.seconds / part.role.scale.tempo
        for plan in [spell.plan for spell in whole.spells] if isinstance(whole, Carried) else [whole]:
            lines.append([*_path(plan, end), _footprints(plan, 0, end), _footprints(plan, 1, end)])
        warnings += part.warnings
        yield 0.6 + 0.4 * (part.actor.row + 1) / len(reading.rigs)
    sketch = Paths(*(np.concatenate(kind).astype(np.float32) for kind in zip(*lines, strict=True)))
    overlays.paths[scene.name_full] = sketch
    return warnings


def _path(plan: Locomotion | DogPlan, end: float) -> tuple[np.ndarray, np.ndarray]:
    course = plan.course
    samples = np.flatnonzero((course.times >= 0) & (course.times <= end))[::3]
    points = np.c_[course.place.real, course.place.imag, plan.floor + ABOVE_GROUND][samples] * plan.scale.size
    segments, running = np.stack([points[:-1], points[1:]], axis=1), course.run[samples[1:]] > 0.5
    return segments[~running].reshape(-1, 3), segments[running].reshape(-1, 3)


def _footprints(plan: Locomotion | DogPlan, side: int, end: float) -> np.ndarray:
    if isinstance(plan, DogPlan):
        return plan.pawprints(side, end, ABOVE_GROUND)
    sole, path = Sole.of(plan.body, SIDES[side]), plan.feet[side]
    stood = (path.next_lift > 0) & (path.land <= end)
    along = np.interp(OUTLINE[:, 0], (-1, 0, 1, 2), (-sole.heel, 0, sole.ball, sole.tip))
    across = OUTLINE[:, 1] * sole.width / 2 * (1, -1)[side]
    height, yaw, pitch, roll = path.stance[:, stood, None]
    places = path.place[stood, None] + (along + 1j * across) * np.exp(1j * yaw)
    heights = height - along * np.tan(pitch) + across * np.tan(roll) + ABOVE_GROUND
    points = np.stack([places.real, places.imag, heights], axis=-1) * plan.scale.size
    return np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 3)
