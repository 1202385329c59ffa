"""A take's keys, and its place on the rig."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from bpy.types import Action, Object

from ...body.keys.channel import Channel
from ...errors import Refusal
from ...progress import Work
from .. import compat
from ..data_paths import data_path
from ..output import keys, stack
from ..output.label import LABEL as BAKE_LABEL
from ..rigs import renames
from ..shapes.faces import face_curves, face_of
from ..shapes.output import ShapeDraft, draft_shapes
from .label import LABEL, is_take

FINEST = 1e-6  # times a bake's error: so little that every frame of what moves is keyed
SLICE = 250_000  # values that are keyed between two looks at the keyboard


def start_action(rig: Object, base: tuple[Action, int] | None, channels: Sequence[Channel]) -> Action:
    """Empty, or a copy of `base` without the curves of these channels."""
    if base is None:
        return compat.new_action("Take Draft", rig.name)
    action = compat.copy_slot(*base)
    action.use_frame_range = False
    for label in (LABEL, BAKE_LABEL):
        action.pop(label, None)
    holder = compat.curve_holder(action)
    paths = {data_path(each.bone, each.path, each.custom) for each in channels}
    for curve in [curve for curve in holder.fcurves if curve.data_path in paths]:
        holder.fcurves.remove(curve)
    return action


def write_keys(rig: Object, action: Action, channels: Sequence[Channel], first_frame: int, thinning: float
               ) -> Work[str]:
    """Returns the action's fingerprint."""
    if not all(np.isfinite(channel.values).all() for channel in channels):
        raise Refusal(f'The motion can\'t be worked out for "{rig.name}". Check that no bone has a scale of zero')
    was_empty, total = not compat.curves(action), 0
    by_bone: dict[str, list[Channel]] = {}
    for channel in channels:
        loosened = replace(channel, tolerance=channel.tolerance * max(thinning, FINEST))
        by_bone.setdefault(channel.bone, []).append(loosened)
    waiting: list[Channel] = []
    for number, some in enumerate(by_bone.values(), start=1):
        waiting += some
        if number == len(by_bone) or sum(channel.values.size for channel in waiting) > SLICE:
            total += int(keys.write_channels(action, waiting, first_frame), 16)
            waiting = []
            yield number / len(by_bone)
    is_held = stack.hold_place(rig, action, first_frame)
    return f"{total:x}" if was_empty and not is_held else keys.fingerprint(action)


def draft_face(rig: Object, shapes: Mapping[str, np.ndarray], first_frame: int) -> list[ShapeDraft]:
    drafts = []
    with ExitStack() as on_failure:
        for mesh, curves in face_curves(face_of(rig), shapes).items() if shapes else ():
            if curves:
                drafts.append(draft_shapes(mesh, "capture", curves, first_frame))
                on_failure.callback(drafts[-1].discard)
        on_failure.pop_all()
    return drafts


def play(rig: Object, take: Action) -> list[str]:
    """Make it the active action. Returns notes for the animator."""
    animation = rig.animation_data or rig.animation_data_create()
    stack.leave_tweak_mode(rig)
    renames.catch_up(rig)
    displaced = animation.action
    stack.play_plainly(rig)
    compat.assign(animation, take)
    if displaced in (None, take) or is_take(displaced):
        return []
    if displaced != rig.personae.bake.action:  # a bake is kept by its record
        stack.keep(displaced)
    return [f'{rig.name}: "{take.name}" took the place of "{displaced.name}", which is kept. '
            "Choose that in the Action Editor to play it again"]
