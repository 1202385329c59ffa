"""How a character is captured: its performer's sensors, the parts that are recorded, and the clean-up."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...body.rig.mapping import field_of
from ...capture.captured import PARTS
from ...capture.cleanup.options import Cleanup
from ...capture.converter.wearable import WEARABLE, worn_on
from .options import FIXED, OVERRIDABLE

POSES = (("STAND", "Stand", "Upright with the feet parallel, the arms hanging and the palms to the thighs", 0),
         ("A", "A", "Upright with the feet parallel and the straight arms halfway out, palms down", 1),
         ("T", "T", "Upright with the feet parallel and the arms straight out sideways, palms down", 2))


def _length(name: str, ends: str) -> FloatProperty:
    return FloatProperty(name=f"{name} (m)", description=f"From {ends}. At zero it follows from the height", min=0,
                         max=1, step=1, precision=3, **FIXED)


class WornSensors(bpy.types.PropertyGroup):
    __annotations__ = {field_of(joint): StringProperty(
        name=worn_on(joint), maxlen=64, **FIXED,
        description="The id of the sensor that is strapped on here. With none given, a layout is chosen that fits")
        for joint in WEARABLE}


class RecordedParts(bpy.types.PropertyGroup):
    __annotations__ = {part: BoolProperty(
        name=part.replace("_", " ").title(), default=True, **FIXED,
        description="Key the legs, and the body's travel" if part == "legs" else f"Key the {part.replace('_', ' ')}")
        for part in PARTS}


class CaptureSettings(bpy.types.PropertyGroup):
    sensors: PointerProperty(type=WornSensors, override=OVERRIDABLE)
    pose: EnumProperty(name="Pose", description="How the performer stands to calibrate", items=POSES, **FIXED)
    height: FloatProperty(
        name="Height (m)", min=0, max=3, step=1, **FIXED,
        description="The performer's, in metres. At zero it is estimated from the head sensor's place, or else is 1.75")
    upper_arm: _length("Upper Arm", "the shoulder joint to the elbow")
    forearm: _length("Forearm", "the elbow to the wrist")
    thigh: _length("Thigh", "the hip joint to the knee")
    shin: _length("Shin", "the knee to the ankle")
    emitter_height: FloatProperty(
        name="Emitter Up (m)", min=0, max=10, step=1, **FIXED,
        description="In metres above the floor. It serves to estimate the height when the legs wear no sensors")
    knows_emitter: BoolProperty(
        name="Emitter Rotation", **FIXED,
        description="Give the emitter's rotation, as when it is not level. Otherwise its heading is worked out")
    emitter: FloatVectorProperty(
        name="Emitter Rotation", subtype="EULER", soft_min=-3.1416, soft_max=3.1416, **FIXED,
        description="About the calibrating performer's forward (X), left (Y) and up (Z)")
    calibration: StringProperty(options={"HIDDEN"}, override=OVERRIDABLE)  # JSON, with its version

    parts: PointerProperty(type=RecordedParts, override=OVERRIDABLE)
    keep_others: BoolProperty(
        name="Keep Other Parts", default=True, **FIXED,
        description="Parts that are not recorded get a copy of the keys that they play now")

    smoothing: FloatProperty(
        name="Smoothing", unit="TIME_ABSOLUTE", default=Cleanup.smoothing, min=0, soft_max=0.3, max=1, step=1,
        precision=3, description="Remove shaking that goes to and fro within this time. At zero, none. Up to 0.04 s it "
        "takes only noise, and above that spikes too", **FIXED)
    longest_gap: FloatProperty(
        name="Fill Gaps", unit="TIME_ABSOLUTE", default=Cleanup.longest_gap, min=0, soft_max=2, max=10, step=10,
        description="Bridge lost samples for up to this long. Through a longer gap the pose holds", **FIXED)
    joint_limits: BoolProperty(
        name="Joint Limits", default=Cleanup.joint_limits, **FIXED,
        description="Keep each joint within 10 degrees of what an ordinary body can do")
    lock_feet: BoolProperty(
        name="Lock Feet", default=Cleanup.lock_feet, description="Keep planted feet still and on the floor", **FIXED)
    clear_arms: BoolProperty(
        name="Clear Arms", default=Cleanup.clear_arms, **FIXED,
        description="Swing hanging arms out as far as this character's trunk needs")
    thinning: FloatProperty(
        name="Thinning", default=Cleanup.thinning, min=0, soft_max=20, max=100, step=50, precision=1, **FIXED,
        description="How far fewer keys may stray: 1 is 0.15 degrees, and much less in the legs. At zero, every frame "
        "is keyed")

    def _row(self) -> int:
        return next((row for row, action in enumerate(bpy.data.actions) if action == self.take), -1)

    def _choose(self, row: int) -> None:
        self.take = bpy.data.actions[row] if 0 <= row < len(bpy.data.actions) else None

    owner: StringProperty(options={"HIDDEN"}, override=OVERRIDABLE)  # by which its takes know it under any name
    take: PointerProperty(type=bpy.types.Action, override=OVERRIDABLE)
    take_row: IntProperty(name="Take", description="The take that the buttons act on", get=_row, set=_choose,
                          options=set())  # not overridable: a row means another action in each session


CLASSES = (WornSensors, RecordedParts, CaptureSettings)
ON_OBJECT = {"capture": CaptureSettings}
