"""Two of different heights meet on their way, shake hands and walk on"""

import bpy

from ..trees.steps import add_step
from . import cameras, look, scenery, troupe

SECONDS = 11


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = look.open_set(scene, "Park", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(park, (-9, -6), columns=36, rows=17)
    scenery.add_shrubs(park, [(x + 1.6, 4.2) for x in range(-12, 13, 3)])

    # Ben's tree knows nothing of the handshake: he joins in, and then goes on with his walk.
    ben = troupe.add_person(context, "Ben", 2.6, 0.5, -99, **troupe.BEN)
    ben.personae.joins_in = True
    add_step(ben, "walk", scenery.add_mark(scene.collection, "Ben's Goal", (-2.4, -0.5), (0.85, 0.16, 0.1)))

    ann = troupe.add_person(context, "Ann", -2.6, -0.4, 99, **troupe.ANN)
    setting_off = add_step(ann, "walk")
    setting_off.distance, setting_off.ending = 1.0, "pass"
    add_step(ann, "handshake", ben)
    add_step(ann, "walk", scenery.add_mark(scene.collection, "Ann's Goal", (2.2, 1.2), (0.9, 0.5, 0.05)))
    camera = cameras.add_dolly(scene, [ann, ben], (-1.4, -5.4, 1.3), aim=0.94)
    cameras.back_away(scene, camera, ann, ben, beyond=2.4, rate=1.15)
