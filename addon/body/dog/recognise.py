"""Which bone is which joint of a four-legged rig: by saved mappings, by names, and by shape."""

from collections.abc import Iterable
from itertools import combinations, permutations

import numpy as np

from ..rig.bones import Bones
from ..rig.mapping import Mapping, fault, middles, missing
from ..rig.names import by_names, split
from ..rig.recognise import by_saved, is_symmetric
from ..rig.structure import Pair, are_nested, main_chain, mirrored_pairs
from ..rig.tables import Table
from ..rig.trunk import with_trunk
from ..rotation import length, unit
from ..skeleton import SIDES
from .skeleton import DOG, FORE, HIND, TAIL

# How high a leg's joints usually are, as shares of the hip's height.
HEIGHTS = {HIND: np.array([0.95, 0.62, 0.3, 0.06]), FORE: np.array([0.85, 0.52, 0.16, 0.03])}
FACE = ("jaw", "ear.L", "ear.R")
MOST_LEG_BONES = 12


def recognise_dog(bones: Bones, tables: Iterable[Table], saved: Iterable[Table] = ()) -> tuple[Mapping, str]:
    """The best mapping, which may be incomplete, and where it came from."""
    if found := by_saved(bones, saved, DOG):
        return found
    named, source = by_names(bones, tables, DOG)
    named = _completed(bones, named)
    if not fault(bones, named, DOG) and is_symmetric(bones, named) and _paws_hang_right(bones, named):
        return named, source
    shaped = _completed(bones, {slot: named[slot] for slot in FACE if slot in named} | _legs_by_structure(bones))
    return (shaped, "structure") if len(missing(shaped, DOG)) <= len(missing(named, DOG)) else (named, source)


def girdles(bones: Bones, mapping: Mapping) -> list[np.ndarray]:
    """The middles of the hips, the hocks, the shoulders and the wrists."""
    return middles(bones, mapping, "thigh", "foot", "upper_arm", "hand")


def stands_on_four(bones: Bones, mapping: Mapping) -> bool:
    hips, hocks, shoulders, wrists = girdles(bones, mapping)
    return _is_table(hips - hocks, shoulders - wrists, shoulders - hips)


def _paws_hang_right(bones: Bones, mapping: Mapping) -> bool:
    """A name such as "toe" fits the front legs as well as the hind."""
    return not any(
        f"{joint}.{side}" in mapping and bones.is_above(mapping[f"{other[0]}.{side}"], mapping[f"{joint}.{side}"])
        for leg, other in ((HIND, FORE), (FORE, HIND)) for joint in leg[1:] for side in SIDES)


def _is_table(hind: np.ndarray, fore: np.ndarray, trunk: np.ndarray) -> bool:
    """Both pairs of legs go the same way, and the trunk lies across them."""
    return bool(unit(hind) @ unit(fore) > 0.5 and abs(unit(trunk) @ unit(unit(hind) + unit(fore))) < 0.6
                and length(trunk) > 0.4 * length(hind) and 0.4 * length(hind) < length(fore) < 2.5 * length(hind))


def _legs_by_structure(bones: Bones) -> Mapping:
    options = [(_likeness(bones, *pair), *pair) for pair in permutations(mirrored_pairs(bones), 2)]
    likeness, hind, fore = max(options, key=lambda option: option[0], default=(0, None, None))
    if not likeness or hind is None or fore is None:
        return {}
    forward, up = _axes(hind, fore)
    floor, left = hind.middles[-1] @ up, np.cross(up, forward)
    height = hind.middles[0] @ up - floor
    mapping: Mapping = {}
    for pair, joints in ((hind, HIND), (fore, FORE)):
        points = pair.middles[:MOST_LEG_BONES]
        apart = length(pair.points[0] - pair.points[1])
        astray = np.abs((points - pair.middles[-1]) @ forward) / height + (apart < 0.3 * apart[-1])[:len(points)]
        picks = _leg((points @ up - floor) / height, astray, HEIGHTS[joints])
        for side, chain in zip(SIDES if pair.across @ left > 0 else SIDES[::-1], pair.chains, strict=True):
            mapping |= {f"{joint}.{side}": chain[pick] for joint, pick in zip(joints, picks, strict=False)}
            if pair is fore and picks[0]:
                mapping[f"shoulder.{side}"] = chain[picks[0] - 1]
        height = max(points[picks[0]] @ up - floor, height / 2)
    return mapping


def _axes(hind: Pair, fore: Pair) -> tuple[np.ndarray, np.ndarray]:
    """Forward and up, by the floor that the four paws lie on."""
    forward = unit(fore.middles[-1] - hind.middles[-1])
    up = unit(np.cross(forward, hind.across))
    return forward, up if up @ (hind.middles[0] - hind.middles[-1]) > 0 else -up


