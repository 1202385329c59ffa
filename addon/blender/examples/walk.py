"""Walk to one mark, run to another and face the camera"""

import bpy

from ..trees.steps import add_step
from . import cameras, look, scenery, troupe

SECONDS = 12


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = look.open_set(scene, "Park", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(park, (-9, -6), columns=40, rows=17)
    scenery.add_shrubs(park, [*((x, 4.2) for x in range(-12, 13, 3)), (13, 1.5), (13, -1.5), (13, -4.5)])

    # The way bends round the camera, so the figure stays about the same size in the picture.
    rig = troupe.add_person(context, "Walker", -5.6, -0.4, 65)
    first = scenery.add_mark(scene.collection, "Walk Here", (-0.2, 0), (0.9, 0.5, 0.05))
    second = scenery.add_mark(scene.collection, "Run Here", (7.4, -3.6), (0.85, 0.16, 0.1))
    camera = cameras.add_tripod(scene, rig, (0, -9, 1.25), tilt=2.3, lens=78)

    add_step(rig, "idle").seconds = 1
    add_step(rig, "walk", first)
    add_step(rig, "run", second)
    add_step(rig, "face", camera)
    add_step(rig, "idle").seconds = 3
