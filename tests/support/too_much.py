"""A shot that is past each limit. Each builder returns the work that is to be refused."""

from functools import partial

import bpy

from personae.addon.blender.events import editing
from personae.addon.blender.trees.grow import grow

from .scenes import add_step, character
from .sizes import box, copies, forever, last_frame, ops
from .trees import new_object


def waver(frames=250):
    last_frame(frames)
    rig = character()
    add_step(rig, "wave")
    return rig


def nested(levels, uses):
    tree = grow("Leaf", {"node": "wave"})
    for level in range(levels):
        tree = grow(f"Level {level}", {"node": "Sequence", "children": [{"node": "Subtree", "tree": tree}] * uses})
    character().personae.tree = tree
    return ops.bake


def frames(count=100_001, rate=24):
    waver(count)
    bpy.context.scene.render.fps = rate
    return ops.bake


def characters():
    copies(waver(50_000), 41)
    return ops.bake


def vehicles():
    waver(50_000)
    for number in range(201):
        new_object(f"Car {number}").personae.smart.kind = "CAR"
    return ops.bake


def triangles():
    waver()
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=200, y_subdivisions=200, size=50)
    for number in range(37):
        new_object(f"Field {number}", bpy.context.object.data)
    return ops.bake


def members():
    things = bpy.data.collections.new("Things")
    bpy.context.scene.collection.children.link(things)
    for number in range(2001):
        things.objects.link(bpy.data.objects.new(f"Thing {number}", None))
    nearest = {"kind": "nearest", "among": "collection", "collection": things}
    character().personae.tree = forever({"node": "walk", "target": nearest})
    return ops.bake


def castings():
    copies(waver(), 14)
    event = editing.add_event(bpy.context.scene, "Riot", start="coincidence")
    editing.add_roles(event, one="anyone", two="anyone", three="anyone", four="anyone")
    editing.add_row(event, "rules", test="after_frame")
    editing.add_row(event, "steps", role="one", motion="wave")
    return ops.bake


def people(count, length, form):
    last_frame(length)
    return partial(ops.add_crowd, count=count, form=form)


def muscles(vertices, length):
    rig = waver(length)
    if vertices < 1_000_000:
        ops.add_muscles()
    cloak = box("Cloak", (0, 0, 1), (1, 1, 1))
    cloak.data.vertices.add(vertices)
    cloak.modifiers.new("Armature", "ARMATURE").object = rig
    return ops.bake_muscles if vertices < 1_000_000 else ops.add_muscles


def recording():
    waver()
    bpy.context.scene.render.fps = 120
    return partial(ops.record, source="simulated", address="vmc", seconds=3000)


TOO_MUCH = {  # the builder, and what the refusal says would fit
    "levels in a tree": (partial(nested, 60, 1), "100 levels"),
    "nodes, by subtrees that double 30 times": (partial(nested, 30, 2), "10,000 nodes"),
    "frames": (frames, "100,000 can be baked"),
    "frames at 1 a second": (partial(frames, 5000, 1), "4,170 can be baked"),
    "characters times frames": (characters, "41 characters can be baked for 48,780.* 40 fit"),
    "vehicles times frames": (vehicles, "201 smart objects.* for 49,751.* 200 fit"),
    "triangles of ground": (triangles, "3,000,000 triangles"),
    "objects to choose among": (members, "from 1 to 2,000"),
    "ways to cast an event": (castings, "20,000 ways"),
    "keyed people times frames": (partial(people, 500, 5000, "KEYED"), "for 4,000.* 400 fit"),
    "instanced people times frames": (partial(people, 10_000, 5000, "INSTANCED"), "8,000 people.* 4,000 frames"),
    "vertices for muscles": (partial(muscles, 1_000_000, 250), "muscles take 1,000,000"),
    "vertices times frames for muscles": (partial(muscles, 200_000, 5000), r"can be baked for 4,80\d"),
    "seconds of recording": (recording, "can last 2,083 s"),
}
