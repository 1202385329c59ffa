"""`Object.personae.crowd` on a crowd's empty, and `Object.personae.member` on its keyed characters."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
)

from ..nodes.fields import FRAMES
from ..nodes.places import places_field
from .options import OVERRIDABLE

FORMAT_VERSION = 1
MOST_PEOPLE = 50_000
FORMS = (("AUTO", "Automatic", "Keyed up to 300 people, and instanced beyond that or in a very long shot", 0),
         ("KEYED", "Keyed", "Each is an armature with a tree of its own and planted feet", 1),
         ("INSTANCED", "Instanced", "Geometry Nodes show all of them, over stored tracks", 2))
PEOPLE_LABEL = "personae_people"  # a custom property of the object that shows instanced members


class CrowdOrder(bpy.types.PropertyGroup):
    frame: IntProperty(name="Frame", description="From when the order holds, until a later one", options=set(),
                       **FRAMES)
    kind: EnumProperty(
        name="Order", description="What the crowd is to do", options=set(),
        items=(("GO", "Go To", "Gather round an object and follow it, or go to a place and stay in it", 0),
               ("FLEE", "Flee From", "Hurry away from an object, and keep away", 1),
               ("STOP", "Stop", "Stand still", 2),
               ("ROAM", "Roam", "Go back to their own errands", 3)))
    target: PointerProperty(name="Object", description="What to go to, or flee from", type=bpy.types.Object)
    place: places_field("Place", "The name, type or label of where to go, if there is no object")
    share: FloatProperty(name="Share", description="How much of the crowd obeys", subtype="FACTOR", default=1, min=0,
                         max=1, options=set())


class CrowdLook(bpy.types.PropertyGroup):
    """A body and its colors, which many instanced members share."""

    source: PointerProperty(type=bpy.types.Object)  # none for a mannequin
    body: IntProperty()  # which of the mannequins; negative for a source
    colours: IntProperty()
    poses: PointerProperty(type=bpy.types.Object)
    cycle: FloatProperty()  # the length of two steps


def _lock_members(settings: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    for obj in context.scene.objects:
        if obj.personae.member.crowd == settings.id_data:
            obj.personae.locked = settings.locked


class CrowdSettings(bpy.types.PropertyGroup):
    version: IntProperty(options={"HIDDEN"})  # 0 on what is no crowd
    amount: EnumProperty(
        name="By", description="How the number of people is given", options=set(),
        items=(("COUNT", "Count", "So many people", 0), ("DENSITY", "Density", "So many to a square metre", 1)))
    count: IntProperty(name="Count", description="How many people", default=30, min=1, soft_max=10_000, options=set())
    density: FloatProperty(name="Density", description="People to a square metre of walkable floor", default=0.1,
                           min=0.0001, max=2, soft_max=1, step=1, precision=3, options=set())
    where: places_field("Start In", "Names, types or labels of places, with commas between. Without any, everywhere")
    characters: PointerProperty(name="Characters", description="Copy the characters in this collection. Without one, "
                                "the crowd is of mannequins", type=bpy.types.Collection)
    own_trees: BoolProperty(name="Their Own Trees", options=set(), description="Keyed copies act the tree and have "
                            "the personality of their original. Off, they go on errands")
    vary_colours: BoolProperty(name="Vary Colors", default=True, options=set(), description="Give copies other "
                               "hues in the materials that are named as clothes, or else lighter and darker shades")
    grouped: FloatProperty(name="In Groups", description="The share that walks in twos, threes and fours",
                           subtype="FACTOR", default=0.35, min=0, max=1, options=set())
    form: EnumProperty(name="Form", description="What the people are made of", items=FORMS, options=set())
    seed: IntProperty(name="Seed", description="The same seed gives the same people", min=0, options=set())
    speed: FloatProperty(name="Speed (m/s)", description="The average pace of an adult, in metres a second",
                         default=1.3, min=0.4, max=1.8, step=5, options=set())
    goals: places_field("Errands To", "Names, types or labels of places, with commas between. Without any, everywhere")
    orders: CollectionProperty(type=CrowdOrder)
    locked: BoolProperty(name="Lock", description="Keep this crowd's animation when baking. The others still see it",
                         options=set(), update=_lock_members)

    collection: PointerProperty(type=bpy.types.Collection)
    open_side: FloatProperty(options={"HIDDEN"})  # metres: of the square that it keeps to where there is no floor
    people: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)  # the instanced members' marks, and nodes
    tracks: PointerProperty(type=bpy.types.Object)
    looks: CollectionProperty(type=CrowdLook)


class Membership(bpy.types.PropertyGroup):
    crowd: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)
    party: IntProperty(name="Group", description="Members of a crowd with the same number keep together", min=0,
                       options=set())
    pace: FloatProperty(name="Pace", description="Its speed, as a share of the crowd's", default=1, min=0.3, max=1.6,
                        options=set())


CLASSES = (CrowdOrder, CrowdLook, CrowdSettings, Membership)
ON_OBJECT = {"crowd": CrowdSettings, "member": Membership}
