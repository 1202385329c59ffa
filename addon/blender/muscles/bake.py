"""Reads a rig's animation, simulates its muscles, and leaves shape keys on its meshes."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene

from ...body.rig.bones import Bones
from ...errors import Refusal
from ...muscle.bellies import Bellies
from ...muscle.flesh import Flesh, make_flesh
from ...muscle.formula import formula
from ...muscle.simulation import Animation
from ...muscle.skin import Binding
from ...progress import Work, finish, portion
from ..frames import frame_count, frame_rate
from ..limits import check_skin
from ..read.alone import played_alone
from ..rigs.read import read_bones
from ..shapes.output import muted
from . import body, meshes, shape_keys, store
from .shape_keys import OWNER, ShapeKey

NOTHING = 2e-5  # metres: a shape that moves a mesh no more is left off it
SAMPLES = 7  # frames on which a rig is checked to move as it was simulated


class Setup:
    """A rig's muscles, bound to its meshes."""

    def __init__(self, scene: Scene, rig: Object) -> None:
        settings = rig.personae.muscles
        self.muscles = store.read_muscles(rig)
        if not self.muscles:
            raise Refusal(f'"{rig.name}" has no muscles. Press Add Muscles first')
        for muscle in self.muscles:
            if not all(belly.length > 0 for belly in muscle.bellies):
                raise Refusal(f'The muscle "{muscle.name}" of "{rig.name}" has no length. Move its points apart')
        self.bones = bones = read_bones(rig)
        joints = body.joints_of(rig, bones)
        self.metre, self.chains = body.metre_of(bones, joints), body.chains_of(bones, joints)
        self.layers, self.bare = meshes.read_layers(scene, rig, bones, body.segments_of(bones, joints))
        if not self.layers:
            cause = f'"{self.bare[0].name}" has no weights for "{rig.name}"' if self.bare else (
                f'"{rig.name}" moves no mesh')
            raise Refusal(f"{cause}, so there is no skin to push. Select the mesh and then the armature, and use "
                          "Object > Parent > With Automatic Weights")
        self.bellies = Bellies(self.muscles, bones.index, settings.slices, settings.points)
        self.binding = Binding(self.bellies, meshes.skin_of(self.layers, rig),
                               body.kin_of(self.bellies.each, bones, joints), len(bones.index))
        ends = np.cumsum([0, *(len(layer.points) for layer in self.layers)])
        rows = np.searchsorted(self.binding.moved, ends)
        # Each mesh that is moved at all, its share of the moved vertices, and its first vertex among all.
        self.shares = [(layer, slice(*rows[number:number + 2]), ends[number])
                       for number, layer in enumerate(self.layers) if rows[number] < rows[number + 1]]


@dataclass(frozen=True, eq=False)
class Simulated:
    setup: Setup
    animation: Animation
    flesh: Flesh


def ready_setup(scene: Scene, rig: Object) -> Setup:
    """Refuses all that can be known before the animation is read."""
    check_skin(rig, meshes.attached(scene, rig), frame_count(scene))
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    setup = Setup(scene, rig)
    if not setup.shares:
        raise Refusal(f'No muscle of "{rig.name}" reaches its skin. Turn on Anatomy View, and give them bulk or move '
                      "their points under the skin")
    for mesh in meshes.attached(scene, rig):
        shape_keys.check_clearable(mesh)
    for layer, _, _ in setup.shares:
        meshes.check_layer(layer, rig)
    return setup


def bake_muscles(scene: Scene, rig: Object) -> Work[list[str]]:
    """Over the scene's frames. Returns notes. Closed early, or refused, it changes nothing."""
    return write_muscles(scene, rig, (yield from portion(simulate(scene, rig), 0, 0.95)))


def simulate(scene: Scene, rig: Object) -> Work[Simulated]:
    settings, setup = rig.personae.muscles, ready_setup(scene, rig)
    animation = yield from portion(read_animation(scene, rig, setup.bones), 0.05, 0.3)
    flesh = yield from portion(make_flesh(
        setup.bellies, setup.binding, animation, store.tissue_of(rig), setup.metre, settings.use_drivers), 0.3, 1)
    if not (np.isfinite(flesh.values).all() and np.isfinite(flesh.shapes).all()):
        raise Refusal(f'The muscles of "{rig.name}" can\'t be worked out. Check that no bone has a scale of zero')
    return Simulated(setup, animation, flesh)


def still_holds(scene: Scene, rig: Object, simulated: Simulated) -> bool:
    """Whether the rig's motion and skin are those that were simulated."""
    rows = np.linspace(0, frame_count(scene) - 1, SAMPLES).astype(int)
    now = finish(read_animation(scene, rig, simulated.setup.bones, (rows + scene.frame_start).tolist()))
    return (np.array_equal(now.moves, simulated.animation.moves[rows])
            and np.array_equal(now.tension, simulated.animation.tension[rows])
            and all(map(meshes.is_current, simulated.setup.layers)))


