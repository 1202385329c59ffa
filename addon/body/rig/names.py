"""Recognition by name: each table is tried, and scored by how well its finds agree with the hierarchy."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ..skeleton import HUMAN, Skeleton
from .bones import Bones
from .mapping import REQUIRED, Mapping, mapped_parent, slots_of
from .tables import Table

_WORD = re.compile(r"[Ll]eft|[Rr]ight|LEFT|RIGHT|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_SIDES = {"l": "L", "left": "L", "r": "R", "right": "R", "c": "", "m": ""}
_SERIAL = re.compile(r"_\d+$")
_MACHINERY = ("MCH-", "ORG-")  # an exported Rigify rig keeps these, flagged as deforming like all its bones

Spelling = tuple[str, str]  # side, and the other words run together


@lru_cache(4096)
def split(name: str) -> tuple[str, tuple[str, ...]]:
    """'mixamorig:LeftUpLeg' -> ('L', ('up', 'leg'))."""
    words = [word.lower() for word in _WORD.findall(re.split("[:|]", name)[-1])]
    side = next((_SIDES[word] for word in words if _SIDES.get(word)), "")
    return side, tuple(word for word in words if word not in _SIDES)


def spellings(bones: Bones) -> dict[Spelling, list[str]]:
    """The bones that answer to each spelling, with or without the prefixes and suffixes that many of them share."""
    numbered = sum(bool(_SERIAL.search(name)) for name in bones.parents) > 0.8 * len(bones.parents)
    parts = {name: split(_SERIAL.sub("", name) if numbered else name) for name in bones.parents}
    voters = [parts[name][1] for name in bones.deforming or bones.parents if not name.startswith(_MACHINERY)]
    starts = Counter(words[:count] for words in voters for count in range(len(words)))
    ends = Counter(words[count:] for words in voters for count in range(1, len(words) + 1))
    found: dict[Spelling, list[str]] = {}
    for name, (side, words) in parts.items():
        firsts = [n for n in range(len(words)) if n == 0 or starts[words[:n]] >= min(0.4 * len(voters), 15)]
        lasts = [n for n in range(1, len(words) + 1) if n == len(words) or ends[words[n:]] >= 0.6 * len(voters)]
        for word in {"".join(words[first:last]) for first in firsts for last in lasts}:
            found.setdefault((side, word), []).append(name)
    return found


def match(bones: Bones, spelled: dict[Spelling, list[str]], table: Table, skeleton: Skeleton) -> Mapping:
    mapping: Mapping = {}
    for slot in slots_of(skeleton):
        joint, _, side = slot.partition(".")
        names = table.bones.get(slot) or table.bones.get(joint, ())
        found = [name for name in names if name in bones] if slot in table.bones else []
        for name in names:
            named_side, words = split(name)
            found += spelled.get((named_side or side, "".join(words)), [])
        if not found:
            continue
        above = mapped_parent(mapping, slot, skeleton) if slot in skeleton.index else None
        parent = mapping[above] if above else None
        taken = {*mapping.values(), *(bones.ancestors(parent) if parent else ())}
        if found := [name for name in found if name not in taken]:
            mapping[slot] = max(found, key=lambda name: (
                name.startswith("DEF-"), name in bones.deforming, parent in bones.ancestors(name)))
    return mapping


def score(bones: Bones, mapping: Mapping, skeleton: Skeleton) -> float:
    """A joint counts for more if it is required, deforms the skin, and hangs from the joint that it should."""
    total = 0.0
    for joint in skeleton.index.keys() & mapping.keys():
        above = mapped_parent(mapping, joint, skeleton)
        in_line = above is None or mapping[above] in bones.ancestors(mapping[joint])
        total += (10 if joint in REQUIRED else 1) * (1 + in_line + (mapping[joint] in bones.deforming))
    return total


def by_names(bones: Bones, tables: Iterable[Table], skeleton: Skeleton = HUMAN) -> tuple[Mapping, str]:
    """The best table's finds, and its name."""
    spelled = spellings(bones)
    finds = [(match(bones, spelled, table, skeleton), table.name) for table in tables]
    return max(finds, key=lambda find: score(bones, find[0], skeleton), default=({}, ""))
