"""The emotions that the animator has keyed."""

import numpy as np
from bpy.types import FCurve, Object

from ...mind.feelings import EMOTIONS
from .. import compat
from ..output import stack

PATHS = [f"personae.personality.override.{name}" for name in EMOTIONS]


def keyed_emotions(rig: Object, frames: np.ndarray) -> np.ndarray | None:
    """(frames, EMOTIONS), with NaN where no key applies. Of several actions, the uppermost wins."""
    animation = rig.animation_data
    if animation is None:
        return None
    keyed = np.full((len(frames), len(EMOTIONS)), np.nan)
    with stack.untweaked(animation):
        for strip in stack.heard_strips(animation):
            # Repeats are not followed: keys apply where the strip first plays them.
            played = strip.action_frame_start + (frames - strip.frame_start) / strip.scale
            _sample(strip, played, keyed)
        _sample(animation, frames, keyed)
    return None if np.isnan(keyed).all() else keyed


def _sample(player: compat.Player, frames: np.ndarray, keyed: np.ndarray) -> None:
    for curve in compat.curves(player.action, compat.slot_of(player)) if player.action else ():
        if curve.data_path in PATHS and curve.keyframe_points and not curve.mute:
            held = _held(curve, frames)
            first, last = curve.range()
            at = frames[held] if curve.modifiers else np.clip(frames[held], first, last)
            keyed[held, PATHS.index(curve.data_path)] = np.clip([curve.evaluate(frame) for frame in at.tolist()], 0, 1)


def _held(curve: FCurve, frames: np.ndarray) -> np.ndarray:
    """Half a step wider than the keys, so that none falls between two ticks."""
    (first, last), slack = curve.range(), (frames[1] - frames[0]) / 2
    goes_on = len(curve.keyframe_points) == 1 or any(modifier.type == "CYCLES" for modifier in curve.modifiers)
    first = curve.keyframe_points[0].co.x if len(curve.keyframe_points) == 1 else first
    return (frames >= first - slack) & (goes_on | (frames <= last + slack))
