"""Finds the rigid parts that Blender's glTF importer has put in the wrong place.

On a scaled armature, its default Bone Dir divides each bone's length by the scale. It still hangs meshes from the tail
that the bone had before, so they lie too far back along the bone by the length that was lost.
"""

import math

import bpy
import numpy as np

from .skin import read_parts

LEAST_SCALE = 2.0  # below it, a bone may well be that short by design


def import_warning(rig: bpy.types.Object) -> str:
    """Empty unless bones have just that length, and their meshes would fit them better with the loss made good."""
    scale = abs(rig.scale[0])
    if scale < LEAST_SCALE:
        return ""
    astray = mended = 0.0
    for part in read_parts(rig, frozenset()):
        bone = rig.data.bones.get(part.parent_bone)
        if bone is None or not len(part.points):
            continue
        head, length = bone.head_local, bone.length * scale
        ends = [child.head_local for child in bone.children
                if math.isclose((child.head_local - head).length, length, rel_tol=0.01)]
        if ends:
            centre = part.matrix[:3, :3] @ (part.points.min(axis=0) + part.points.max(axis=0)) / 2 + part.matrix[:3, 3]
            off = centre - np.array(head + ends[0]) / 2
            astray += math.hypot(*off)
            mended += math.hypot(*off + np.array(bone.tail_local - head) * (scale - 1))
    if astray <= 1.5 * mended:
        return ""
    return (f'The glTF importer has put the rigid parts of "{rig.name}" out of place. Import the file again with '
            "Bone Dir set to Temperance")
