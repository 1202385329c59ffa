"""Walk up to a door, open it and go through"""

import bpy

from ..materials import Color
from ..props import marks as prop_marks
from ..trees.steps import add_step
from . import cameras, look, scenery, troupe
from .blocks import Place, add_blocks

SECONDS = 12
Box = tuple[Place, Place]  # its middle and its size


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    garden = look.open_set(scene, "Garden", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(garden, (-6, -3), columns=24, rows=11)
    scenery.add_shrubs(garden, [(x, 3.4) for x in (-8, -5.2, -2.4, 2.2, 5, 7.8)])

    # The wall runs away from the camera and is cut short on the near side, so that both sides of it are seen.
    _add_blocks(garden, "Wall", (0.72, 0.3, 0.17), [((0, 2.05, 1.2), (0.12, 2.9, 2.4)),
                                                    ((0, 0.01, 2.3), (0.12, 1.18, 0.2))])
    _add_blocks(garden, "Frame", (0.85, 0.82, 0.74), [*(((0, y, 1.05), (0.1, 0.1, 2.1)) for y in (-0.55, 0.55)),
                                                      ((0, 0, 2.15), (0.14, 1.2, 0.1))])
    door = _add_door(context)

    rig = troupe.add_person(context, "Visitor", -4, -0.5, 90, shirt=(0.45, 0.16, 0.6), shorts=troupe.WHITE,
                            skin=troupe.BROWN, hair=troupe.BLACK, wears="curls")
    beyond = scenery.add_mark(scene.collection, "Walk Here", (3, -0.4), (0.9, 0.5, 0.05))
    cameras.add_dolly(scene, [rig], (-2.2, -5.4, 1.4), aim=1.08, lens=46)

    add_step(rig, "idle").seconds = 0.5
    add_step(rig, "open", door)
    add_step(rig, "walk", beyond)


def _add_door(context: bpy.types.Context) -> bpy.types.Object:
    """Its origin is on the hinge."""
    scene = context.scene
    panels = [((0, -0.49, z), (0.06, 0.64, height)) for z, height in ((0.52, 0.66), (1.5, 0.82))]
    door = _add_blocks(scene.collection, "Door", (0.1, 0.3, 0.42), [((0, -0.49, 1.05), (0.04, 0.98, 2.08)), *panels])
    door.location.y = 0.49
    knobs: list[Box] = [((x, -0.89, 1.02), (0.035, 0.06, 0.06)) for x in (-0.085, 0.085)]
    handle = _add_blocks(scene.collection, "Handle", (0.8, 0.6, 0.2), [((0, -0.89, 1.02), (0.17, 0.02, 0.02)), *knobs])
    handle.parent = door
    context.view_layer.update()
    if measured := prop_marks.measure(door, scene, context.view_layer.depsgraph):
        prop_marks.mark(door, measured, "DOOR")
    return door


def _add_blocks(collection: bpy.types.Collection, name: str, color: Color, boxes: list[Box]) -> bpy.types.Object:
    return add_blocks(collection, name, (0, 0, 0), [(*box, color) for box in boxes])
