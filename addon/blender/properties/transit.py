"""`Object.personae.smart` and `Scene.personae.transit`."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from .options import FIXED

SMART_VERSION = 1
KINDS = (
    ("DOOR", "Door", "Slides or swings open for whoever comes", 1),
    ("GATE", "Gate", "Lets one through at a time, from a queue. Its moving parts swing about their origins", 2),
    ("ESCALATOR", "Escalator", "Carries people along its length. Its moving parts are its steps", 3),
    ("LIFT", "Lift", "A car that serves each floor beside its shaft. Its moving parts slide open", 4),
    ("SIGNAL", "Signal", "Governs the nearest crosswalk, and lights the lamps among its children", 5),
    ("CAR", "Car", "Drives about the roads", 6),
    ("BUS", "Bus", "Drives round its stops, and takes passengers. Its moving parts slide open", 7),
    ("BICYCLE", "Bicycle", "Rides about the roads and cycle paths", 8),
    ("PART", "Moving Part", "A flap, a leaf or a step of the smart object that is its parent", 9),
    ("LAMP", "Lamp", "Is shown only while the signal that is its parent gives its color", 10),
)
VEHICLES = ("CAR", "BUS", "BICYCLE")


class SmartSettings(bpy.types.PropertyGroup):
    version: IntProperty(**FIXED)  # 0 until it is marked
    kind: EnumProperty(name="Smart Object", description="What it does for those who pass",
                       items=(("NONE", "None", "It does nothing", 0), *KINDS), **FIXED)
    front: EnumProperty(
        name="Front", description="The side that a vehicle drives toward, a lift opens on, or a gate is entered from",
        items=[(name, name, f"Its own {name} axis", at) for at, name in enumerate(("-Y", "Y", "X", "-X"))], **FIXED)
    speed: FloatProperty(name="Speed", description="How fast it goes. At zero, as is usual for its kind",
                         unit="VELOCITY", min=0, soft_max=2500, max=10_000, step=10, **FIXED)
    wait: FloatProperty(name="Wait", description="Seconds that each stands at the gate before it opens", default=0.8,
                        unit="TIME_ABSOLUTE", min=0, soft_max=10, max=600, step=10, **FIXED)
    green: FloatProperty(name="Green", description="Seconds for which vehicles may go", default=12,
                         unit="TIME_ABSOLUTE", min=2, soft_max=60, max=600, step=100, **FIXED)
    reverse: BoolProperty(name="Runs Down", description="Carry people down, or the other way if it is level", **FIXED)
    swings: BoolProperty(name="Swings", description="Turn about its origin. Off, slide aside", **FIXED)
    has_queue: BoolProperty(name="Queue", description="People line up, and go through one at a time", **FIXED)
    stops: StringProperty(
        name="Stops", description="The names of places in order, with commas between. Without any, all bus stops. "
        "Buses with the same stops are one line", **FIXED)
    colour: EnumProperty(
        name="Shows", description="When it is lit",
        items=(("red", "Red", "Vehicles stop", 0), ("amber", "Amber", "Vehicles stop if they can", 1),
               ("green", "Green", "Vehicles go", 2), ("wait", "Wait", "People wait", 3),
               ("walk", "Walk", "People cross", 4)), **FIXED)
    wheelchair: BoolProperty(
        name="Wheelchair Routes", description="This character takes lifts and ramps, and never stairs or escalators",
        **FIXED)


class TransitSettings(bpy.types.PropertyGroup):
    keeps_left: BoolProperty(name="Keep Left", description="Vehicles drive on the left", options=set())


CLASSES = (SmartSettings, TransitSettings)
ON_OBJECT = {"smart": SmartSettings}
ON_SCENE = {"transit": TransitSettings}
