import math

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from .options import FIXED

PROP_VERSION = 1
POINT = {"subtype": "TRANSLATION", "soft_min": -10_000, "soft_max": 10_000, **FIXED}
KINDS = (
    ("PORTABLE", "Portable", "Can be picked up, handed over, thrown or kicked", "MESH_UVSPHERE", 1),
    ("DOOR", "Door", "Swings on a hinge, by its handle", "MOD_SOLIDIFY", 2),
    ("SEAT", "Seat", "Can be sat on", "SNAP_FACE", 3),
)


class PropSettings(bpy.types.PropertyGroup):
    """Points are in the object's own space, so that they move and scale with it."""

    version: IntProperty(**FIXED)  # 0 unless the object is marked
    kind: EnumProperty(name="Kind", description="What characters do with this object", items=KINDS, **FIXED)
    use_grip: BoolProperty(
        name="Fixed Grip",
        description="Always hold it at one point, such as a handle. Off, a hand takes it by its side",
        **FIXED,
    )
    grip: FloatVectorProperty(
        name="Grip", description="Where the hand holds it, in the object's own space", **POINT)
    rolls: BoolProperty(name="Rolls", description="Bounce and roll like a ball. Off, it tumbles and slides", **FIXED)
    hinge: FloatVectorProperty(
        name="Hinge", description="A point on the upright line that it swings round, in the object's own space",
        **POINT)
    handle: FloatVectorProperty(
        name="Handle", description="Where a hand holds it, in the object's own space. The other face gets one too",
        **POINT)
    clockwise: FloatProperty(
        name="Clockwise", description="How far it can swing clockwise, seen from above", subtype="ANGLE",
        default=math.pi / 2, min=0, max=math.pi, **FIXED)
    anticlockwise: FloatProperty(
        name="Anticlockwise", description="How far it can swing anticlockwise, seen from above", subtype="ANGLE",
        default=math.pi / 2, min=0, max=math.pi, **FIXED)
    surface: FloatVectorProperty(
        name="Surface", description="The middle of what is sat on, in the object's own space", **POINT)
    facing: FloatProperty(
        name="Facing", description="The way that a sitter faces, from the object's front", subtype="ANGLE", step=1500,
        soft_min=-math.tau, soft_max=math.tau, **FIXED)
    has_back: BoolProperty(
        name="One Way Only", description="Always sit facing this way. Off, any side will do, as on a stool", **FIXED)
    handedness: IntProperty(options={"HIDDEN"})  # when it was marked: 1, or -1 if it was mirrored. 0 if not known

    @property
    def is_marked(self) -> bool:
        return self.version > 0

    @property
    def swing_now(self) -> tuple[float, float]:
        """From and to, anticlockwise. An object that has been mirrored since it was marked swings the other way."""
        return (-self.anticlockwise, self.clockwise) if self._is_flipped else (-self.clockwise, self.anticlockwise)

    @property
    def facing_now(self) -> float:
        """Blender takes a mirrored object for one whose axes all point the other way."""
        return math.pi - self.facing if self._is_flipped else self.facing

    @property
    def _is_flipped(self) -> bool:
        return self.handedness == (1 if self.id_data.matrix_world.is_negative else -1)


CLASSES = (PropSettings,)
