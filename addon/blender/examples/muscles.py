"""Twins jog up, jump and flex. Only the one in red has muscles, and Bake bakes those too"""

import bpy
from bpy.types import Object

from ...body.mannequin.surface import Paint
from ...progress import finish
from ..materials import Color
from ..muscles.editing import add_preset
from ..trees.steps import add_step
from . import cameras, look, scenery, troupe

SECONDS = 10


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    yard = look.open_set(scene, "Yard", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(yard, (-4, -2), columns=16, rows=12)
    scenery.add_shrubs(yard, [(x, 7) for x in range(-7, 9, 3)])

    close_up = cameras.add_camera(scene, (0, -5, 1.45), (0, 0, 1.42), 68, "Close-Up")
    twin = _add_twin(context, "Twin", -0.6, (0.05, 0.2, 0.65), close_up)
    rig = _add_twin(context, "Athlete", 0.6, (0.75, 0.06, 0.04), close_up)
    cameras.cut(scene, {0: cameras.add_dolly(scene, [twin, rig], (0.4, -5.6, 1.2), aim=1.03), 5.2: close_up})
    finish(add_preset(context, rig, "body"))
    settings = rig.personae.muscles
    settings.bulk, settings.tension, settings.with_bake = 2.4, 0.7, True


def _add_twin(context: bpy.types.Context, name: str, lane: float, color: Color, close_up: Object) -> Object:
    rig = troupe.add_person(context, name, lane - 1.9, 2.4, 38, build=0.4, shirt=color, shorts=color, skin=troupe.BROWN)
    for face in rig.children[0].data.polygons:  # a shirt would hide what there is to see
        if face.material_index in (Paint.SHIRT, Paint.WHITE) and 0.5 < face.center.z < 1.55:
            face.material_index = Paint.SKIN
    spot = scenery.add_mark(context.scene.collection, f"{name} Jumps Here", (lane, 0), color)
    add_step(rig, "run", spot).speed = 2.2
    add_step(rig, "jump")
    add_step(rig, "face", close_up)
    add_step(rig, "flex").seconds = SECONDS
    return rig
