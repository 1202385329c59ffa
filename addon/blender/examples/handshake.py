"""Two of different heights meet on their way, shake hands and walk on"""

import math

import bpy

from ..mannequin import add_mannequin
from ..trees.steps import add_step
from . import scenery

SECONDS = 12


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = scenery.open_set(scene, "Park", SECONDS)
    scenery.add_paving(park, (-9, -6), columns=36, rows=17)
    scenery.add_shrubs(park, [(x + 1.6, 4.2) for x in range(-12, 13, 3)])

    # Ben's tree knows nothing of the handshake: he joins in, and then goes on with his walk.
    ben = add_mannequin(context, "Ben", (3.2, 0.5, 0), height=1.93, build=0.6, color=(0.75, 0.25, 0.08),
                        skin_color=(0.3, 0.16, 0.09))
    ben.rotation_euler.z, ben.personae.joins_in = math.radians(-99), True
    add_step(ben, "walk", scenery.add_mark(scene.collection, "Ben's Goal", (-4.3, -0.9), (0.85, 0.16, 0.1)))

    ann = add_mannequin(context, "Ann", (-3.2, -0.5, 0), height=1.6, build=0.35)
    ann.rotation_euler.z = math.radians(99)
    setting_off = add_step(ann, "walk")
    setting_off.distance, setting_off.ending = 1.5, "pass"
    add_step(ann, "handshake", ben)
    add_step(ann, "walk", scenery.add_mark(scene.collection, "Ann's Goal", (3, 1), (0.9, 0.5, 0.05)))
    scenery.add_panning_camera(scene, (0, -9, 1.9), tilt=6.2, lens=66, rig=ann)
