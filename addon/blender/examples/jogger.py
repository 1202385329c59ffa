"""A jogger takes a bottle from a table without stopping, and drinks"""

import bpy

from ..trees.steps import add_step
from . import cameras, look, scenery, tableware, troupe

SECONDS = 11
JOG = 2.4  # metres a second


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = look.open_set(scene, "Park", SECONDS)
    look.add_countryside(scene, clearing=30)
    scenery.add_paving(park, (-12, -3), columns=52, rows=11)
    scenery.add_shrubs(park, [(x, 4.2) for x in range(-21, 25, 3)])
    tableware.add_table(park, (-2, -0.62), (0.9, 0.5, 0.9))
    bottle = tableware.add_bottle(scene.collection, (-1.9, -0.43, 0.9))

    rig = troupe.add_person(context, "Jogger", -8, 0, 90, shirt=(0.85, 0.1, 0.25), hair=troupe.BLOND, wears="ponytail")
    past = scenery.add_mark(scene.collection, "Past the Table", (1, 0), (0.9, 0.5, 0.05))
    finish = scenery.add_mark(scene.collection, "Finish", (11, 0), (0.85, 0.16, 0.1))
    cameras.add_dolly(scene, [rig], (2.4, -4.2, 1.3), aim=0.92, lens=45)

    add_step(rig, "run", past).speed = JOG
    add_step(rig, "pick_up", bottle, together=True)
    add_step(rig, "run", finish).speed = JOG
    add_step(rig, "drink", together=True)
