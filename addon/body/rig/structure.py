"""Recognition by shape alone: two mirrored pairs of limbs at the ends of a trunk, and a head beyond the arms."""

from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from ..rotation import length, unit
from ..skeleton import SIDES
from .bones import Bones
from .mapping import Mapping

MOST_LIMBS = 24  # the longest children of one bone, and the longest pairs of all, that are weighed


@dataclass(frozen=True, eq=False)
class Pair:
    """Two sibling chains that mirror each other."""

    chains: tuple[list[str], list[str]]
    points: np.ndarray  # (2, bones, 3)
    reach: float

    @property
    def middles(self) -> np.ndarray:
        return self.points.mean(axis=0)

    @property
    def across(self) -> np.ndarray:
        """From the second chain toward the first."""
        return unit((self.points[0] - self.points[1]).sum(axis=0))


def by_structure(bones: Bones) -> Mapping:
    pairs = mirrored_pairs(bones)
    options = [(_likeness(bones, legs, arms), legs, arms) for legs, arms in permutations(pairs, 2)]
    likeness, legs, arms = max(options, key=lambda option: option[0], default=(0, None, None))
    if not likeness or legs is None or arms is None:
        return {}
    up = unit(arms.middles[0] - legs.middles[-1])
    leg_joints = [_leg(bones, chain, up, legs.middles[0], legs.across) for chain in legs.chains]
    left = np.cross(up, _forward(bones, leg_joints, np.cross(legs.across, up)))
    arm_joints = [_arm(bones, chain, arms.middles[0], arms.across) for chain in arms.chains]
    mapping = _neck_and_head(bones, arms, up)
    for pair, limbs in ((legs, leg_joints), (arms, arm_joints)):
        for side, joints in zip(SIDES if pair.across @ left > 0 else SIDES[::-1], limbs, strict=True):
            mapping |= {f"{joint}.{side}": bone for joint, bone in joints.items()}
    return mapping


def main_chain(bones: Bones, start: str) -> list[str]:
    """From `start` to the bone under it that lies farthest away."""
    below = bones.subtree(start)
    away = length(bones.heads(below) - bones.head(start))
    end = below[np.flatnonzero(away >= away.max() * (1 - 1e-4))[-1]]
    return [start] if end == start else [start, *bones.between(start, end), end]


def mirrored_pairs(bones: Bones) -> list[Pair]:
    pairs = []
    for siblings in bones.children.values():
        if len(siblings) < 2:
            continue
        chains = [_with_loose_end(bones, main_chain(bones, bone)) for bone in siblings if bones.children[bone]]
        chains = sorted(chains, key=lambda chain: -bones.distance(chain[0], chain[-1]))[:MOST_LIMBS]
        for first, second in combinations(chains, 2):
            count = min(len(first), len(second))
            reaches = [bones.distance(chain[0], chain[-1]) for chain in (first, second)]
            if count < 3 or min(reaches) <= 0.75 * max(reaches):
                continue
            points = np.stack([bones.heads(first[:count]), bones.heads(second[:count])])
            pair = Pair((first, second), points, min(reaches))
            off_centre = np.ptp(pair.middles @ pair.across)
            skew = length(np.cross(pair.points[0] - pair.points[1], pair.across)).mean()
            if max(off_centre, skew) < 0.15 * pair.reach:
                pairs.append(pair)
    return sorted(pairs, key=lambda pair: -pair.reach)[:MOST_LIMBS]


def are_nested(bones: Bones, first: Pair, second: Pair) -> bool:
    """Whether either hangs from a limb of the other, as fingers do."""
    return any(chain[0] in bones.ancestors(other.chains[0][0])
               for pair, other in ((first, second), (second, first)) for chain in pair.chains)


def _with_loose_end(bones: Bones, chain: list[str]) -> list[str]:
    """A leg of two bones goes on to a foot that hangs from the root, as the target of an IK that is gone."""
    if len(chain) != 2:
        return chain
    hip, knee = bones.heads(chain)
    loose = [bone for above in (*bones.ancestors(chain[0]), None) for bone in bones.children[above]]
    misses = length(bones.heads(loose) - (2 * knee - hip))
    foot = loose[misses.argmin()]
    found = misses.min() < 0.8 * length(knee - hip) and foot not in (*chain, *bones.ancestors(chain[0]))
    return chain + main_chain(bones, foot) if found else chain


def _likeness(bones: Bones, legs: Pair, arms: Pair) -> float:
    """How much these look like a biped's legs and arms; 0 if they can't be."""
    trunk = arms.middles[0] - legs.middles[0]
    upright = float(unit(trunk) @ unit(legs.middles[0] - legs.middles[-1]))
    nested = are_nested(bones, legs, arms)
    if nested or upright < 0.7 or abs(legs.across @ arms.across) < 0.9 or length(trunk) < 0.15 * legs.reach:
        return 0
    fingered = _palm(bones, arms.chains[0]) is not None  # as wings and pigtails are not
    headed = bool(_above(bones, arms, unit(trunk)))
    return legs.reach * min(arms.reach, 1.5 * legs.reach) * upright * (1 + fingered) * (1 + 2 * headed)


