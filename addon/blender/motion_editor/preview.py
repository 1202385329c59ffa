"""Shows a motion on a character by posing its bones, as an animator would. No key or action is touched."""

import json
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from ...body.body import Poses
from ...body.keys.channel import Channel
from ...body.rig.fit import Fit
from ...body.rig.turns import from_matrix
from ...errors import Refusal
from ...mind.tree import Step
from ...motion.assemblies import from_pose
from ...motion.assemblies.assembly import Assembly, Phase, Primitive, of_kind, unfold
from ...motion.catalog import entry_of
from ...motion.gait import Scale
from ...motion.pose import pose
from ...progress import finish
from ...stage.director import direct
from ...stage.stage import Role, Stage
from .. import motions
from ..guards import check_unlinked
from ..output import pose_values
from ..rigs.fitting import read_fit
from ..rigs.pose import read_poses
from ..units import metres_per_unit

FPS = 30
MOST_SECONDS = 30.0  # that are played
POSED, SETTLED = 0.5, 1.4  # reference seconds in which a shown phase is reached, and has come to rest


def step_of(assembly: Assembly) -> Step:
    return Step(tree="Motions", name=assembly.label, motion=assembly.name, own=entry_of(assembly))


def show_phase(scene: Scene, rig: Object, assembly: Assembly, index: int) -> None:
    fit = _fit(rig, assembly)
    show(scene, rig, fit.channels(_settled(scene, fit, assembly, assembly.phases[:index + 1])), 0)
    if assembly.kind == "human":
        shown = read_poses(rig, fit)  # read back, since a rig with constraints only comes near to what it is given
        scene.personae_motions.pose_shown = json.dumps([shown.hips.tolist(), shown.rotations.tolist()])


def playback(scene: Scene, rig: Object, assembly: Assembly) -> tuple[list[Channel], int]:
    """Channels at FPS, and the number of frames. A motion about a prop or a partner is mimed."""
    fit, (first, last) = _fit(rig, assembly), assembly.loop
    lengths = [sum(each.seconds for each in unfold((phase,), _library(assembly))) for phase in assembly.phases]
    loop = sum(lengths[first:last + 1])
    more = {"once": 0, "iterated": loop * (assembly.times - 1), "held": max(assembly.seconds + loop - sum(lengths), 0)}
    seconds = min(1.1 * (sum(lengths) + more[assembly.mode]) + assembly.recovery, MOST_SECONDS)
    times = np.arange(0, seconds * _scale(scene, fit).tempo, 1 / FPS)
    return fit.channels(_mimed(scene, fit, assembly, times)), len(times)


def show(scene: Scene, rig: Object, channels: list[Channel], frame: int) -> None:
    editor = scene.personae_motions
    posed = [(each.bone, each.path, each.custom) for each in channels]
    if editor.shown_on != rig or set(posed) != {tuple(row[:3]) for row in json.loads(editor.pose_before)}:
        end(scene)
        before, baked = pose_values.read(rig, posed), pose_values.recall(rig)
        editor.shown_on = rig
        editor.pose_before = json.dumps([[*each, value, each in baked] for each, value in before.items()])
    values = {}
    for channel in channels:
        row = channel.values[min(frame, len(channel.values) - 1)].tolist()
        present = pose_values.value_of(rig, channel.bone, channel.path, channel.custom)
        values[channel.bone, channel.path, channel.custom] = row if isinstance(present, list) else type(present)(*row)
    _write(rig, values)


def end(scene: Scene) -> None:
    """Give the character back the pose that it had."""
    editor = scene.personae_motions
    if rig := editor.shown_on:
        rows = json.loads(editor.pose_before)
        pose_values.write(rig, {(bone, path, custom): value for bone, path, custom, value, _ in rows})
        # A bake made meanwhile took the shown pose for the one that Clear Bake is to give back.
        own = {(bone, path, custom): value for bone, path, custom, value, was_baked in rows if not was_baked}
        if remembered := pose_values.recall(rig):
            pose_values.remember(rig, {each: own.get(each, value) for each, value in remembered.items()})
    editor.shown_on, editor.pose_before, editor.pose_shown = None, "", ""


def take_pose(scene: Scene, rig: Object, assembly: Assembly, index: int) -> tuple[Assembly, list[str]]:
    """With what has been posed, from rest or from the shown phase, in that phase. Also says what that is."""
    fit = _fit(rig, assembly)
    if assembly.kind != "human":
        raise Refusal(f'The pose of "{rig.name}", a {assembly.kind}, can\'t be taken. Set its joints with the sliders')
    mapped, now = fit.figure.mapping, read_poses(rig, fit)
    if scene.personae_motions.shown_on == rig and scene.personae_motions.pose_shown:
        before = Poses(*map(np.array, json.loads(scene.personae_motions.pose_shown)))
    else:
        turn = fit.matrix[:3, :3] / fit.scale
        hips = fit.matrix[:3, 3] + turn @ fit.figure.points[0] * abs(fit.scale)
        before = from_pose.as_rigged(hips, from_matrix(turn @ fit.figure.frames), mapped)
    groups = from_pose.posed_groups(fit.body, now, before)
    if not groups:
        raise Refusal(f'"{rig.name}" has not been posed. Turn some of its bones in Pose Mode first')
    joints = [joint for joint in mapped if from_pose.group_of(joint) in groups]
    # A part stands differently once a motion has it, even one that adds nothing.
    nothing = Phase("", 1, tuple(Primitive(joint, {"flex": 0}) for joint in joints if "." not in joint))
    standing = _settled(scene, fit, assembly, (nothing,))
    taken = from_pose.primitives(fit.body, _scale(scene, fit).size, now, standing, joints)
    return from_pose.taking(assembly, index, taken, _library(assembly)), groups


def _write(rig: Object, values: pose_values.Values) -> None:
    """Unlike `pose_values.write`, without having the rig's action evaluated, which would undo it."""
    for (bone, path, custom), value in values.items():
        if custom:
            rig.pose.bones[bone][path] = value
        else:
            setattr(rig.pose.bones[bone], path, value)
    rig.update_tag(refresh={"DATA"})


def _fit(rig: Object, assembly: Assembly) -> Fit:
    check_unlinked(rig)
    fit = read_fit(rig)
    if fit.body.kind != assembly.kind:
        raise Refusal(f'"{assembly.label}" is for a {assembly.kind}, and "{rig.name}" is not one. Select another')
    return fit


def _library(assembly: Assembly) -> dict[str, Assembly]:
    return of_kind(motions.library(), assembly.kind)


def _scale(scene: Scene, fit: Fit) -> Scale:
    return Scale.of(fit.body, metres_per_unit(scene))


def _settled(scene: Scene, fit: Fit, assembly: Assembly, phases: tuple[Phase, ...]) -> Poses:
    """Always at the same moment of the stand, so that two such poses differ by their phases alone."""
    flat = unfold(phases, _library(assembly))
    quick = (*(replace(phase, seconds=POSED / len(flat)) for phase in flat), Phase("rest", 2 * SETTLED))
    return _mimed(
        scene, fit, replace(assembly, phases=quick, mode="once"), np.array([SETTLED * _scale(scene, fit).tempo])
    )


def _mimed(scene: Scene, fit: Fit, assembly: Assembly, times: np.ndarray) -> Poses:
    assembly = replace(assembly, script="gesture")
    role = Role("Preview", fit.body, _scale(scene, fit), fit.mark, replace(step_of(assembly), varies=False))
    stage = Stage([role], float(times[-1]), library={**motions.library(), assembly.key: assembly})
    return pose(next(finish(direct(stage))).locomotion, times)
