"""Take an apple from a table, eat it while walking, and wave with the other hand"""

import math

import bpy

from ..mannequin import add_mannequin
from ..trees.steps import add_step
from . import scenery, tableware

SECONDS = 17


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = scenery.open_set(scene, "Park", SECONDS)
    scenery.add_paving(park, (-9, -6), columns=36, rows=17)
    scenery.add_shrubs(park, [*((x, 4.2) for x in range(-12, 13, 3)), (11, 1.5), (11, -1.5)])
    tableware.add_table(park, (-3.3, -1.15), (1.0, 0.6, 0.76))
    apple = tableware.add_apple(scene.collection, (-3.5, -0.97, 0.76))

    rig = add_mannequin(context, "Eater", (-5, 0.3, 0))
    rig.rotation_euler.z = math.radians(60)
    goal = scenery.add_mark(scene.collection, "Walk Here", (4.2, 0), (0.9, 0.5, 0.05))
    camera = scenery.add_panning_camera(scene, (1, -8, 1.8), tilt=6.3, lens=68, rig=rig)

    add_step(rig, "pick_up", apple)
    add_step(rig, "walk", goal)
    add_step(rig, "eat", together=True)
    add_step(rig, "wave", camera)
