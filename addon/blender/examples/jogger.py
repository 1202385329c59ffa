"""A jogger takes a bottle from a table without stopping, and drinks"""

import math

import bpy

from ..mannequin import add_mannequin
from ..trees.steps import add_step
from . import scenery, tableware

SECONDS = 11
JOG = 2.4  # metres a second


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = scenery.open_set(scene, "Park", SECONDS)
    scenery.add_paving(park, (-12, -3), columns=52, rows=11)
    scenery.add_shrubs(park, [(x, 4.2) for x in range(-21, 25, 3)])
    tableware.add_table(park, (-2, -0.62), (0.9, 0.5, 0.9))
    bottle = tableware.add_bottle(scene.collection, (-1.9, -0.43, 0.9))

    rig = add_mannequin(context, "Jogger", (-8, 0, 0))
    rig.rotation_euler.z = math.radians(90)
    past = scenery.add_mark(scene.collection, "Past the Table", (1, 0), (0.9, 0.5, 0.05))
    finish = scenery.add_mark(scene.collection, "Finish", (11, 0), (0.85, 0.16, 0.1))
    scenery.add_panning_camera(scene, (2, -11, 2.1), tilt=5.6, lens=88, rig=rig)

    add_step(rig, "run", past).speed = JOG
    add_step(rig, "pick_up", bottle, together=True)
    add_step(rig, "run", finish).speed = JOG
    add_step(rig, "drink", together=True)
