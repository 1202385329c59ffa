"""A rig whose own action keys the object's place, as most FBX files do. Moved, it goes back when the frame changes."""

from bpy.types import Action, Object

from ...errors import Refusal
from .. import compat
from ..guards import check_unlinked
from ..output import stack


def why_tied(rig: Object) -> str:
    """Empty if it stays where it is put. Once there is a bake, that takes the action's place or lies under it."""
    animation = rig.animation_data
    if animation is None or animation.use_tweak_mode or rig.personae.bake.action:
        return ""
    if not stack.transform_curves(animation):
        return ""
    return (f'The action of "{rig.name}" keys its place. Moved, it will jump back when the frame changes. '
            "Press Set Action Aside first")


def set_aside(rig: Object) -> Action:
    check_unlinked(rig)
    if not why_tied(rig):
        raise Refusal(f'No action of its own keys the place of "{rig.name}". Move it as it is')
    action = rig.animation_data.action
    stack.keep(action)
    compat.assign(rig.animation_data, None)
    return action
