"""Read, direct, pose, fit and write."""

from contextlib import ExitStack

import numpy as np
from bpy.types import Object, Scene

from ..body.body import Poses
from ..mind.tree import Node
from ..motion.pose import pose
from ..progress import Work, portion
from ..stage.director import Director
from .awake import awake
from .frames import frame_count, frame_kept, frame_rate, go_to, stretch_notes
from .objects import may_move
from .output import bakes, stack
from .props.bake import PropBake
from .read import history
from .read.stage import Reading, has_extras, read_stage
from .rigs.check import check_bake

CHECKED_AT = (0.3, 0.7)  # shares of the frames baked anew


def bake(scene: Scene, from_frame: int | None = None, trees: dict[Object, Node] | None = None) -> Work[list[str]]:
    """Bakes every unlocked character that has a tree, and returns warnings. Closed early, it changes nothing."""
    reading = yield from portion(read_stage(scene, from_frame, trees, needs_cast=False), 0, 0.1)
    director = Director(reading.stage)
    warnings = yield from portion(finish_take(scene, reading, director), 0.1, 1)
    del director.states  # it waits for the garbage collector, and memory peaks now, as Blender copies the new keys
    return warnings


def finish_take(scene: Scene, reading: Reading, director: Director) -> Work[list[str]]:
    """Directs what is left of the shot, and writes all of it."""
    from_frame = reading.from_frame
    followers = [addition for addition in reading.additions if addition.follows]
    drafted = 0.5 if followers else 1
    directed = drafted * (0.9 if has_extras(scene) else 0.1)
    yield from portion(director.run(), 0, directed)
    seconds = np.arange(frame_count(scene)) / frame_rate(scene)
    first_new = 0 if from_frame is None else from_frame - scene.frame_start
    checked = np.array([first_new + int(share * (len(seconds) - first_new)) for share in CHECKED_AT])

    drafts, intended, warnings = [], [], []
    props = PropBake(scene, reading.rigs, reading.props, seconds, from_frame)
    with ExitStack() as unless_finished:
        for addition in reading.additions:
            unless_finished.callback(addition.discard)
        for rig, fit, actor in zip(reading.rigs, reading.fits, director.performers, strict=True):
            part = director.part(actor)
            poses = pose(part.locomotion, seconds)
            drafts.append(bakes.draft_bake(
                rig, fit.channels(poses), scene.frame_start, keep_before=from_frame if part.role.history else None,
                memo=history.to_memo(part.history, fit.mark, scene)))
            unless_finished.callback(drafts[-1].discard)
            for addition in reading.additions:
                addition.note(rig, part, poses, drafts[-1])
            props.note(part, drafts[-1])  # last: an addition's keys change the draft's stamp
            intended.append(poses[checked])
            warnings += part.warnings
            yield directed + (drafted - directed) * len(drafts) / len(reading.rigs)
        unless_finished.callback(props.discard)
        props.draft()
        for addition in reading.additions:
            addition.draft(director, seconds)
        for addition in followers:
            yield from portion(addition.follow(), drafted, 1)
        unless_finished.pop_all()
    for draft in drafts:
        warnings += draft.commit()
    warnings += props.commit()
    for addition in reading.additions:
        warnings += addition.commit()
    return warnings + stretch_notes(scene) + _check(scene, reading, intended, checked + scene.frame_start)


def _check(scene: Scene, reading: Reading, intended: list[Poses], frames: np.ndarray) -> list[str]:
    """What keeps each rig from moving as intended, on the first of `frames` where anything does."""
    found: dict[str, list[str]] = {}
    # Evaluating a cast's skins is slow, so it is spared where only our keys can move the bones.
    suspects = [each for each in zip(reading.rigs, reading.fits, intended, strict=True) if has_other_movers(each[0])]
    if not suspects:
        return []
    with awake(scene, [rig for rig, _, _ in suspects]), frame_kept(scene):
        for sample, frame in enumerate(frames.tolist()):
            go_to(scene, frame)
            for rig, fit, poses in suspects:
                found[rig.name_full] = found.get(rig.name_full) or check_bake(rig, fit, poses, sample)
    return [warning for warnings in found.values() for warning in warnings]


def has_other_movers(rig: Object) -> bool:
    """Whether its bones may stray from the bake unasked. Under a layer of fixes they are meant to."""
    animation = rig.animation_data
    return not stack.has_fixes(rig) and bool(
        rig.constraints or rig.rigid_body or may_move(rig.parent) or rig.data.pose_position == "REST"
        or (animation and (animation.drivers or animation.nla_tracks))
        or any(bone.constraints for bone in rig.pose.bones))
