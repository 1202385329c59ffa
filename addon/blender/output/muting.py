"""Reading the scene as it is without its bakes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Object

from .. import compat
from . import pose_values, stack


@contextmanager
def muted(rigs: Sequence[Object]) -> Iterator[None]:
    """They evaluate as if never baked, except that the animation a bake covers leaves a rig on its mark."""
    with ExitStack() as undo:
        # The update shows the bake again. Keys on a rig's object must not take it off its mark before that is drafted.
        for rig in filter(stack.is_rig, rigs):
            transforms = pose_values.read(rig, (("", path, False) for path in stack.TRANSFORMS))
            undo.callback(pose_values.write, rig, transforms)
        undo.callback(bpy.context.view_layer.update)
        for rig in rigs:
            if rig.animation_data is not None:
                _mute(rig, undo)
        yield


def _mute(rig: Object, undo: ExitStack) -> None:
    animation, action = rig.animation_data, rig.personae.bake.action
    undo.enter_context(stack.untweaked(animation))
    before = pose_values.recall(rig)
    undo.callback(pose_values.write, rig, pose_values.read(rig, before))
    strips = [strip for _, strip in stack.strips_playing(rig, action)]
    if action is not None and animation.action == action:
        undo.callback(compat.assign, animation, action, compat.slot_of(animation))
        for setting in ("action_blend_type", "action_extrapolation", "action_influence"):
            undo.callback(setattr, animation, setting, getattr(animation, setting))
        if rig.personae.bake.solo_track >= 0:
            undo.callback(stack.play_plainly, rig)
        undo.enter_context(pose_values.kept(rig))  # the displaced action may move bones that the bake does not key
        stack.give_back(rig)
    silenced: list[Any] = list(strips)
    if stack.is_rig(rig):
        silenced += [*stack.transform_curves_below(rig), *([] if strips else stack.transform_curves(animation))]
    elif rig.personae.bake.displaced is not None:
        silenced = []
        for strip in strips:
            undo.callback(compat.assign, strip, action, compat.slot_of(strip))
            compat.assign(strip, rig.personae.bake.displaced, rig.personae.bake.displaced_slot)
    for each in silenced:
        undo.callback(setattr, each, "mute", each.mute)
        each.mute = True
    pose_values.write(rig, before)