def write_muscles(scene: Scene, rig: Object, simulated: Simulated) -> list[str]:
    settings, attached = rig.personae.muscles, meshes.attached(scene, rig)
    setup, flesh = simulated.setup, simulated.flesh
    notes = _hindrances(scene, rig, setup, simulated.animation)
    written = set()
    for layer, rows, first in setup.shares:
        if keys := _keys(flesh, rows, first, setup, settings.use_drivers):
            notes += shape_keys.write_keys(layer.mesh, layer.matrix, rig, keys, scene.frame_start)
            written.add(layer.mesh.data)
    notes += [note for mesh in attached if mesh.data not in written for note in shape_keys.clear_keys(mesh)]
    bulges = len(flesh.muscles)
    summary = f"{bulges} bulges and {len(flesh.shapes) - bulges} jiggle shapes, " + (
        "driven by joints" if settings.use_drivers else f"within {flesh.error * 1000:.2f} mm RMS")
    if not rig.library:
        settings.summary = "\n".join([summary, *notes])
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    return notes


def clear_muscle_bake(scene: Scene, rig: Object) -> list[str]:
    attached = meshes.attached(scene, rig)
    for mesh in attached:
        shape_keys.check_clearable(mesh)
    notes = [note for mesh in attached for note in shape_keys.clear_keys(mesh)]
    if not rig.library:
        rig.personae.muscles.summary = ""
    return notes


def read_animation(scene: Scene, rig: Object, bones: Bones, frames: Sequence[int] = ()) -> Work[Animation]:
    """As it plays, whatever moves the bones. Without `frames`, on all of the scene's."""
    frames, reader = frames or range(scene.frame_start, scene.frame_end + 1), body.Moves(rig, bones)
    moves = np.empty((len(frames), len(bones.index), 4, 4))
    tension = np.empty((len(frames), len(rig.personae.muscles.muscles)))
    with ExitStack() as undo:
        on_frame = undo.enter_context(played_alone(scene, rig))
        undo.enter_context(muted(meshes.attached(scene, rig), OWNER))
        if rig.hide_viewport:  # it would not be evaluated
            undo.callback(setattr, rig, "hide_viewport", True)
            rig.hide_viewport = False
        for row, frame in enumerate(frames):
            posed = on_frame(frame)
            moves[row], tension[row] = reader.now(posed), store.tensions(posed)
            yield row / len(frames)
    if not np.isfinite(moves).all():
        raise Refusal(f'"{rig.name}" has a pose that is not a number. Check its drivers and constraints')
    return Animation(moves, np.clip(tension, 0, 1), frame_rate(scene))


def _hindrances(scene: Scene, rig: Object, setup: Setup, animation: Animation) -> list[str]:
    """Why the animator may see nothing."""
    notes = [f'"{mesh.name}" has no weights, so muscles leave it alone. Parent it With Automatic Weights'
             for mesh in setup.bare]
    notes += [f'"{layer.mesh.name}" shows only its active shape key. Turn off the pin under its Shape Keys'
              for layer, _, _ in setup.shares if layer.mesh.show_only_shape_key]
    if rig.data.pose_position == "REST":
        notes.append(f'"{rig.name}" is in Rest Position, so nothing flexes. Choose Pose Position in its armature')
    elif not (rig.personae.muscles.use_drivers or np.ptp(animation.moves, axis=0).any() or animation.tension.any()):
        notes.append(f'"{rig.name}" does not move from frame {scene.frame_start} to {scene.frame_end}. Animate it and '
                     "bake again, or turn on Drive by Joints to flex as you pose")
    return notes


def _keys(flesh: Flesh, rows: slice, first: int, setup: Setup, driven: bool) -> list[ShapeKey]:
    keys: list[ShapeKey] = []
    vertices = flesh.moved[rows] - first
    for number, (shape, values) in enumerate(zip(flesh.shapes[:, rows], flesh.values.T, strict=True)):
        if np.abs(shape).max() <= NOTHING * setup.metre:
            continue
        if number < len(flesh.muscles):
            muscle = setup.muscles[flesh.muscles[number]]
            keys.append(ShapeKey(_unique(muscle.name or "Muscle", keys), vertices, shape,
                                 formula(muscle, setup.bones, setup.chains) if driven else values))
        else:
            name = f"Jiggle {number - len(flesh.muscles) + 1:02}"
            keys.append(ShapeKey(_unique(name, keys), vertices, shape, values))
    return keys


def _unique(name: str, keys: list[ShapeKey]) -> str:
    return f"{name} {len(keys)}" if any(key.name == name for key in keys) else name
