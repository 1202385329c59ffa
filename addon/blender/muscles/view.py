"""The anatomy of a rig in its present pose, ready to draw."""

import numpy as np
from bpy.types import Object

from ...body.rig.bones import Bones
from ...muscle import view
from ...muscle.bellies import Bellies
from ..rigs.cache import Cache
from ..rigs.read import read_bones
from . import body, store

_made: Cache[tuple[Bellies, np.ndarray, np.ndarray, float]] = Cache(8)


def anatomy_of(rig: Object) -> view.Mesh:
    muscles, bones = store.read_muscles(rig), read_bones(rig)

    def make() -> tuple[Bellies, np.ndarray, np.ndarray, float]:
        joints = body.joints_of(rig, bones)
        return (Bellies(muscles, bones.index, view.SLICES, view.POINTS), *_simple_bones(rig, bones, joints),
                body.metre_of(bones, joints))

    bellies, carriers, ends, metre = _made.get((bones.key, *muscles), make)
    moves = body.Moves(rig, bones).now()
    posed = ends @ moves[carriers, :3, :3].swapaxes(1, 2) + moves[carriers, None, :3, 3]
    return view.anatomy(bellies, moves, store.tensions(rig), posed, metre * rig.matrix_world.median_scale,
                        rig.personae.muscles.active)


def _simple_bones(rig: Object, bones: Bones, joints: dict[str, str]) -> tuple[np.ndarray, np.ndarray]:
    """The bone that carries each, and its two ends at rest: from joint to joint, since importers make tails up."""
    if joints:
        chains = body.chains_of(bones, joints)
        rods = [(above, bones.head(above), bones.head(bone)) for bone in joints.values() for above in chains[bone][1:2]]
    else:
        rods = [(bone.name, bone.head_local, bone.tail_local) for bone in rig.data.bones if bone.use_deform]
    return np.array([bones.index[rod[0]] for rod in rods], int), np.array([rod[1:] for rod in rods]).reshape(-1, 2, 3)
