"""Acts the shot without writing keys, for what only shows on the way."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

import numpy as np
from bpy.types import Object, Scene

from ...body.keys.channel import Channel
from ...errors import Refusal
from ...motion.pose import pose
from ...progress import Work, portion
from ...stage.director import Director
from .. import compat
from ..bake import CHECKED_AT, has_other_movers
from ..cast import cast
from ..frames import frame_count, frame_kept, frame_rate, go_to, stretch_notes
from ..objects import view_layer
from ..output import pose_values, stack
from ..output.muting import muted
from ..props.bake import foresee_props
from ..read.stage import Reading, read_stage
from ..rigs.check import check_bake
from .problem import Problem, from_message


def rehearse(scene: Scene) -> Work[list[Problem]]:
    try:
        reading = yield from portion(read_stage(scene, needs_cast=False), 0, 0.4)
        director = Director(reading.stage)
        yield from portion(director.run(), 0.4, 0.95)
    except Refusal as refusal:
        return [from_message(str(refusal), True, scene)]
    problems = [from_message(warning, False, scene, actor.role.name) for actor in director.performers
                for warning in director.warnings[actor.row]]
    warnings = [*foresee_props(scene, reading.rigs, reading.props, director), *_overridden(scene, reading, director),
                *stretch_notes(scene)]
    for addition in reading.additions:
        try:
            warnings += addition.foresee(director)
        except Refusal as refusal:
            problems.append(from_message(str(refusal), True, scene))
    idle = [rig for rig in cast(scene) if not (rig in reading.rigs or rig.personae.locked or rig.animation_data)]
    warnings += [f'"{rig.name}" has no steps, and will not move. Press Add Step' for rig in idle]
    return problems + [from_message(warning, False, scene) for warning in warnings]


def _overridden(scene: Scene, reading: Reading, director: Director) -> Iterator[str]:
    """Each rig that more than keys can move is posed on a frame, as it would be keyed, and compared."""
    suspects = [each for each in zip(reading.rigs, reading.fits, director.performers, strict=True)
                if has_other_movers(each[0])]
    if not suspects:
        return
    frames = int(CHECKED_AT[0] * frame_count(scene))
    with frame_kept(scene), muted(reading.rigs), ExitStack() as undo:
        go_to(scene, scene.frame_start + frames)
        for rig, fit, actor in suspects:
            poses = pose(director.part(actor).locomotion, np.array([frames / frame_rate(scene)]))
            _hold(rig, fit.channels(poses), undo)
            view_layer(scene).update()
            yield from check_bake(rig, fit, poses, 0)


def _hold(rig: Object, channels: Sequence[Channel], undo: ExitStack) -> None:
    """In the channels' first pose, with its own animation off."""
    posed = {(each.bone, each.path, each.custom): each.values[0].tolist() for each in channels}
    before = pose_values.read(rig, posed)
    undo.callback(pose_values.write, rig, before)
    if animation := rig.animation_data:
        undo.enter_context(stack.untweaked(animation))
        undo.callback(compat.assign, animation, animation.action, compat.slot_of(animation))
        undo.callback(setattr, animation, "use_nla", animation.use_nla)
        animation.action, animation.use_nla = None, False
    pose_values.write(rig, {key: type(before[key])(value[0]) if key[2] else value for key, value in posed.items()
                            if before[key] is not None})
