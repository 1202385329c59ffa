"""The whole mannequin at a height and build."""

from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

import numpy as np

from .. import rotation
from ..easing import smoothstep
from ..skeleton import INDEX, JOINTS, PARENTS
from .arm import add_arm
from .bones import HEIGHT, RestBones, reference_bones
from .choices import SHORTEST
from .head import childlike
from .leg import add_leg, sole
from .shapes import face, face_moves
from .surface import Cage, QuadSkin, joined, limited, mirrored, subdivided
from .trunk import add_trunk

# The hip joint's share of stature, from a toddler to a very tall adult.
_HIP_SHARE = ((0.8, 1.0, 1.2, 1.4, 1.6, HEIGHT, 2.2), (0.43, 0.47, 0.50, 0.52, 0.528, 0.93 / HEIGHT, 0.54))
_SLIMMEST = -0.3  # of the fat that the heaviest build gains
_BABY_FAT = 0.25
_SHOULDER_ROOM = 0.04  # metres that the heaviest build's shoulders move out, for the arms to hang clear


@dataclass(frozen=True, eq=False)
class Mannequin:
    """In metres and the body's axes, standing on the origin."""

    bones: RestBones
    skin: QuadSkin
    shapes: dict[str, np.ndarray] = field(default_factory=dict)  # by name, how far the skin's last points move


@lru_cache(4)
def make_human(height: float, build: float, has_shapes: bool = True) -> Mannequin:
    """`build` runs from 0, slim, to 1, heavy. Below an adult's height the proportions are a child's."""
    bones, skin = reference_bones(), reference_skin()
    youth = smoothstep(height, 1.6, SHORTEST)
    fat = np.interp(build, (0, 0.5, 1), (_SLIMMEST, 0, 1)) + _BABY_FAT * youth
    stretches = _stretches(height)
    room = np.zeros((len(JOINTS), 3))
    room[[INDEX["upper_arm.L"], INDEX["upper_arm.R"]], 1] = np.array([1, -1]) * fat * _SHOULDER_ROOM

    heads = bones.heads.copy()
    for joint, parent in enumerate(PARENTS[1:], start=1):
        heads[joint] = heads[parent] + (bones.heads[joint] + room[joint] - bones.heads[parent]) @ stretches[parent]
    foot = INDEX["foot.L"]
    heads[:, 2] += bones.heads[foot, 2] * stretches[foot, 2, 2] - heads[foot, 2]
    shifts = heads - np.einsum("ji,jik->jk", bones.heads, stretches)
    tails = np.einsum("ji,jik->jk", bones.tails, stretches) + shifts
    for side in "LR":
        tails[INDEX[f"shoulder.{side}"]] = heads[INDEX[f"upper_arm.{side}"]]

    blended = (skin.weights @ stretches.reshape(-1, 9)).reshape(-1, 3, 3)
    points = skin.points + fat * skin.fat + (youth * childlike(skin.points) if youth else 0)
    points = np.einsum("pi,pik->pk", points, blended) + skin.weights @ shifts
    exact = height / points[:, 2].max()
    return Mannequin(RestBones(heads * exact, tails * exact, bones.fronts), replace(skin, points=points * exact),
                  _face_shapes(youth, stretches[INDEX["head"]] * exact) if has_shapes else {})


def _face_shapes(youth: np.ndarray, stretch: np.ndarray) -> dict[str, np.ndarray]:
    rest = face().points
    if not youth:
        return {name: moves @ stretch for name, moves in face_moves().items()}
    return {name: (moves + youth * (childlike(rest + moves) - childlike(rest))) @ stretch
            for name, moves in face_moves().items()}


@cache
def reference_skin() -> QuadSkin:
    cage = Cage()
    shoulder, hip = add_trunk(cage)
    add_arm(cage, shoulder)
    add_leg(cage, hip)
    skin = joined(subdivided(mirrored(cage.surface())), mirrored(sole()), face())
    return replace(skin, weights=limited(skin.weights))


def _stretches(height: float) -> np.ndarray:
    """(joints, 3, 3): how each segment of the reference adult is scaled."""
    bones, size = reference_bones(), height / HEIGHT
    ankle, hip, skull = (bones.heads[INDEX[name], 2] for name in ("foot.L", "hips", "head"))
    hip_height = height * float(np.interp(height, *_HIP_SHARE))
    head_size, girth = size**0.42, size**0.97
    leg = (hip_height - ankle * size) / (hip - ankle)
    trunk = (height - hip_height - (HEIGHT - skull) * head_size) / (skull - hip)
    arm = (leg + size) / 2
    along_and_across = {
        "hips": (trunk, girth), "spine": (trunk, girth), "chest": (trunk, girth), "upper_chest": (trunk, girth),
        "neck": (trunk, size**0.8), "head": (head_size, head_size), "shoulder": (girth, trunk),
        "thigh": (leg, girth), "shin": (leg, girth), "upper_arm": (arm, girth), "forearm": (arm, girth),
    }
    along, across = np.array([along_and_across.get(joint.name.split(".")[0], (size, size)) for joint in JOINTS]).T
    axes = rotation.unit(bones.tails - bones.heads)
    axes[[INDEX[name] for name in ("hips", "spine", "chest", "upper_chest", "neck")]] = rotation.Z
    return across[:, None, None] * np.eye(3) + (along - across)[:, None, None] * axes[:, :, None] * axes[:, None, :]
