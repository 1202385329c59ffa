"""Once head and limbs are known, the hierarchy says best which bones are the hips, the spine and the toes."""

from itertools import combinations

import numpy as np

from ..skeleton import SIDES
from .bones import Bones
from .mapping import SPINE, Mapping, middles

SPINE_HEIGHTS = np.array([0.17, 0.4, 0.65])  # where the three spine joints belong, from the hips to the neck


def with_trunk(bones: Bones, found: Mapping) -> Mapping:
    mapping = dict(found)
    if not {"thigh.L", "thigh.R", "head"} <= mapping.keys():
        return mapping
    (pelvis,) = middles(bones, mapping, "thigh")
    if hips := _hips(bones, mapping, pelvis):
        mapping["hips"] = hips
        if spine := _spine(bones, mapping, pelvis):
            mapping = {slot: bone for slot, bone in mapping.items() if slot not in SPINE} | spine
    return mapping


def _hips(bones: Bones, mapping: Mapping, pelvis: np.ndarray) -> str | None:
    """The bone that carries both legs and the trunk, unless that is a root on the floor."""
    named = mapping.get("hips")
    fork = bones.common_ancestor(mapping["head"], mapping["thigh.L"], mapping["thigh.R"])
    if fork is None or named in (fork, *bones.ancestors(fork)):
        return named

    def away(bone: str) -> float:
        return float(np.linalg.norm(bones.head(bone) - pelvis))

    if away(fork) > 0.5 * away(mapping["head"]):
        return named or bones.common_ancestor(mapping["thigh.L"], mapping["thigh.R"])
    above = bones.parents[fork]
    return above if above and away(above) < 0.5 * away(fork) else fork  # 3ds Max hangs the thighs from the spine


def _spine(bones: Bones, mapping: Mapping, pelvis: np.ndarray) -> Mapping:
    top = mapping.get("neck", mapping["head"])
    chain = bones.between(mapping["hips"], top)
    if "upper_arm.L" in mapping:
        carriers = set(bones.ancestors(mapping["upper_arm.L"]))
        chain = [bone for bone in chain if bone in carriers] or chain
    if len(chain) > len(SPINE):
        trunk = bones.head(top) - pelvis
        heights = (bones.heads(chain) - pelvis) @ trunk / max(trunk @ trunk, 1e-30)
        near = sorted({int(i) for height in SPINE_HEIGHTS for i in np.argsort(np.abs(heights - height))[:3]})
        best = min(combinations(near, 3), key=lambda picks: np.square(heights[list(picks)] - SPINE_HEIGHTS).sum())
        chain = [chain[pick] for pick in best]
    joints = {0: (), 1: ("upper_chest",), 2: ("spine", "upper_chest"), 3: SPINE}[len(chain)]
    return dict(zip(joints, chain, strict=True))


def toes_beside(bones: Bones, mapping: Mapping, side: str) -> list[str]:
    """On a foot with a bone for each toe, the mapped one and those level with it."""
    foot, toe = mapping[f"foot.{side}"], mapping[f"toe.{side}"]
    if bones.parents[toe] != foot:
        return [toe]
    reach = 0.6 * bones.distance(foot, toe)
    return [bone for bone in bones.children[foot] if bone == toe
            or (bone in bones.deforming and bone not in mapping.values() and bones.distance(bone, toe) < reach)]


def with_middle_toes(bones: Bones, found: Mapping) -> Mapping:
    """The middle toe shows the way that the foot points."""
    mapping = dict(found)
    for side in SIDES:
        if {f"foot.{side}", f"toe.{side}"} <= found.keys() and len(toes := toes_beside(bones, found, side)) > 2:
            heads = bones.heads(toes)
            mapping[f"toe.{side}"] = toes[np.linalg.norm(heads - heads.mean(axis=0), axis=1).argmin()]
    return mapping
