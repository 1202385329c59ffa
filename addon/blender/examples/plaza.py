"""Cheerful Joy has a present for gloomy Gus, while a crowd goes by. Once he has it, he walks like another man"""

import bpy

from ..crowds.populate import add_crowd
from ..mannequin import add_dog
from ..objects import add_object
from ..trees.grow import grow
from ..trees.steps import add_step
from . import cameras, look, troupe
from .plaza_set import add_plaza

SECONDS = 11


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    present = add_plaza(scene, look.open_set(scene, "Plaza", SECONDS))
    cameras.add_camera(scene, (-0.1, -6.6, 1.9), (-0.1, 0, 1.13), 42)
    crowd = add_crowd(context, 14, "Passers-By", form="KEYED", where="Promenade", goals="Promenade", grouped=0.2)
    for obj in crowd.personae.crowd.collection.objects:
        obj.display.show_shadows = False  # they hardly show from here, and would double the time to draw

    def mark(name: str, x: float, y: float) -> bpy.types.Object:
        spot = add_object(scene.collection, name)
        spot.location, spot.empty_display_size = (x, y, 0), 0.2
        return spot

    gus = troupe.add_person(context, "Gus", 2.4, 0.1, -80, height=1.86, build=0.55, shirt=(0.08, 0.17, 0.5),
                            shorts=troupe.KHAKI, skin=troupe.BROWN, hair=troupe.BLACK, personality="gloomy")
    dog = add_dog(context, "Biscuit", (2.6, -0.55, 0), height=0.45, collar=(0.05, 0.4, 0.6))
    joy = troupe.add_person(context, "Joy", -1.3, 0.45, -70, height=1.66, build=0.35, shirt=(0.95, 0.6, 0.03),
                            shorts=troupe.DENIM, skin=troupe.PALE, hair=troupe.GINGER, wears="ponytail",
                            personality="cheerful")
    dog.rotation_euler.z, dog.show_in_front = -1.5, False
    gus.personae.enter_moving = gus.personae.joins_in = True

    gus.personae.tree = grow("Gus's Day", {"node": "Sequence", "children": [
        {"node": "walk", "target": mark("Sulking Spot", 0.5, -0.3)},
        {"node": "Condition", "test": "holds", "target": present, "mode": "until"},
        {"node": "Feel", "feeling": "sadness", "strength": -3, "cause": "somebody thought of him"},
        {"node": "Feel", "feeling": "happiness", "strength": 4, "cause": "Joy gave him a present"},
        {"node": "Wait", "seconds": 0.4},
        {"node": "walk", "target": mark("Home", -5.5, -1.7)}]})
    add_step(joy, "pick_up", present)
    add_step(joy, "give", present).partner = gus
    add_step(joy, "cheer")
    add_step(joy, "wave", gus).times = 6
    dog.personae.tree = grow("Tagging Along", {"node": "Sequence", "children": [
        {"node": "walk", "target": mark("Dog's Spot", 1.65, -0.6)}, {"node": "sit"},
        {"node": "Condition", "test": "holds", "of": gus, "target": present, "mode": "until"},
        {"node": "bark", "target": gus}, {"node": "Wait", "seconds": 0.6},
        {"node": "trot", "target": mark("Dog's Way", -5.5, -1.1), "speed": 1.9}]})
