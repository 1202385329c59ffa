"""An athlete with muscles jogs up, jumps twice and cheers. Bake also bakes the muscles"""

import math

import bpy

from ..mannequin import add_mannequin
from ..muscles.editing import add_preset
from ..steps import add_step
from . import scenery

SECONDS = 9


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    yard = scenery.open_set(scene, "Yard", SECONDS)
    scenery.add_paving(yard, (-5, -2), columns=16, rows=8)
    scenery.add_shrubs(yard, [(x, 4) for x in range(-9, 7, 3)])

    rig = add_mannequin(context, "Athlete", (-3, 0.6, 0), color=(0.7, 0.2, 0.08))
    rig.rotation_euler.z = math.radians(80)
    spot = scenery.add_mark(scene.collection, "Jump Here", (0, 0), (0.9, 0.5, 0.05))
    scenery.add_panning_camera(scene, (2.6, -6, 1.3), tilt=1.6, lens=52, rig=rig)

    add_step(rig, "run", spot).speed = 2.2
    for motion in ("jump", "jump", "cheer"):
        add_step(rig, motion)

    add_preset(context, rig, "body")
    settings = rig.personae.muscles
    settings.bulk, settings.with_bake = 1.3, True
