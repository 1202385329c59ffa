"""Shots of any size. Each builder returns the work to be measured."""

import math
import tempfile
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from personae.addon.blender.trees.grow import grow
from personae.addon.world.maps.drawing import Drawing

from .maps import as_xml
from .scenes import add_step, character, mark
from .trees import new_object

ops = bpy.ops.personae
GESTURES = ("wave", "nod", "shrug", "bow", "clap")


def last_frame(frames):
    bpy.context.scene.frame_end = frames


def box(name, centre, size):
    mesh = bpy.data.meshes.new(name)
    corners = (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * size
    mesh.from_pydata(corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    obj = new_object(name, mesh)
    obj.location = centre
    return obj


def copies(rig, count):
    """As Shift+D makes them, in rows."""
    for number in range(1, count):
        twin, skin = rig.copy(), rig.children[0].copy()
        twin.location, skin.parent, skin.modifiers[0].object = (2 * (number % 10), 2 * (number // 10), 0), twin, twin
        skin.data = skin.data.copy()
        for obj in twin, skin:
            bpy.context.scene.collection.objects.link(obj)


def forever(*steps):
    return grow("Round", {"node": "Repeat", "forever": True, "children": list(steps)})


def frames(count):
    """Two wander and chat, one carries a cup to and fro, and a dog follows."""
    last_frame(count)
    box("Floor", (0, 0, -0.1), (60, 60, 0.2))
    for number, ready in enumerate(("wander", "chat")):
        character(f"Walker {number}", (2 * number, 5, 0))
        ops.add_ready_tree(name=ready)
    cup, tables = box("Cup", (0, -2, 0.85), (0.07, 0.07, 0.1)), [
        box(f"Table {x}", (x, -2.2, 0.4), (0.8, 0.8, 0.8)) for x in (0, 3)]
    character("Waiter").personae.tree = forever(*(
        step for table in tables[::-1] for step in (
            {"node": "pick_up", "target": cup}, {"node": "put_down", "target": table}, {"node": "wave"})))
    character("Rex", (4, 4, 0), kind="dog")
    ops.add_ready_tree(name="follow")
    return ops.bake


def characters(count):
    last_frame(150)
    rig = character()
    ops.add_ready_tree(name="wander")
    copies(rig, count)
    return ops.bake


def steps(count):
    """The shot is as long as they take."""
    last_frame(60 * count)
    marks = mark("Here", 0, 0), mark("There", 2, 0)
    character().personae.tree = grow("Steps", {"node": "Sequence", "children": [
        {"node": GESTURES[number // 2 % 5]} if number % 2 else {"node": "walk", "target": marks[number // 2 % 2]}
        for number in range(count)]})
    return ops.bake


def clips(count):
    last_frame(40)
    rig = character()
    add_step(rig, "bow")
    ops.bake()
    clip = {"node": "Clip", "action": rig.animation_data.action.copy(), "source": rig}
    ops.clear_bake()
    last_frame(40 * count)
    rig.personae.tree = forever(clip)
    return ops.bake


def nodes(count):
    """A selector keeps watch over branches of ten nodes, of which none applies."""
    last_frame(250)
    far = mark("Far", 500, 0)
    branch = {"node": "Sequence", "children": [{"node": "Condition", "test": "near", "target": far},
                                               *({"node": GESTURES[number % 5]} for number in range(8))]}
    character().personae.tree = forever({"node": "Selector", "children": [*[branch] * (count // 10), {"node": "nod"}]})
    return ops.bake


def props(count):
    """Crates in the way, each with a marked cup on it."""
    last_frame(250)
    side = math.ceil(math.sqrt(count))
    box("Floor", (0, 0, -0.1), (8 * side, 8 * side, 0.2))
    for number in range(count):
        x, y = 3 * (number % side) + 1.5, 3 * (number // side) + 1.5
        box(f"Crate {number}", (x, y, 0.4), (0.8, 0.8, 0.8))
        box(f"Cup {number}", (x, y - 0.25, 0.85), (0.07, 0.07, 0.1)).personae.prop.version = 1
    rig = character()
    add_step(rig, "pick_up", bpy.data.objects["Cup 0"])
    add_step(rig, "walk", mark("Beyond", 3 * side, 3 * side))
    return ops.bake


def crowd(count):
    last_frame(250)
    ops.add_crowd(count=count, form="INSTANCED")
    return ops.bake


def capture(count):
    """A mannequin's wave, as Blender's own exporter writes it, over and over."""
    last_frame(50)
    add_step(character(), "wave")
    ops.bake()
    path = Path(tempfile.mkdtemp()) / "wave.bvh"
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    bpy.ops.export_anim.bvh(filepath=str(path), frame_start=1, frame_end=50)
    head, _, rest = path.read_text().partition("Frames: 50\n")
    pace, *rows = rest.splitlines()
    path.write_text("\n".join([f"{head}Frames: {count}", pace, *(rows[each % 50] for each in range(count))]))
    return partial(ops.import_capture, filepath=str(path))


def muscles(count):
    last_frame(count)
    character().personae.tree = forever({"node": "jump"}, {"node": "cheer"})
    ops.bake()
    ops.add_muscles()
    return ops.bake_muscles


def town(blocks):
    """It is imported, and someone walks to its park."""
    last_frame(100)
    drawing, columns = Drawing(), round(math.sqrt(blocks))
    rows = -(-blocks // columns)
    for x in range(columns + 1):
        drawing.way([60 * complex(x, y) for y in range(rows + 1)], highway="residential")
    for y in range(rows + 1):
        drawing.way([60 * complex(x, y) for x in range(columns + 1)], highway="residential")
    for number in range(blocks):
        corner = 60 * complex(number % columns, number // columns)
        drawing.box(corner + 12 + 12j, corner + 48 + 48j, **({"building": "yes"} if number else {"leisure": "park"}))
    path = Path(tempfile.mkdtemp()) / "town.osm"
    path.write_text(as_xml(drawing))
    character(at=(30 * columns - 52, 30 * rows - 52, 0)).personae.tree = grow("Go", {"node": "GoTo", "place": "park"})
    return lambda: (ops.import_map(filepath=str(path)), ops.bake())


AXES = {  # the usual size, what it counts, and the builder
    "frames": (360, "frames of four characters", frames),
    "characters": (10, "characters", characters),
    "steps": (12, "steps, and frames for them", steps),
    "clips": (12, "clips, and frames for them", clips),
    "nodes": (50, "nodes in a tree", nodes),
    "props": (50, "props and obstacles", props),
    "crowd": (300, "instanced people", crowd),
    "capture": (1500, "frames of BVH", capture),
    "muscles": (64, "frames of muscles", muscles),
    "map": (9, "blocks of a town", town),
}
