"""Puts a set of muscles on a rig, inside its skin, and takes one off it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..body.rays import Surface
from ..body.rotation import length, unit
from ..progress import Work
from .bellies import SHORTEST, Bellies, ellipse, line_lengths
from .limbs import LIMBS, TRUNK, Limbs
from .muscle import MOST_TENDON, Belly, Muscle, Point, as_shape, vector
from .sets import BONE, BellyTemplate, MuscleTemplate, Spot

Spaces = Mapping[str, np.ndarray]  # for each bone, (4, 4) from its own axes and length to the armature's space

POINT_ROOM, BELLY_ROOM = 0.93, 0.92  # the share of the way to the skin that either may take
SINKS = (0.88, 0.76, 0.62, 0.45)  # how much nearer to the bone a line that breaks the skin is tried
NEAR_JOINT = 0.3  # of a limb's length


def fits(template: MuscleTemplate, limbs: Limbs | None, spaces: Spaces) -> bool:
    return all(spot.joint in (spaces if spot.limb == BONE else limbs.skeleton.index if limbs else ())
               for belly in template.bellies for spot in (*belly.line, belly.bed))


def fit(templates: Sequence[MuscleTemplate], limbs: Limbs | None, spaces: Spaces,
        skin: Surface | None) -> Work[list[Muscle]]:
    muscles = []
    for number, template in enumerate(templates):
        yield number / len(templates)
        placed = [belly for each in template.bellies if (belly := _belly(each, limbs, spaces)).length > 0]
        if placed:
            muscles.append(pared(Muscle(template.name, tuple(placed), template.bulk, template.tone), skin))
    return muscles


def pared(muscle: Muscle, skin: Surface | None) -> Muscle:
    """With its bellies pared down wherever they would break the skin."""
    if skin is None:
        return muscle
    bellies = []
    for belly in muscle.bellies:
        grid = (len(belly.shape), len(belly.shape[0])) if belly.shape else ()
        one = Bellies.of_one(belly, *grid)
        radii = one.radii[0].copy()
        for index in np.ndindex(radii.shape):
            if hit := skin.cast(one.centres[0, index[0] + 1], one.rays[0][index], radii[index] / BELLY_ROOM):
                radii[index] = hit[0] * BELLY_ROOM
        full = ellipse(belly, np.arctan2(one.star[:, 1], one.star[:, 0])) * belly.length
        bellies.append(belly if (radii == one.radii[0]).all() else replace(belly, shape=as_shape(radii / full)))
    return replace(muscle, bellies=tuple(bellies))


def template_of(muscle: Muscle, limbs: Limbs | None, spaces: Spaces) -> MuscleTemplate:
    bellies = []
    for belly in muscle.bellies:
        bed, *line = (_spot(point, limbs, spaces) for point in (belly.bed, *belly.line))
        girth = _girth(bed, limbs)
        bellies.append(BellyTemplate(tuple(line), bed, belly.tendons, belly.width / girth, belly.thickness / girth,
                                     belly.shape))
    return MuscleTemplate(muscle.name, tuple(bellies), muscle.bulk, muscle.tone)


def _belly(template: BellyTemplate, limbs: Limbs | None, spaces: Spaces) -> Belly:
    girth = _girth(template.bed, limbs)
    line = [_point(spot, limbs, spaces) for spot in template.line]
    if limbs and all(spot.limb != BONE for spot in template.line):
        line = _sunk(line, [limbs.core(spot.limb, spot.joint, np.array(spot.at)) for spot in template.line], limbs)
    belly = Belly(tuple(line), _point(template.bed, limbs, spaces), template.tendons, template.width * girth,
                  template.thickness * girth, template.shape)
    if limbs is None or not belly.length:
        return belly
    hanging = line_lengths(np.array([limbs.lowered(point.bone, np.array(point.at)) for point in line]))
    span = 1 + (hanging / belly.length - 1) / (1 - min(sum(template.tendons), MOST_TENDON))
    return replace(belly, relaxed=float(np.clip(span, SHORTEST, 1) ** -0.5))


def _sunk(line: list[Point], cores: list[np.ndarray], limbs: Limbs) -> list[Point]:
    """Each point under the skin, and then each stretch between two, which may cut across a hollow."""
    spokes = [point.at - core for point, core in zip(line, cores, strict=True)]
    for index, (core, spoke) in enumerate(zip(cores, spokes, strict=True)):
        if (reach := float(length(spoke)) / POINT_ROOM) and (room := limbs.room(core, unit(spoke), reach)):
            spokes[index] = spoke * max(room / reach, 0.3)
    for index in range(len(line) - 1):
        for share in (1, *SINKS):
            start, end = (cores[each] + share * spokes[each] for each in (index, index + 1))
            if not (span := float(length(end - start))) or not limbs.room(start, unit(end - start), span):
                spokes[index], spokes[index + 1] = share * spokes[index], share * spokes[index + 1]
                break
    return [Point(point.bone, vector(core + spoke)) for point, core, spoke in zip(line, cores, spokes, strict=True)]


def _girth(bed: Spot, limbs: Limbs | None) -> float:
    return limbs.girth(bed.limb) if limbs and bed.limb != BONE else 1.0


def _point(spot: Spot, limbs: Limbs | None, spaces: Spaces) -> Point:
    if limbs is None or spot.limb == BONE:
        return Point(spot.joint, vector((spaces[spot.joint] @ (*spot.at, 1))[:3]))
    return Point(limbs.bone(spot.joint), vector(limbs.place(spot.limb, spot.joint, np.array(spot.at))))


def _spot(point: Point, limbs: Limbs | None, spaces: Spaces) -> Spot:
    joints = [joint for joint, bone in limbs.mapping.items() if bone == point.bone] if limbs else []
    if limbs and joints:
        joint, at = joints[0], np.array(point.at)
        if joint in LIMBS:
            return Spot(joint, joint, vector(limbs.measure(joint, joint, at)))
        if joint.startswith(("hips", "spine", "chest", "upper_chest", "shoulder", "head")):
            for limb in ("thigh.L", "thigh.R", "upper_arm.L", "upper_arm.R"):
                if length(place := limbs.measure(limb, joint, at)) < NEAR_JOINT:
                    return Spot(limb, joint, vector(place))
            if limbs.skeleton.kind == "human":
                return Spot(TRUNK, joint, vector(limbs.measure(TRUNK, joint, at)))
    return Spot(BONE, point.bone, vector(np.linalg.solve(spaces[point.bone], (*point.at, 1))[:3]))
