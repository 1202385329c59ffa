"""Cycles as actions."""

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from ...body.body import Poses
from ...body.rig.fit import Fit
from ...errors import Refusal
from ...mind.tree import Step
from ...motion.catalog import Motion
from ...motion.clips.cycle import Cycle
from ...motion.gait import Scale, reference_body
from ...motion.round_angle.clip import as_clip
from ...motion.round_angle.design import Design
from ...progress import Work
from ...stage.cycles import GAITS, clip_cycle, motion_cycle
from ...stage.stage import Role
from .. import compat, motions
from ..frames import frame_count, frame_rate
from ..limits import check_cast
from ..output import bakes, keys
from ..rigs.fitting import read_fit
from ..units import metres_per_unit
from .read import read_clip, with_clips
from .sources import source_fault

CYCLE = "Cycle"  # stands for the tree in messages
MADE = "personae_cycle"  # the action's custom property


def cyclable(kind: str) -> list[Motion]:
    """The motions that need nothing but the character."""
    return [motion for motion in motions.entries().values()
            if kind in motion.kinds and motion.target in ("none", "optional")
            and (motion.name in (*GAITS, "idle") or "pace" in motion.settings)]


def export_motion(rig: Object, scene: Scene, name: str, speed: float, in_place: bool) -> Work[Action]:
    fit = read_fit(rig)
    offered = {motion.name: motion for motion in cyclable(fit.body.kind)}
    if name not in offered:
        raise Refusal(f'"{rig.name}" has no motion "{name}" that it can do by itself. Bake it and export the baked '
                      f'frames, or choose one of: {", ".join(offered)}')
    step = Step(tree=CYCLE, name=offered[name].label, motion=name, speed=speed, own=offered[name])
    (role,) = with_clips([_role(rig, fit, scene)], [rig], scene)
    poses = yield from motion_cycle(role, step, motions.library(), frame_rate(scene), in_place)
    return _write(rig, fit, poses, step.name, scene)


def export_clip(
    rig: Object, scene: Scene, action: Action, source: Object | None, in_place: bool,
    frames: tuple[int, int] | None = None,
) -> Action:
    if fault := source_fault(action, source):
        raise Refusal(f'"{action.name}" is no clip. {fault}')
    fit, clip = _human_fit(rig), read_clip(action, source, scene, frames)
    return _write(rig, fit, clip_cycle(_role(rig, fit, scene), clip, frame_rate(scene), in_place), clip.name, scene)


def export_bake(rig: Object, scene: Scene, frames: tuple[int, int], in_place: bool) -> Action:
    if not bakes.has_bake(rig):
        raise Refusal(f'"{rig.name}" has no bake. Press Bake first')
    first, last = rig.personae.bake.action.frame_range
    if not first <= frames[0] < frames[1] <= last:
        raise Refusal(f'"{rig.name}" is baked from frame {first:.0f} to {last:.0f}. '
                      "Choose a first frame and a later last frame among those")
    return export_clip(rig, scene, rig.personae.bake.action, rig, in_place, frames)


def bake_design(rig: Object, scene: Scene, design: Design, in_place: bool) -> Work[Action]:
    """Bakes it round and round over the scene's frames, and returns one stride of it."""
    fit, frames = _human_fit(rig), frame_count(scene)
    bakes.check_writable(rig)
    check_cast(scene, 1)
    poses = yield from _designed(rig, fit, scene, design, in_place)
    rounds, rows = np.divmod(np.arange(frames), len(poses.hips) - 1)
    hips = poses.hips[rows] + rounds[:, None] * (poses.hips[-1] - poses.hips[0])
    bakes.draft_bake(rig, fit.channels(Poses(hips, poses.rotations[rows])), scene.frame_start).commit()
    return _supersede(_write(rig, fit, poses, "Designed Run", scene))


def run_as_designed(rig: Object, scene: Scene, design: Design) -> Work[Action]:
    fit, run = _human_fit(rig), rig.personae.gaits.run
    poses = yield from _designed(rig, fit, scene, design, in_place=False)
    run.action = _write(rig, fit, poses, "Run Style", scene)
    run.source = rig
    return _supersede(run.action)


def _designed(rig: Object, fit: Fit, scene: Scene, design: Design, in_place: bool) -> Work[Poses]:
    body = reference_body(fit.body)
    clip = as_clip(design, body)
    try:
        role = _role(rig, fit, scene, run=Cycle.of(clip, body))
    except Refusal:
        raise Refusal("In this design the feet don't take turns to step forward. Let both thighs swing, from about the "
                      "same start angle to about the same end angle, or press Reset to Jog") from None
    return motion_cycle(role, Step(tree=CYCLE, name="Run", motion="run"), {}, frame_rate(scene), in_place)


def _supersede(action: Action) -> Action:
    """Takes the place of the last try, unless something uses that or the animator has changed it."""
    name = action[MADE]["name"]
    earlier = bpy.data.actions.get((name, None))
    if earlier not in (None, action) and earlier.users <= earlier.use_fake_user and (
            earlier.get(MADE, {}).get("fingerprint") == keys.fingerprint(earlier)):
        bpy.data.actions.remove(earlier)
        action.name = name
    return action


def _human_fit(rig: Object) -> Fit:
    fit = read_fit(rig)
    if fit.body.kind != "human":
        raise Refusal(f'"{rig.name}" is a {fit.body.kind}, and this is for people. Select another character')
    return fit


def _role(rig: Object, fit: Fit, scene: Scene, **cycles: Cycle) -> Role:
    return Role(rig.name_full, fit.body, Scale.of(fit.body, metres_per_unit(scene)), fit.mark,
                Step(tree=CYCLE, name="Idle", motion="idle"), cycles=cycles)


def _write(rig: Object, fit: Fit, poses: Poses, label: str, scene: Scene) -> Action:
    """A new action that repeats for ever, and is kept though nothing plays it."""
    channels, name = fit.channels(poses), f"{rig.name} {label} Cycle"
    action = compat.new_action(name, rig.name)
    keys.write_channels(action, channels, scene.frame_start)
    for curve in compat.curves(action):
        cycles = curve.modifiers.new("CYCLES")
        if curve.data_path.endswith("location"):
            cycles.mode_before = cycles.mode_after = "REPEAT_OFFSET"
    action.use_fake_user = action.use_frame_range = action.use_cyclic = True
    action.frame_range = scene.frame_start, scene.frame_start + len(poses.hips) - 1
    action[MADE] = {"version": 1, "name": name, "fingerprint": keys.fingerprint(action)}
    return action
