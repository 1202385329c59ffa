"""Keys on Personae's own settings, such as an overridden emotion.

The animator sets them in whichever action is active, and that is the bake once there is one. So they are handed on from
bake to bake, and back when it is cleared.
"""

import numpy as np
from bpy.types import Action, FCurve, Object

from .. import compat
from . import keys, stack
from .splice import EVERY_COLUMN

GROUP = "Personae"


def keyed(action: Action | None, slot: int | None = None) -> list[FCurve]:
    return list(filter(keys.is_setting, compat.curves(action, slot))) if action else []


def hand_on(rig: Object, draft: Action, is_baked: bool) -> None:
    """From the action whose place the draft will take."""
    animation = rig.animation_data
    if is_baked:
        curves = keyed(rig.personae.bake.action)
    elif animation is None:
        return
    else:
        with stack.untweaked(animation):
            curves = keyed(animation.action, compat.slot_of(animation))
    _copy(curves, draft, None)


def hand_back(rig: Object, bake: Action) -> None:
    """To the action that plays now that the bake is off the rig."""
    animation, curves = rig.animation_data, keyed(bake)
    action, slot = animation.action, compat.slot_of(animation)
    own = keyed(action, slot)
    if action is not None and action != rig.personae.bake.displaced:  # keyed above the bake, and so the later word
        curves = [curve for curve in curves if curve.data_path not in {each.data_path for each in own}] + own
    if _shapes(curves) == _shapes(own) or (action is not None and action.library is not None):
        return
    if action is None:
        action = compat.new_action(f"{rig.name}Action", rig.name)
        compat.assign(animation, action)
    for curve in own:
        if curve not in curves:
            compat.curve_holder(action, slot).fcurves.remove(curve)
    _copy([curve for curve in curves if curve.id_data != action], action, compat.slot_of(animation))


def _shapes(curves: list[FCurve]) -> dict[str, int]:
    return {curve.data_path: keys.digest(curve) for curve in curves}


def _copy(curves: list[FCurve], action: Action, slot: int | None) -> None:
    for curve in curves:
        holder = compat.curve_holder(action, slot)
        if earlier := holder.fcurves.find(curve.data_path, index=curve.array_index):
            holder.fcurves.remove(earlier)
        copy = holder.fcurves.new(curve.data_path, index=curve.array_index)
        copy.group = holder.groups.get(GROUP) or holder.groups.new(GROUP)
        copy.mute, copy.extrapolation = curve.mute, curve.extrapolation
        if curve.keyframe_points:
            keys.write_columns(copy, keys.read_columns(curve, EVERY_COLUMN))
        for modifier in curve.modifiers:
            twin = copy.modifiers.new(modifier.type)
            for field in modifier.bl_rna.properties:
                if not field.is_readonly and not np.ndim(value := getattr(modifier, field.identifier)):
                    setattr(twin, field.identifier, value)
