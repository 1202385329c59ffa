"""Measures a four-legged rig as it stands at rest."""

import numpy as np

from ..rig.bones import Bones
from ..rig.mapping import SPINE, Mapping
from ..rig.measure import Figure, Skin, skin_shares, squared_up
from ..rotation import unit
from ..skeleton import SIDES, other_side
from .body import DogBody
from .recognise import girdles
from .skeleton import DOG, TAIL

PAWS = {"toe": "foot", "paw": "hand"}  # and the joint above each


def up_axis(bones: Bones, mapping: Mapping, world_up: np.ndarray) -> np.ndarray:
    hips, hocks, shoulders, wrists = girdles(bones, mapping)
    ends = [[mapping.get(f"{paw}.{side}", "") for side in SIDES] for paw in PAWS]
    hind, fore = (bones.heads(pair).mean(axis=0) for pair in ends) if all(ends[0] + ends[1]) else (hips, shoulders)
    up = unit(np.cross(fore - hind, bones.head(mapping["thigh.L"]) - bones.head(mapping["thigh.R"])))
    return squared_up(up if up @ (hips - hocks + shoulders - wrists) > 0 else -up, world_up)


def measure(bones: Bones, mapping: Mapping, skin: Skin, up: np.ndarray, mirrored: bool) -> Figure:
    sign = -1 if mirrored else 1
    hips, _, shoulders, _ = girdles(bones, mapping)
    left = unit(np.cross(up, shoulders - hips))
    axes = np.array([sign * np.cross(left, up), left, sign * up]).T
    to_body = sign * axes
    swapped = (bones.head(mapping["thigh.L"]) - hips) @ to_body[:, 1] < 0
    mapping = {other_side(slot) if swapped else slot: bone for slot, bone in mapping.items()}
    mapping["upper_chest"] = mapping.pop([joint for joint in SPINE if joint in mapping][-1])

    at = {slot: bones.head(bone) @ to_body for slot, bone in mapping.items()} | {"hips": hips @ to_body}
    shares = {joint: share @ to_body for joint, share in skin_shares(bones, mapping, skin, DOG).items()}
    floor = _floor(at, shares, (bones.matrices[:, :3, 3] @ to_body)[:, 2].min())
    height = at["hips"][2] - floor
    for paw, above in PAWS.items():
        for side in SIDES:
            at.setdefault(f"{paw}.{side}", np.array([*at[f"{above}.{side}"][:2], floor]))
    for joint in reversed(DOG.joints):  # a lacking joint goes to the next one down, so that it moves no bone's head
        if joint.name in at and joint.parent:
            at.setdefault(joint.parent, at[joint.name])
    for joint in DOG.joints[1:]:
        at.setdefault(joint.name, at[joint.parent or "hips"])

    pad = np.concatenate([shares[f"{joint}.L"] for joint in ("foot", "toe")]) - at["toe.L"]
    pad = pad[pad[:, 2] + at["toe.L"][2] < floor + 0.05 * height]
    heel, tip, width = (max(-pad[:, 0].min(), 0), pad[:, 0].max(), np.ptp(pad[:, 1])) if len(pad) else (0, 0, 0)
    nose = shares["head"][:, 0].max(initial=at["head"][0] + 0.3 * height) - at["hips"][0]
    body = DogBody(
        np.array([at[joint.name] - at[joint.parent or "hips"] for joint in DOG.joints]),
        float(at["toe.L"][2] + at["toe.R"][2]) / 2 - floor, float(heel), max(float(tip), 0.08 * height),
        max(float(width), 0.08 * height), 0.0, float(nose), _seat(shares["hips"] - at["hips"], height),
        _tail_radius(np.concatenate([shares[joint] for joint in TAIL[1:]]), height))
    return Figure(mapping, body, np.array([at[joint] for joint in DOG.index]) @ axes.T,
                  np.tile(axes, (len(DOG.joints), 1, 1)), axes @ (*((hips + shoulders) / 2 @ to_body)[:2], floor))


def _floor(at: dict[str, np.ndarray], shares: dict[str, np.ndarray], lowest_bone: float) -> float:
    """By the skin of the paws. Without one, by the lowest bone if that is near, and else a little under the legs."""
    joints = [f"{joint}.{side}" for pair in PAWS.items() for joint in pair for side in SIDES]
    lowest = min(at[joint][2] for joint in joints if joint in at)
    leg, soles = at["hips"][2] - lowest, np.concatenate([shares[joint][:, 2] for joint in joints])
    for level in (soles.min(initial=np.inf), lowest_bone):
        if lowest - 0.3 * leg < level < lowest - 0.005 * leg:
            return float(level)
    return float(lowest - 0.05 * leg)


def _tail_radius(tail: np.ndarray, height: float) -> float:
    """Two thirds of its width, since a brush is deeper than it is wide."""
    return float(np.clip(np.ptp(tail[:, 1]) / 1.5 if len(tail) else 0, 0.05 * height, 0.22 * height))


def _seat(rump: np.ndarray, height: float) -> float:
    """How far the rump reaches under the hip joints when the pelvis is tipped back to sit, and the fur has given."""
    depth = 0.88 * (rump @ (-0.8, 0, -0.6)).max(initial=0)
    return float(np.clip(depth, 0.2 * height, 0.4 * height))
