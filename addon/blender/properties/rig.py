import bpy
from bpy.props import EnumProperty, PointerProperty, StringProperty

from ...body.rig.mapping import SLOTS, field_of
from .options import OVERRIDABLE

FINGER_ROLE = "is this part of the finger, counted from the palm"
ROLES = {
    "hips": "carries the legs and the trunk, and takes the character's travel",
    "spine": "bends the lower back",
    "chest": "bends the middle of the back",
    "upper_chest": "carries the shoulders and the neck",
    "neck": "starts at the base of the neck",
    "head": "turns the head",
    "thigh": "starts at the hip",
    "shin": "starts at the knee",
    "foot": "starts at the ankle, or a dog's hock",
    "toe": "starts at the ball of the foot",
    "shoulder": "is the collar bone, or a dog's shoulder blade",
    "upper_arm": "starts at the shoulder",
    "forearm": "starts at the elbow",
    "hand": "starts at the wrist",
    "paw": "is a dog's front paw",
    "jaw": "opens a dog's mouth",
    "ear": "turns a dog's ear",
    **{f"tail{number}": "is this part of a dog's tail, counted from the rump" for number in range(1, 5)},
    "foot_ik": "the leg's IK reaches for, on a control rig",
    "knee_pole": "the knee points at, on a control rig",
    "hand_ik": "the arm's IK reaches for, on a control rig",
    "elbow_pole": "the elbow points at, on a control rig",
}


class BoneNames(bpy.types.PropertyGroup):
    """A field for each slot, such as `thigh_l`. Unlike a collection's items, fields are safe in library overrides."""


BoneNames.__annotations__ = {
    field_of(slot): StringProperty(
        name=slot, override=OVERRIDABLE,
        description=f"The bone that {ROLES.get(slot.split('.')[0], FINGER_ROLE)}")
    for slot in SLOTS
}


class RigSettings(bpy.types.PropertyGroup):
    """Which bone plays each joint."""

    bones: PointerProperty(type=BoneNames, override=OVERRIDABLE)
    kind: EnumProperty(
        name="Body", description="The standard body that the bones are mapped to", options=set(), override=OVERRIDABLE,
        items=[("human", "Human", "Two legs and two arms", 0), ("dog", "Dog", "Four legs", 1)])
    source: StringProperty(name="Recognised By", description="Where the mapping came from", override=OVERRIDABLE)
    roster: StringProperty(options={"HIDDEN"}, override=OVERRIDABLE)  # JSON of the bones' names, and their parents
    floor: EnumProperty(
        name="Floor", description="The level that the character starts on", options=set(), override=OVERRIDABLE,
        items=[("SOLES", "Soles at Rest", "Where the soles are in the rest pose", 0),
               ("ORIGIN", "Object Origin", "The object's origin, for a rig whose rest pose is off the floor", 1)])


CLASSES = (BoneNames, RigSettings)
