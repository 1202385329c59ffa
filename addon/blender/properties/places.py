import math

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...world.places.place import MOST_STEPS, MOVERS
from ..clips.sources import follow_action, is_armature
from .options import FIXED, OVERRIDABLE

PLACE_VERSION = 1
LURES = (
    ("OBSTACLE", "Obstacle", "Is walked round, in place of the shape of its parent", "MESH_CUBE", 1),
    ("STAIRS", "Stairs", "Steps that fill its box and climb along its Y axis, in place of its parent", "SORTSIZE", 2),
    ("CLIP", "Clip", "Knows a clip that is played in its box", "ACTION", 3),
)


class PlaceTag(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", description="What trees call it. Without one, the object's name", **FIXED)
    kind: StringProperty(name="Type", description="The type of place", **FIXED)
    mark: IntProperty(**FIXED)  # what its faces hold in their attribute
    labels: StringProperty(
        name="Labels", description="Free words with commas between, such as park. Trees can go to them", **FIXED)
    activities: StringProperty(
        name="Activities", description="Motions that belong here, with commas between, besides those of its type and "
        "labels", **FIXED)
    own_users: BoolProperty(name="Own Users", description="Say who may use it, in place of its type", **FIXED)
    users: EnumProperty(
        name="Users", description="Who may use it", options={"ENUM_FLAG"}, default={"pedestrian", "wheelchair"},
        items=[(name, name.title(), f"For {mover.plural}", 1 << at) for at, (name, mover) in enumerate(MOVERS.items())])
    speed: FloatProperty(
        name="Speed", description="As a share of the usual speed, for fastest routes. At zero its type decides", min=0,
        soft_max=2, max=10, step=5, **FIXED)
    one_way: BoolProperty(name="One Way", description="Routes pass it in one direction only", **FIXED)
    heading: FloatProperty(
        name="Direction", description="The way that it is passed, from the object's X axis", subtype="ANGLE", step=1500,
        soft_min=-math.tau, soft_max=math.tau, **FIXED)


class Lure(bpy.types.PropertyGroup):
    kind: EnumProperty(
        name="Lure", description="What this unrendered shape tells those who walk",
        items=(("NONE", "None", "It is no lure", "NONE", 0), *LURES), **FIXED)
    steps: IntProperty(
        name="Steps", description="How many there are. At zero, one for each 17 cm", min=0, max=MOST_STEPS, **FIXED)
    action: PointerProperty(
        name="Action", description="The action to play", type=bpy.types.Action, update=follow_action)
    source: PointerProperty(
        name="Source", description="The armature that the action was made for", type=bpy.types.Object, poll=is_armature)
    on_passing: BoolProperty(
        name="Play on Passing", description="One who goes to a place through this box stops in it and plays the clip",
        **FIXED)


class ObjectPlaces(bpy.types.PropertyGroup):
    version: IntProperty(**FIXED)  # 0 until it is tagged or made a lure
    whole: PointerProperty(type=PlaceTag, override=OVERRIDABLE)
    faces: CollectionProperty(type=PlaceTag)
    is_dressing: BoolProperty(
        name="Dressing", description="Only to be seen, as road paint or leaves are: not walked on or round", **FIXED)
    lure: PointerProperty(type=Lure, override=OVERRIDABLE)


class ScenePlaces(bpy.types.PropertyGroup):
    types: PointerProperty(
        name="Types", description="A JSON text with the types of place. Without one, those of a city",
        type=bpy.types.Text)
    names: EnumProperty(
        name="By Names", description="Whether a name such as Sidewalk.001 or Main Street makes a place", options=set(),
        items=(("AUTO", "Auto", "If something is named as a sidewalk or a crosswalk. A bake that uses no other place "
                "features wants both", 0),
               ("ALWAYS", "Always", "Every object or collection that is named for a type is a place", 1),
               ("NEVER", "Never", "Only what is tagged is a place", 2)))
    colours: EnumProperty(
        name="Colors", description="What the overlay's colors tell", options=set(),
        items=(("TYPES", "Types", "A color for each type of place", 0),
               ("ISLANDS", "Islands", "A color for each part that the mover can't leave", 1)))
    show_links: BoolProperty(
        name="Links", description="Join each place to its neighbours, through their entry points", default=True,
        options=set())
    mover: EnumProperty(
        name="Mover", description="Whose links, islands and test route are shown", options=set(),
        items=[(name, name.title(), f"For {mover.plural}", at) for at, (name, mover) in enumerate(MOVERS.items())])
    start: PointerProperty(name="From", description="Where the test route starts", type=bpy.types.Object)
    via: PointerProperty(name="Via", description="What the test route passes, if anything", type=bpy.types.Object)
    goal: PointerProperty(name="To", description="Where the test route ends", type=bpy.types.Object)
    fastest: BoolProperty(name="Fastest", description="Take the fastest way. Off, the shortest", options=set())


CLASSES = (PlaceTag, Lure, ObjectPlaces, ScenePlaces)
ON_OBJECT = {"place": ObjectPlaces}
ON_SCENE = {"places": ScenePlaces}
