"""Reads actions as clips. Each is played on a copy of its rig in a scene of its own, so the source is untouched."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from ...errors import Refusal
from ...mind.clip_step import ClipKey, ClipStep
from ...mind.tree import Node, nodes_of
from ...motion.clips.clip import Clip
from ...motion.clips.cycle import Cycle
from ...motion.clips.feet import RATE
from ...motion.gait import reference_body
from ...stage.stage import Role
from .. import compat
from ..frames import frame_rate
from ..objects import by_full_name
from ..rigs.fitting import source_fit
from ..rigs.pose import read_poses
from ..rigs.read import AT_REST
from .sources import keyed_bones, source_fault

MOST_SECONDS = 600
GAITS = ("walk", "run")


def with_clips(
    roles: Sequence[Role], rigs: Sequence[Object], scene: Scene, trees: dict[Object, Node] | None = None
) -> list[Role]:
    """The roles, with the clips that their trees play and the cycles that they walk and run by."""
    read: dict[ClipKey, Clip] = {}

    def clip(key: ClipKey) -> Clip:
        if key not in read:
            read[key] = read_named_clip(key, scene)
        return read[key]

    cast = []
    for role, rig in zip(roles, rigs, strict=True):
        keys, gaits = _clip_keys((trees or {}).get(rig, role.tree)), _gait_keys(rig)
        check_may_play(rig, (trees or {}).get(rig, role.tree))
        cycles = {gait: Cycle.of(clip(key), reference_body(role.body)) for gait, key in gaits.items()}
        cast.append(replace(role, clips={**role.clips, **{key: clip(key) for key in keys}}, cycles=cycles))
    return cast


def check_may_play(rig: Object, tree: Node) -> None:
    kind = rig.personae.rig.kind
    if kind != "human" and (_clip_keys(tree) or any(getattr(rig.personae.gaits, gait).action for gait in GAITS)):
        raise Refusal(f'"{rig.name}" is a {kind}, and clips are for people. Remove its clips')


def read_named_clip(key: ClipKey, scene: Scene) -> Clip:
    return read_clip(by_full_name(bpy.data.actions, key[0]), by_full_name(bpy.data.objects, key[1]), scene)


def read_clip(action: Action, source: Object, scene: Scene, frames: tuple[float, float] | None = None) -> Clip:
    """Over `frames`, or else the action's own range, at the frame rate of `scene`."""
    first, last = frames or action.frame_range
    seconds = max(last - first, 1) / frame_rate(scene)
    if seconds > MOST_SECONDS:
        raise Refusal(f'"{action.name}" lasts {seconds:,.0f} s, and a clip can last {MOST_SECONDS}. '
                      "Give the action a Manual Frame Range")
    fit = source_fit(source)
    if fit.body.kind != "human":
        raise Refusal(f'"{source.name}" is a {fit.body.kind}, and clips are for people. Pick another source')
    with _stand_in(source, action) as (copy, studio):
        studio.frame_set(int(first))
        fit = replace(fit, matrix=np.array(copy.evaluated_get(studio.view_layers[0].depsgraph).matrix_world))
        count = max(round(min(last - first, seconds * RATE)), 1) + 1
        try:
            with np.errstate(all="ignore"):
                poses = read_poses(copy, fit, np.linspace(first, last, count).tolist(), studio)
        except np.linalg.LinAlgError:
            poses = None
    if poses is None or not (np.isfinite(poses.hips).all() and np.isfinite(poses.rotations).all()):
        raise Refusal(f'"{action.name}" scales "{source.name}" to nothing, or has keys that are no numbers. Mend them')
    return Clip.of(action.name, fit.body, poses, seconds, fit.mark, fit.figure.mapping, float(fit.matrix[2, 3]))


@contextmanager
def _stand_in(source: Object, action: Action) -> Iterator[tuple[Object, Scene]]:
    with ExitStack() as stack:
        studio = bpy.data.scenes.new("Clip")
        stack.callback(bpy.data.scenes.remove, studio)
        copy = source.copy()
        copy.data = source.data.copy()
        stack.callback(bpy.data.armatures.remove, copy.data)
        stack.callback(bpy.data.objects.remove, copy)
        studio.collection.objects.link(copy)
        copy.hide_viewport, copy.data.pose_position = False, "POSE"
        for path, rest in AT_REST.items():
            copy.pose.bones.foreach_set(path, rest * len(copy.pose.bones))
        animation = copy.animation_data or copy.animation_data_create()
        animation.use_tweak_mode = animation.use_nla = False
        animation.action_influence, animation.action_blend_type = 1.0, "REPLACE"
        compat.assign(animation, action, _best_slot(action, source))
        yield copy, studio


def _best_slot(action: Action, source: Object) -> int | None:
    bones, names = set(source.data.bones.keys()), compat.slot_names(action)
    return max(names, key=lambda slot: (len(keyed_bones(action, slot) & bones), names[slot] == source.name),
               default=None)


def _clip_keys(root: Node) -> set[ClipKey]:
    return {node.clip for node in nodes_of(root) if isinstance(node, ClipStep)}


def gait_fault(rig: Object, gait: str) -> str:
    chosen = getattr(rig.personae.gaits, gait)
    fault = source_fault(chosen.action, chosen.source) if chosen.action else ""
    return fault and f'The {gait} of "{rig.name}", in the Clips panel: {fault}'


def _gait_keys(rig: Object) -> dict[str, ClipKey]:
    keys = {}
    for gait in GAITS:
        chosen = getattr(rig.personae.gaits, gait)
        if chosen.action:
            if fault := gait_fault(rig, gait):
                raise Refusal(fault)
            keys[gait] = chosen.action.name_full, chosen.source.name_full
    return keys
