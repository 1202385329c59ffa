"""A dog herds a flock into a pen, with a brain that its planner has taught. The sheep act on impulse"""

import math

import bpy

from ..mannequin import add_dog
from ..objects import add_collection, add_object
from ..trees.grow import grow
from . import cameras, look, pasture, scenery
from .blocks import add_blocks

SECONDS = 29
FIELD = ((6, 1.9), (2.5, 5.5), (-6, 5.5), (-8.5, 3), (-8.5, -3), (-6, -5.5), (2.5, -5.5), (6, -1.9))
PEN = ((6, -1.9), (9.6, -1.9), (9.6, 1.9), (6, 1.9))
FLOCK = ((-3.2, 1.2), (-4.4, 0.2), (-2.6, -0.4), (-3.9, -1.2), (-4.6, 1.7))


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    farm = look.open_set(scene, "Farm", SECONDS)
    look.add_countryside(scene, clearing=10)
    add_blocks(farm, "Meadow", (0, 0, 0), [((0, 0, -0.5), (400, 400, 1), look.LAWN),
                                           ((7.8, 0, -0.049), (3.6, 3.8, 0.1), (0.72, 0.58, 0.25))])
    pasture.add_fence(farm, "Fence", FIELD, (0.36, 0.24, 0.13))
    pasture.add_fence(farm, "Hurdle", PEN, (0.8, 0.78, 0.72))
    scenery.add_shrubs(farm, [(-10, 5.5), (-7, 7.2), (-2.5, 7.5), (4.5, 6.6), (8, 4.6), (11, 4)])
    pen = add_object(scene.collection, "Pen")
    pen.location = (8.4, 0, 0)

    flock = add_collection(scene.collection, "Flock")
    for index, sheep in enumerate(pasture.add_flock(context, FLOCK)):
        sheep.rotation_euler.z = 2.4 * index
        flock.objects.link(sheep)
    dog = add_dog(context, "Sheepdog", (3.5, -2.2, 0), collar=(0.7, 0.05, 0.03))
    dog.rotation_euler.z = math.radians(-90)

    keeping_away = {"node": "Goal", "depth": 0, "endless": True, "speed": 1.2, "wishes": [
        {"kind": "away", "target": dog, "distance": 0.8},
        {"kind": "group", "many": True, "collection": flock, "distance": 1.6, "weight": 0.5}]}
    flocking = grow("Flocking", {"node": "Parallel", "until": "first", "children": [
        keeping_away, {"node": "Condition", "test": "message", "subject": "penned", "mode": "until"}]})
    for sheep in flock.objects:
        sheep.personae.tree = flocking
    dog.personae.tree = grow("Herding", {"node": "Sequence", "children": [
        {"node": "Goal", "limit": 40, "speed": 2.4, "brain": pasture.shipped_brain("sheepdog"), "wishes": [
            {"kind": "drive", "many": True, "collection": flock, "place": pen, "distance": 2.1},
            {"kind": "effort", "weight": 0.02}], "aim": "penned"},
        {"node": "face", "target": pen}, {"node": "bark"}, {"node": "sit"}, {"node": "wag"}]})
    first = flock.objects[0]
    # The dog counts four times.
    camera = cameras.add_dolly(scene, [*flock.objects, *[dog] * 4], (-2, -6.4, 2.3), aim=0.85, lens=32)
    cameras.back_away(scene, camera, dog, first, beyond=3.2, rate=1.1)
