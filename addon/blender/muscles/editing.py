"""Adds muscles to a rig, changes them and saves them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Context, Object

from ...body.rays import Surface
from ...body.rotation import length
from ...body.skeleton import other_side
from ...errors import Refusal
from ...muscle import fitting, making, sets
from ...muscle.limbs import Limbs
from ...muscle.muscle import MOST_POINTS, Belly, Muscle, Point, vector
from ...progress import Work, finish, portion
from ..geometry import coordinates, transformed, triangle_corners
from ..limits import check_skin
from ..rigs.fitting import source_fit
from ..rigs.read import read_bones
from . import body, handles, meshes, store

HANDLE_SIZE = 0.008  # metres


def add_preset(context: Context, rig: Object, name: str) -> Work[int]:
    """Returns how many muscles it has. Those of the same names are replaced, and others stay."""
    store.check_editable(rig)
    skin = yield from portion(_skin(context, rig), 0, 0.8)
    limbs = _limbs(rig, skin)
    if limbs is None:
        raise Refusal(f'"{rig.name}" is not recognised as a person or a dog, so no ready set fits it. Choose its '
                      "bones under Character > Bones, or give it muscles with Add Between Bones")
    templates = sets.preset(limbs.skeleton.kind, name)
    muscles = yield from portion(fitting.fit(templates, limbs, store.spaces(rig), skin), 0.8, 1)
    store.put_muscles(rig, muscles)
    return len(muscles)


def load_set(context: Context, rig: Object, path: Path) -> Work[list[str]]:
    """Returns the names of the muscles whose bones the rig lacks."""
    store.check_editable(rig)
    templates, spaces = sets.read_set(path), store.spaces(rig)
    skin = yield from portion(_skin(context, rig), 0, 0.8)
    limbs = _limbs(rig, skin)
    fitted = [template for template in templates if fitting.fits(template, limbs, spaces)]
    if not fitted:
        raise Refusal(f'No muscle of "{path.name}" fits the bones of "{rig.name}". Choose a set from this kind of rig')
    store.put_muscles(rig, (yield from portion(fitting.fit(fitted, limbs, spaces, skin), 0.8, 1)))
    return [template.name for template in templates if template not in fitted]


def save_set(context: Context, rig: Object, path: Path) -> None:
    limbs, spaces = _limbs(rig, finish(_skin(context, rig))), store.spaces(rig)
    sets.write_set(path, [fitting.template_of(muscle, limbs, spaces) for muscle in store.read_muscles(rig, False)])


def add_between(context: Context, rig: Object, first: str, last: str, side: Sequence[float], name: str) -> None:
    """`side` is a direction in the world, with the rig at rest."""
    store.check_editable(rig)
    for bone in (first, last):
        if bone not in rig.data.bones:
            raise Refusal(f'"{rig.name}" has no bone "{bone}". Select two bones in Pose Mode, or choose them by name')
    if first == last:
        raise Refusal(f'A muscle needs two bones, and both ends are on "{first}". Choose another for one of them')
    skin = finish(_skin(context, rig))
    way = np.array(rig.matrix_world.inverted_safe())[:3, :3] @ np.array(side)
    belly = making.between(first, last, store.spaces(rig), way, skin)
    _put(rig, fitting.pared(Muscle(_unused(rig, name or f"Muscle {first}"), (belly,)), skin))


def mirror(rig: Object) -> None:
    store.check_editable(rig)
    muscle, bones = _active(rig), read_bones(rig)
    joints = body.joints_of(rig, bones)
    twins = {bone: twin for bone in bones.parents if (twin := bpy.utils.flip_name(bone)) in bones and twin != bone}
    twins |= {bone: twin for joint, bone in joints.items() if (twin := joints.get(other_side(joint), bone)) != bone}
    centre, normal = np.zeros(3), np.array([1.0, 0, 0])
    if twins:
        ours, theirs = bones.heads(list(twins)), bones.heads(list(twins.values()))
        centre, normal = ours.mean(axis=0), np.linalg.svd(ours - theirs, full_matrices=False)[2][0]
    name = other_side(muscle.name) if other_side(muscle.name) != muscle.name else bpy.utils.flip_name(muscle.name)
    name = name if name != muscle.name else _unused(rig, f"{name} Mirrored")
    _put(rig, making.mirrored(muscle, name, lambda bone: twins.get(bone, bone), centre, normal))


def resample(context: Context, rig: Object, model: Object) -> None:
    """Gives the active belly the shape of a mesh, which lies where the muscle is in the rig's present pose."""
    store.check_editable(rig)
    settings, bones, belly = rig.personae.muscles, read_bones(rig), _active_belly(rig)
    data = model.evaluated_get(context.evaluated_depsgraph_get()).data
    to_rest = np.linalg.pinv(body.Moves(rig, bones).now()[bones.index[belly.bed.bone]]) @ np.array(model.matrix_world)
    triangles = transformed(coordinates(data.vertices), to_rest)[triangle_corners(data)]
    grid = settings.slices, settings.points
    shaped = len(triangles) and (making.resampled(belly, triangles, *grid)
                                 or making.resampled(making.through(belly, triangles), triangles, *grid))
    if not shaped:
        raise Refusal(f'"{model.name}" has no closed belly that a line could run through. Model it as one solid '
                      "spindle, with faces, where the muscle lies")
    _put_belly(rig, shaped)