def _leg(bones: Bones, chain: list[str], up: np.ndarray, centre: np.ndarray, across: np.ndarray) -> Mapping:
    points = bones.heads(chain)
    steps = unit(np.diff(points, axis=0))
    aside = np.abs((points - centre) @ across)
    hip = next((i for i in range(len(chain) - 2) if steps[i] @ up < -0.6 and aside[i] > 0.25 * aside[i + 1]), 0)
    drop = (points[hip] - points) @ up
    ankle = next((i for i in range(hip + 2, len(chain) - 1)
                  if drop[i] > 0.62 * drop.max() and steps[i] @ unit(points[i] - points[hip]) < 0.88), len(chain) - 1)
    knee = min(range(hip + 1, ankle), key=lambda i: abs(drop[i] - 0.51 * drop[ankle]))
    joints = {"thigh": chain[hip], "shin": chain[knee], "foot": chain[ankle]}
    toes = [bone for bone in chain[ankle + 1:]
            if bones.distance(chain[ankle], bone) > 0.5 * bones.distance(chain[ankle], chain[-1])]
    return joints | {"toe": toes[0]} if toes else joints


def _forward(bones: Bones, legs: list[Mapping], axis: np.ndarray) -> np.ndarray:
    """`axis` or its opposite: the way that the toes point, or else the knees, or else Blender's and glTF's front."""
    toes = sum((bones.head(leg["toe"]) - bones.head(leg["foot"])) @ axis for leg in legs if "toe" in leg)
    knees = sum(np.array([-1, 2, -1]) @ bones.heads([leg["thigh"], leg["shin"], leg["foot"]]) @ axis for leg in legs)
    slight = 0.02 * bones.distance(legs[0]["thigh"], legs[0]["foot"])
    sign = next((sign for sign in (toes, knees) if abs(sign) > slight), axis[2] - axis[1])
    return axis if sign > 0 else -axis


def _palm(bones: Bones, chain: list[str]) -> int | None:
    """Where the chain first forks into branches that reach nearly to its end."""
    start = bones.head(chain[0])
    far = 0.78 * bones.distance(chain[0], chain[-1])
    for place, bone in enumerate(chain[1:], start=1):
        branches = [bones.subtree(child) for child in bones.children[bone] if bones.children[child]]
        if sum(length(bones.heads(branch) - start).max() > far for branch in branches) > 1:
            return place
    return None


def _arm(bones: Bones, chain: list[str], centre: np.ndarray, across: np.ndarray) -> Mapping:
    points = bones.heads(chain)
    reach = length(np.diff(points, axis=0)).sum()
    palm = _palm(bones, chain)
    handless = palm is not None and bones.distance(chain[0], chain[palm]) < 0.45 * reach
    wrists = range(2, len(chain)) if palm is None else [palm + handless]

    def oddness(joints: tuple[int, int, int]) -> float:
        shoulder, elbow, wrist = points[list(joints)]
        upper, lower, aside = np.maximum(
            [length(elbow - shoulder), length(wrist - elbow), abs((shoulder - centre) @ across)], 1e-6 * reach)
        arm = upper + lower
        proportions = abs(np.log(upper / lower / 1.1)) + 0.7 * abs(np.log(aside / arm / 0.35))
        forks = len(bones.children[chain[joints[2]]]) > 1
        return proportions - 0.6 * np.log(arm / reach) - 0.4 * forks

    options = [(*pair, wrist) for wrist in wrists[:12] for pair in combinations(range(min(wrist, 12)), 2)]
    if not options:
        return {}
    shoulder, elbow, wrist = min(options, key=oddness)
    if handless and palm is not None:
        shoulder, elbow = palm - 1, palm
    joints = {"upper_arm": chain[shoulder], "forearm": chain[elbow]}
    return joints | ({} if handless else {"hand": chain[wrist]}) | ({"shoulder": chain[0]} if shoulder else {})


def _above(bones: Bones, arms: Pair, up: np.ndarray) -> list[str]:
    """The chain that rises from between the arms to the top of the head."""
    starts = [chain[0] for chain in arms.chains]
    central = [
        bone for sibling in bones.children[bones.parents[starts[0]]] if sibling not in starts
        for bone in bones.subtree(sibling)
        if abs((bones.head(bone) - arms.middles[0]) @ arms.across) < 0.05 * arms.reach
        and (bones.head(bone) - arms.middles[0]) @ up > 0]
    if not central:
        return []
    top = max(central, key=lambda bone: float(bones.head(bone) @ up))
    trunk = bones.ancestors(starts[0])
    return [bone for bone in (*bones.ancestors(top)[::-1], top) if bone not in trunk]


def _neck_and_head(bones: Bones, arms: Pair, up: np.ndarray) -> Mapping:
    chain = _above(bones, arms, up)
    if not chain:
        return {}
    faces = [place for place, bone in enumerate(chain) if len(bones.children[bone]) > 1]
    if faces:
        chain = chain[:max(faces, key=lambda place: len(bones.children[chain[place]])) + 1]
        while len(chain) > 2 and bones.distance(*chain[-2:]) < 0.025 * arms.reach:
            chain.pop()  # it only gathers the bones of the face
    elif len(chain) > 2:
        before, last = length(np.diff(bones.heads(chain[-3:]), axis=0))
        if last > 1.4 * before or bones.distance(chain[0], chain[-1]) > 0.18 * arms.reach:
            chain.pop()  # it only marks the top of the head
    fork = bones.parents[chain[0]]
    if len(chain) == 1 and fork and (bones.head(fork) - arms.middles[0]) @ up > 0:
        chain.insert(0, fork)  # 3ds Max hangs the collar bones from the neck
    return {"head": chain[-1]} | ({"neck": chain[0]} if len(chain) > 1 else {})
