"""Emotion and mood as F-curves of a bake. They key custom properties, which play with the add-on absent."""

from collections.abc import Sequence

import numpy as np
from bpy.types import FCurve, Object

from ...body.keys.channel import Channel
from ...mind.feelings import EMOTIONS, MOODS, mood
from .. import compat
from ..data_paths import data_path
from ..output import bakes

GROUP = "Feelings"
NAMES = (*EMOTIONS, *(f"{name} mood" for name in MOODS))
PROPERTIES = [f"Felt {name}" for name in NAMES]
PATHS = [data_path("", name, True) for name in PROPERTIES]
TOLERANCE = 0.002


def channels(levels: np.ndarray) -> list[Channel]:
    """From (frames, EMOTIONS)."""
    columns = np.column_stack([levels, mood(levels)]).T
    return [Channel("", name, column[:, None], TOLERANCE, custom=True)
            for name, column in zip(PROPERTIES, columns, strict=True)]


def add_properties(rig: Object) -> None:
    for name, shown in zip(PROPERTIES, NAMES, strict=True):
        if not isinstance(rig.get(name), float):
            rig[name] = 0.0
            rig.id_properties_ui(name).update(min=0.0, max=1.0, description=f"The {shown} that the bake worked out")


def remove_properties(rig: Object) -> None:
    for name in PROPERTIES:
        rig.pop(name, None)


def curves_of(rig: Object) -> list[FCurve]:
    """One for each of NAMES, or none if its bake lacks any."""
    if not bakes.has_bake(rig):
        return []
    holder = compat.curve_holder(rig.personae.bake.action)
    found = [holder.fcurves.find(path) for path in PATHS]
    return found if all(found) else []


def sample(rig: Object, frames: Sequence[float], first: int = 0) -> np.ndarray:
    """(frames, NAMES from the `first` on), as the curves are now."""
    return np.clip([[curve.evaluate(frame) for frame in frames] for curve in curves_of(rig)[first:]], 0, 1).T
