"""What a fit gives, and what is thinned into keys."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Channel:
    """One property of one bone or object, sampled at every frame."""

    bone: str  # empty for the object itself
    path: str  # "location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", or a custom property's name
    values: np.ndarray  # (frames, components), free of jumps in sign or by 360 degrees; one row where it never changes
    tolerance: float  # how far, in the property's own units, thinned keys may stray from `values`
    custom: bool = False  # `path` names a custom property of the pose bone
