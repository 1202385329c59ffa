"""Captured motion on the standard body, whatever it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..body.skeleton import FINGERS, INDEX
from ..errors import Refusal

if TYPE_CHECKING:
    from ..body.body import Body, Poses

LONGEST_RECORDING = 3600.0  # seconds
MOST_FRAMES = 250_000
PARTS = ("legs", "trunk", "head", "left_arm", "right_arm", "left_fingers", "right_fingers", "face")


@dataclass(frozen=True, eq=False)
class Captured:
    """In reference metres, from a mark at the origin that faces +x and lies on the floor."""

    body: "Body"  # the performer's proportions
    poses: "Poses"
    rate: float  # poses a second
    placed: bool = True  # the hips' place was measured. If not, planted feet must carry the body
    legged: bool = True  # the legs were measured. If not, they must step by themselves
    shapes: Mapping[str, np.ndarray] = field(default_factory=dict)  # each face shape's weight at each pose


def frame_times(seconds: float, rate: float) -> np.ndarray:
    if not seconds * rate < MOST_FRAMES:
        raise Refusal(f"The take lasts {seconds:,.0f} s, which is more than the {MOST_FRAMES:,} frames that a take "
                      "may have. Lower the scene's frame rate, or capture it in pieces")
    return np.arange(int(seconds * rate + 0.01) + 1) / rate


def _part_of(joint: str) -> str:
    name, _, side = joint.partition(".")
    if name in ("hips", "thigh", "shin", "foot", "toe"):
        return "legs"
    if not side:
        return "head" if name in ("neck", "head") else "trunk"
    return f"{'left' if side == 'L' else 'right'}_{'fingers' if name.startswith(FINGERS) else 'arm'}"


PART_OF = {joint: _part_of(joint) for joint in INDEX}