def _likeness(bones: Bones, hind: Pair, fore: Pair) -> float:
    """0 if these can't be an animal's legs. Its front is where the toes point and the head is held."""
    nested = are_nested(bones, hind, fore)
    legs = [pair.middles[0] - pair.middles[-1] for pair in (hind, fore)]
    trunk = fore.middles[-1] - hind.middles[-1]
    if nested or abs(hind.across @ fore.across) < 0.9 or not _is_table(legs[0], legs[1], trunk):
        return 0
    forward, up = _axes(hind, fore)
    if min(leg @ up / pair.reach for leg, pair in zip(legs, (hind, fore), strict=True)) < 0.5:
        return 0
    toes = sum(unit(pair.middles[-1] - pair.middles[-2]) @ forward for pair in (hind, fore))
    heads = bones.matrices[:, :3, 3]
    highest = heads[(heads @ up).argmax()] - (hind.middles[-1] + fore.middles[-1]) / 2
    return hind.reach * fore.reach * (1 + 0.1 * toes + 0.05 * np.sign(highest @ forward))


def _leg(heights: np.ndarray, astray: np.ndarray, usual: np.ndarray) -> tuple[int, ...]:
    """A leg starts about over its paw, as a pelvis bone or a shoulder blade need not."""
    count = min(len(heights), len(usual))
    return min(combinations(range(len(heights)), count),
               key=lambda picks: np.square(heights[list(picks)] - usual[:count]).sum() + astray[picks[0]] ** 2)


def _completed(bones: Bones, found: Mapping) -> Mapping:
    """Once the legs are known, the hierarchy shows the trunk, and whatever names did not of the head and tail."""
    if any(f"{joint}.{side}" not in found for joint in ("thigh", "foot", "upper_arm", "hand") for side in SIDES):
        return found
    hips, hocks, shoulders, wrists = girdles(bones, found)
    forward, left = unit(shoulders - hips), unit(bones.head(found["thigh.L"]) - bones.head(found["thigh.R"]))
    up = unit(hips - hocks + shoulders - wrists)
    slight = 0.04 * length(shoulders - hips)

    def branch(limb: str, way: np.ndarray) -> list[str]:
        """The chain on the middle line that goes farthest that way, from the trunk at a pair of limbs."""
        trunk = {*bones.ancestors(found["thigh.L"]), *bones.ancestors(found["upper_arm.L"])}
        start = bones.head(found[limb]) @ way
        central = [bone for bone in bones.deforming or bones.parents if bone not in trunk
                   and abs((bones.head(bone) - hips) @ left) < slight and bones.head(bone) @ way > start]
        if not central:
            return []
        end = max(sorted(central), key=lambda bone: bones.head(bone) @ way)
        return [bone for bone in (*bones.ancestors(end)[::-1], end) if bone not in trunk]

    mapping = dict(found)
    neck = branch("upper_arm.L", forward + up / 2)
    if neck and "head" not in mapping:
        forks = [bone for bone in neck if len(bones.children[bone]) > 1]
        mapping["head"] = max(forks, key=lambda bone: len(bones.children[bone])) if forks else neck[-1]
    if "head" not in mapping:
        return mapping
    extras = {"neck": neck[0]} if mapping["head"] in neck[1:] else {}
    extras |= _face(bones, mapping["head"], np.array([forward, left, up]) / slight)
    skull = bones.parents[mapping["head"]]
    if skull and "head" not in found and skull in neck[1:] and split(mapping["head"])[1] == ("face",):
        mapping["head"] = skull  # its child only gathers the bones of the face
    if "tail1" not in mapping and (tail := branch("thigh.L", -forward)):
        tail = main_chain(bones, tail[0])
        extras |= {joint: tail[place * max(len(tail), 4) // 4] for place, joint in enumerate(TAIL[:len(tail)])}
    return with_trunk(bones, {slot: bone for slot, bone in extras.items() if bone not in found.values()} | mapping)


def _face(bones: Bones, head: str, axes: np.ndarray) -> Mapping:
    """`axes` measure in units of what is too slight to count."""
    at = {bone: axes @ (bones.head(bone) - bones.head(head)) for bone in bones.children[head]}
    central = [bone for bone, (_, left, _) in at.items() if abs(left) < 1 and not split(bone)[0]]
    jaws = [bone for bone in central if at[bone][2] < 0 and (len(central) > 1 or at[bone][2] < -at[bone][0] / 2)]
    found = {"jaw": min(jaws, key=lambda bone: at[bone][2])} if jaws else {}
    for side, outward in zip(SIDES, (1, -1), strict=True):
        if ears := [bone for bone, (ahead, left, up) in at.items() if left * outward > 1 and up > ahead]:
            found[f"ear.{side}"] = max(ears, key=lambda bone: at[bone][2])
    return found
