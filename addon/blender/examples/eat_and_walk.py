"""Take an apple from a table, eat it while walking, and wave with the other hand"""

import bpy

from ..objects import add_object
from ..trees.steps import add_step
from . import cameras, look, scenery, tableware, troupe

SECONDS = 17


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = look.open_set(scene, "Park", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(park, (-9, -6), columns=36, rows=17)
    scenery.add_shrubs(park, [*((x, 4.2) for x in range(-12, 13, 3)), (11, 1.5), (11, -1.5)])
    tableware.add_table(park, (-3.3, -1.15), (1.0, 0.6, 0.76))
    apple = tableware.add_apple(scene.collection, (-3.5, -0.97, 0.76))

    rig = troupe.add_person(context, "Eater", -5, 0.3, 60, shirt=(0.9, 0.68, 0.1), shorts=troupe.DENIM,
                            skin=troupe.PALE, hair=troupe.BLACK, wears="bob")
    goal = scenery.add_mark(scene.collection, "Walk Here", (4.2, 0), (0.9, 0.5, 0.05))
    camera = cameras.add_dolly(scene, [rig], (2.6, -4.4, 1.4), aim=0.92)
    audience = add_object(scene.collection, "Audience")  # where the camera ends up
    audience.parent, audience.location = goal, camera.location

    add_step(rig, "pick_up", apple)
    add_step(rig, "walk", goal)
    add_step(rig, "eat", together=True)
    add_step(rig, "wave", audience)
