"""A pose in which a file's skeleton stands, so that it can be recognised and measured like any rig.

Its zero pose usually is one. Other files lay every limb along one axis, and only their motion shows the figure.
"""

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np

from ...body import rotation
from ...body.rig.bones import Bones
from ...body.rig.mapping import Mapping, fault
from ...body.rig.recognise import recognise, stands_upright
from ...body.rig.tables import Table
from ...body.rig.turns import from_matrix
from ...body.skeleton import SIDES
from .parse import Fault
from .skeleton import Moving

MOST_TRIED, MOST_SEARCHED = 6, 250  # frames, of a skeleton with fewer joints than that
NEAR_SQUARE = np.radians(30)
_SIGNED = np.array([np.eye(3)[list(order)] * signs for order in permutations(range(3))
                    for signs in product((1, -1), repeat=3)])
_SQUARE_TURNS = from_matrix(_SIGNED[np.linalg.det(_SIGNED) > 0])


def find_stance(moving: Moving, lead_in: np.ndarray | None, tables: Sequence[Table], saved: Sequence[Table]
                ) -> tuple[Moving, Mapping, bool]:
    """The stance, its mapping, and whether the file gave it."""
    zero = np.tile(rotation.IDENTITY, (len(moving.joints), 1))
    for turns in [zero] if lead_in is None else [_unturned(moving, lead_in), zero]:
        stance = moving.posed(turns)
        mapping, _ = recognise(bones := stance.bones(), tables, saved)
        if not fault(bones, mapping) and _stands(bones, mapping):
            return stance, mapping, True
    usual = moving.posed(_unturned(moving, rotation.mean(moving.turns)))
    # Where names say nothing, the limbs are found by their symmetry, which a single frame may have more of.
    frames = np.unique(np.linspace(0, len(moving.turns) - 1, MOST_TRIED * (len(zero) < MOST_SEARCHED)).astype(int))
    for tried in (usual, *(moving.posed(_unturned(moving, moving.turns[frame])) for frame in frames)):
        mapping, _ = recognise(bones := tried.bones(), tables, saved)
        if not (cause := fault(bones, mapping)):
            if stands_upright(bones, mapping) or _sits(bones, mapping):
                return _straightened(usual, bones, mapping), mapping, False
            cause = "its trunk does not stand upright on its legs"
    raise Fault(f"is not recognised as a person: {cause}")


def body_up(bones: Bones, mapping: Mapping) -> np.ndarray:
    """The file's axis that the trunk is nearest to, if it is near one."""
    along = rotation.unit(_middle(bones, mapping, "upper_arm") - _middle(bones, mapping, "thigh"))
    axis = np.eye(3)[np.abs(along).argmax()] * np.sign(along[np.abs(along).argmax()])
    return axis if axis @ along > np.cos(NEAR_SQUARE) else along


def _stands(bones: Bones, mapping: Mapping) -> bool:
    """With both legs down, the head up, and an arm on each side."""
    def way(start: str, end: str) -> np.ndarray:
        return rotation.unit(bones.head(mapping[end]) - bones.head(mapping[start]))

    up, left = body_up(bones, mapping), way("thigh.R", "thigh.L")
    legs = [way(f"{start}.{side}", f"{end}.{side}") for side in SIDES
            for start, end in (("thigh", "shin"), ("shin", "foot"))]
    arms = [way(f"upper_arm.{side}", f"forearm.{side}") @ left * out for side, out in zip(SIDES, (1, -1), strict=True)]
    return bool(max(leg @ up for leg in legs) < -0.75 and way("hips", "head") @ up > 0.85
                and way("upper_arm.R", "upper_arm.L") @ left > 0.85 and min(arms) > -0.3)


def _sits(bones: Bones, mapping: Mapping) -> bool:
    """A person's arms are shorter than their legs, even when they spend the take on a chair."""
    return bones.distance(mapping["upper_arm.L"], mapping["forearm.L"]) < 0.9 * bones.distance(
        mapping["thigh.L"], mapping["shin.L"])


def _straightened(usual: Moving, bones: Bones, mapping: Mapping) -> Moving:
    """The mean pose with the trunk squared to the hips. Limbs may stay bent: that shows their hinges."""
    turns, world = usual.turns[0].copy(), usual.world[1][0].copy()
    hips = world[bones.index[mapping["hips"]]]
    trunk = [*bones.between(mapping["hips"], mapping["head"]), mapping["head"]]
    for row in (bones.index[name] for name in trunk):
        parent = world[usual.joints[row].parent]
        world[row] = rotation.multiply(hips, _squared(rotation.multiply(rotation.inverse(hips), parent, turns[row])))
        turns[row] = rotation.multiply(rotation.inverse(parent), world[row])
    return usual.posed(turns)


def _unturned(moving: Moving, turns: np.ndarray) -> np.ndarray:
    """Without the turns of the root and of what carries the whole body, which say only where it faces."""
    turns, parents = turns.copy(), [joint.parent for joint in moving.joints]
    for row, parent in enumerate(parents):
        if parent >= 0 and parents.count(parent) > 1:
            break
        turns[row] = rotation.IDENTITY
    return turns


def _squared(turn: np.ndarray) -> np.ndarray:
    nearness = np.abs(_SQUARE_TURNS @ turn)
    return _SQUARE_TURNS[nearness.argmax()] if nearness.max() > np.cos(NEAR_SQUARE / 2) else turn


def _middle(bones: Bones, mapping: Mapping, joint: str) -> np.ndarray:
    return bones.heads([mapping[f"{joint}.{side}"] for side in SIDES]).mean(axis=0)
