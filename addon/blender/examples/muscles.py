"""Twins jog up, jump twice and cheer. Only the one in red has muscles, and Bake bakes those too"""

import math

import bpy

from ..mannequin import Color, add_mannequin
from ..muscles.editing import add_preset
from ..trees.steps import add_step
from . import scenery

SECONDS = 9


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    yard = scenery.open_set(scene, "Yard", SECONDS)
    scenery.add_paving(yard, (-4, -2), columns=16, rows=12)
    scenery.add_shrubs(yard, [(x, 7) for x in range(-7, 9, 3)])
    camera = scenery.add_object(scene.collection, "Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler = (0, -6.2, 1.3), (math.radians(88.4), 0, 0)
    scene.camera = camera

    _add_twin(context, "Twin", -0.8, (0.1, 0.25, 0.55))
    rig = _add_twin(context, "Athlete", 0.8, (0.7, 0.2, 0.08))
    add_preset(context, rig, "body")
    settings = rig.personae.muscles
    settings.bulk, settings.tension, settings.with_bake = 1.5, 0.25, True


def _add_twin(context: bpy.types.Context, name: str, lane: float, color: Color) -> bpy.types.Object:
    rig = add_mannequin(context, name, (lane - 1.9, 2.4, 0), color=color)
    rig.rotation_euler.z = math.radians(38)
    spot = scenery.add_mark(context.scene.collection, f"{name} Jumps Here", (lane, 0), color)
    add_step(rig, "run", spot).speed = 2.2
    for motion in ("jump", "jump", "cheer"):
        add_step(rig, motion)
    return rig