def add_point(rig: Object) -> None:
    """In the middle of the active belly's longest stretch."""
    store.check_editable(rig)
    belly = _active_belly(rig)
    if len(belly.line) >= MOST_POINTS:
        raise Refusal(f"This line has {MOST_POINTS} points, which is the most. Move or remove one")
    line = np.array([point.at for point in belly.line])
    after = int(length(np.diff(line, axis=0)).argmax())
    point = Point(belly.line[after].bone, vector(line[after:after + 2].mean(axis=0)))
    _put_belly(rig, replace(belly, line=(*belly.line[:after + 1], point, *belly.line[after + 1:])))


def remove_point(rig: Object, index: int) -> None:
    store.check_editable(rig)
    belly = _active_belly(rig)
    if not 0 < index < len(belly.line) - 1:
        raise Refusal("A line keeps its origin and its insertion. Choose a point between them")
    _put_belly(rig, replace(belly, line=belly.line[:index] + belly.line[index + 1:]))


def edit_points(context: Context, rig: Object) -> None:
    store.check_editable(rig)
    _active(rig)  # refuses if a bone is gone
    bones, settings = read_bones(rig), rig.personae.muscles
    size = HANDLE_SIZE * body.metre_of(bones, body.joints_of(rig, bones))
    handles.begin(context, rig, settings.muscles[settings.active], size)
    settings.show_anatomy = True


def _skin(context: Context, rig: Object) -> Work[Surface | None]:
    check_skin(rig, meshes.attached(context.scene, rig))
    context.view_layer.update()
    bones = read_bones(rig)
    segments = body.segments_of(bones, body.joints_of(rig, bones))
    layers, _ = meshes.read_layers(context.scene, rig, bones, segments)
    yield 0.4
    return meshes.surface_of(layers)


def _limbs(rig: Object, skin: Surface | None) -> Limbs | None:
    if not rig.personae.is_character and not body.joints_of(rig, read_bones(rig)):
        return None
    fit = source_fit(rig)
    return Limbs(fit.figure, fit.scale < 0, skin)


def _active(rig: Object) -> Muscle:
    muscles, number = store.read_muscles(rig, False), rig.personae.muscles.active
    if number >= len(muscles):
        raise Refusal(f'No muscle of "{rig.name}" is chosen. Click one in the list')
    return muscles[number]


def _active_belly(rig: Object) -> Belly:
    bellies = _active(rig).bellies
    return bellies[min(rig.personae.muscles.belly, len(bellies)) - 1]


def _put_belly(rig: Object, belly: Belly) -> None:
    muscle = _active(rig)
    number = min(rig.personae.muscles.belly, len(muscle.bellies))
    store.put_muscles(rig, [replace(muscle, bellies=(*muscle.bellies[:number - 1], belly, *muscle.bellies[number:]))])


def _put(rig: Object, muscle: Muscle) -> None:
    store.put_muscles(rig, [muscle])
    rig.personae.muscles.active = rig.personae.muscles.muscles.find(muscle.name)


def _unused(rig: Object, name: str) -> str:
    taken = rig.personae.muscles.muscles
    return next(each for each in (name, *(f"{number} {name}" for number in range(2, len(taken) + 3)))
                if each not in taken)
