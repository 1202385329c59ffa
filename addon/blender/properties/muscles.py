"""`Object.personae.muscles`: a rig's muscles, and how they are simulated and baked."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from mathutils import Matrix

from ...muscle.tissue import LEAST, MOST, TISSUES, Tissue
from .options import FIXED, OVERRIDABLE

CUSTOM = len(TISSUES)


def bone_space(bone: bpy.types.Bone) -> Matrix:
    """From the bone's axes and length to the armature's space. Points kept in it outlast Apply Scale."""
    return bone.matrix_local @ Matrix.Scale(bone.length, 4)


def _stay_in_place(point: "MusclePoint", _context: bpy.types.Context) -> None:
    bones = point.id_data.data.bones
    if point.bone in bones:
        if point.measured_in in bones:
            point.place = bone_space(bones[point.bone]).inverted() @ bone_space(bones[point.measured_in]) @ point.place
        point.measured_in = point.bone


def _number(name: str, description: str, default: float, least: float, most: float, **more: Any) -> Any:
    return FloatProperty(name=name, description=description, default=default, min=least, max=most,
                         override=OVERRIDABLE, **{"options": set(), "subtype": "FACTOR"} | more)


def _parameter(field: str, description: str) -> Any:
    return _number(field.replace("_", " ").title(), description, *(getattr(each, field) for each in (
        Tissue(), LEAST, MOST)), soft_max=min(getattr(MOST, field), 4))


def _tissue(settings: "MuscleSettings") -> int:
    return next((number for number, tissue in enumerate(TISSUES.values()) if all(
        abs(getattr(settings, field) - value) < 1e-4 for field, value in tissue._asdict().items())), CUSTOM)


def _set_tissue(settings: "MuscleSettings", number: int) -> None:
    if number != CUSTOM:
        for field, value in list(TISSUES.values())[number]._asdict().items():
            setattr(settings, field, value)


class MusclePoint(bpy.types.PropertyGroup):
    bone: StringProperty(name="Bone", description="The bone that carries this point", update=_stay_in_place)
    measured_in: StringProperty(options={"HIDDEN"})
    place: FloatVectorProperty(name="Place", description="In the bone's axes and length", subtype="XYZ", soft_min=-2,
                               soft_max=2, options=set())
    handle: PointerProperty(type=bpy.types.Object, options={"HIDDEN"})  # stands for it while it is edited


class MuscleBelly(bpy.types.PropertyGroup):
    line: CollectionProperty(type=MusclePoint)
    bed: PointerProperty(type=MusclePoint)
    origin_tendon: _number("Origin Tendon", "The share of the line that is tendon, at its start", 0.1, 0, 0.9)
    insertion_tendon: _number("Insertion Tendon", "The share of the line that is tendon, at its end", 0.1, 0, 0.9)
    width: _number("Width", "The radius along the skin, as a share of the line's length", 0.08, 1e-4, 10,
                   soft_max=0.4, precision=3)
    thickness: _number("Thickness", "The radius toward the skin, as a share of the line's length", 0.06, 1e-4, 10,
                       soft_max=0.4, precision=3)
    shape: StringProperty(options={"HIDDEN"})  # JSON
    relaxed: FloatProperty(default=1, min=1, options={"HIDDEN"})


class Muscle(bpy.types.PropertyGroup):
    bellies: CollectionProperty(type=MuscleBelly, override=OVERRIDABLE)
    bulk: _number("Bulk", "Times this muscle's girth. More swells the skin more, and 0 turns it off", 1, 0, 3)
    tone: _number("Tone", "Times this muscle's firmness. More jiggles less and faster", 1, 0.2, 5, soft_max=3)
    tension: _number("Tension", "Flexes this muscle without moving a joint. Key it", 0, 0, 1, options={"ANIMATABLE"})


class MuscleSettings(bpy.types.PropertyGroup):
    version: IntProperty(options={"HIDDEN"}, override=OVERRIDABLE)
    muscles: CollectionProperty(type=Muscle, override=OVERRIDABLE)
    active: IntProperty(name="Muscle", description="The muscle being edited", min=0, options=set(),
                        override=OVERRIDABLE)
    belly: IntProperty(name="Belly", description="Which of the muscle's bellies is shown", default=1, min=1, max=12,
                       **FIXED)
    show_anatomy: BoolProperty(
        name="Anatomy View", options=set(), override=OVERRIDABLE,
        description="Show bellies, tendons and bones while it is active: yellow is contracted, and blue stretched")
    bulk: _number("Bulk", "Times every muscle's girth. More swells the skin more; the rest pose stays", 1, 0, 3)
    tone: _number("Tone", "Times every muscle's firmness. More jiggles less and faster", 1, 0.2, 5, soft_max=3)
    tension: _number("Tension", "Flexes all muscles without moving a joint. Key it", 0, 0, 1, options={"ANIMATABLE"})
    tissue: EnumProperty(
        name="Tissue", description="A preset for the six parameters of the simulation", get=_tissue, set=_set_tissue,
        options=set(), items=[
            ("athletic", "Athletic", "Firm, and settles at once"), ("average", "Average", "An ordinary body"),
            ("soft", "Soft", "Heavy and loose"), ("cartoon", "Cartoon", "Wobbles for a second or more"),
            ("custom", "Custom", "Set under Simulation")])
    elasticity_along: _parameter("elasticity_along", "Times the stiffness of the springs from slice to slice")
    elasticity_around: _parameter("elasticity_around", "Times the stiffness of the springs round each slice")
    curvature_along: _parameter("curvature_along", "Times a belly's resistance to bending along its length")
    curvature_around: _parameter("curvature_around", "Times a slice's resistance to denting")
    mass: _parameter("mass", "Times the mass of the flesh. More swings farther and slower")
    damping: _parameter("damping", "How soon jiggle dies away. At 1 there is no swing back")
    slices: IntProperty(name="Slices", description="Rings of masses along each belly. More bake slower", default=5,
                        min=3, max=12, **FIXED)
    points: IntProperty(name="Points", description="Masses in each slice. More bake slower", default=6, min=4, max=16,
                        **FIXED)
    use_drivers: BoolProperty(
        name="Drive by Joints", options=set(), override=OVERRIDABLE,
        description="Bake the bulges as drivers on the joints' angles, so that they follow posing by hand")
    with_bake: BoolProperty(name="With Every Bake", description="Bake the muscles whenever the character is baked",
                            **FIXED)
    summary: StringProperty(options={"HIDDEN"}, override=OVERRIDABLE)  # of the last bake, and its notes: a line each


CLASSES = (MusclePoint, MuscleBelly, Muscle, MuscleSettings)
ON_OBJECT = {"muscles": MuscleSettings}
