"""Which bone is which joint."""

from collections.abc import Iterable

from ..rotation import unit
from ..skeleton import FINGERS, HUMAN, SIDES, Skeleton
from .bones import Bones
from .fingers import find_fingers
from .mapping import LIMBS, REQUIRED, Mapping, fault, middles, missing
from .names import by_names
from .structure import by_structure
from .tables import Table
from .trunk import with_middle_toes, with_trunk


def recognise(bones: Bones, tables: Iterable[Table], saved: Iterable[Table] = ()) -> tuple[Mapping, str]:
    """The best mapping, which may be incomplete, and where it came from. A saved mapping that fits wins."""
    if found := by_saved(bones, saved, HUMAN):
        return found
    mapping, source = by_names(bones, tables)
    mapping = with_trunk(bones, mapping)
    if fault(bones, mapping) or not is_symmetric(bones, mapping):
        shaped = with_trunk(bones, by_structure(bones))
        if _is_better(bones, shaped, mapping):
            mapping, source = shaped, "structure"
    for side in SIDES:
        if f"forearm.{side}" in mapping and not any(f"{finger}1.{side}" in mapping for finger in FINGERS):
            mapping |= find_fingers(bones, mapping, side)
    return with_middle_toes(bones, mapping), source


def by_saved(bones: Bones, saved: Iterable[Table], skeleton: Skeleton) -> tuple[Mapping, str] | None:
    for table in sorted(saved, key=lambda table: -len(table.bones)):
        mapping = {slot: names[0] for slot, names in table.bones.items()}
        if table.kind == skeleton.kind and not fault(bones, mapping, skeleton) and is_symmetric(bones, mapping):
            return mapping, table.name
    return None


def stands_upright(bones: Bones, mapping: Mapping) -> bool:
    """The trunk carries on from the legs, as a four-legged animal's does not."""
    feet, hips, shoulders = middles(bones, mapping, "foot", "thigh", "upper_arm")
    return bool(unit(hips - feet) @ unit(shoulders - hips) > 0.45)


def _is_better(bones: Bones, shaped: Mapping, named: Mapping) -> bool:
    if sum(joint in named for joint in LIMBS) < len(LIMBS) - 2:
        return len(missing(shaped)) < len(missing(named))
    # Names that explain nearly every limb are believed: shape must not fill a gap by taking a neck for a head.
    optional = {bone for slot, bone in named.items() if slot not in REQUIRED}
    return not fault(bones, shaped) and is_symmetric(bones, shaped) and not any(
        shaped[joint] in optional for joint in ("head", *LIMBS))


def is_symmetric(bones: Bones, mapping: Mapping) -> bool:
    """Names such as Bone.012 fit any rig, so see that they give limbs of matching lengths."""
    for start, end in (("thigh", "shin"), ("shin", "foot"), ("upper_arm", "forearm")):
        lengths = [bones.distance(mapping[f"{start}.{side}"], mapping[f"{end}.{side}"]) for side in SIDES]
        if min(lengths) < 0.7 * max(lengths):
            return False
    return True
