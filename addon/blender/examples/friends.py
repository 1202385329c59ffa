"""Two friends meet by chance, wave, shake hands and walk on. Neither one's steps know of it: it is an event"""

import math

import bpy

from ..events.editing import add_event, add_roles, add_row
from ..mannequin import add_mannequin
from ..trees.steps import add_step
from . import scenery

SECONDS = 16


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = scenery.open_set(scene, "Park", SECONDS)
    scenery.add_paving(park, (-12, -6), columns=48, rows=19)
    scenery.add_shrubs(park, [(x + 1.6, 5.2) for x in range(-15, 16, 3)])

    # Ann sees him too, but he is no friend of hers.
    stranger = add_mannequin(context, "Stranger", (1, 2.2, 0), height=1.78, color=(0.35, 0.36, 0.38))
    ben = add_mannequin(context, "Ben", (6, 0.9, 0), height=1.88, build=0.6, color=(0.75, 0.25, 0.08),
                        skin_color=(0.3, 0.16, 0.09))
    ann = add_mannequin(context, "Ann", (-6, -0.9, 0), height=1.64, build=0.35)
    for rig, goal, color in ((stranger, (-11, 2.2), (0.4, 0.4, 0.42)), (ben, (-4, 2.2), (0.85, 0.16, 0.1)),
                             (ann, (3.2, -1.8), (0.9, 0.5, 0.05))):
        rig.rotation_euler.z, rig.personae.enter_moving = math.radians(90 if rig == ann else -90), True
        add_step(rig, "walk", scenery.add_mark(scene.collection, f"{rig.name}'s Goal", goal, color))
    camera = scenery.add_panning_camera(scene, (-1.2, -10, 1.9), tilt=6, lens=44, rig=ann)
    camera.parent.constraints.clear()  # it stands still, so that both are seen coming
    camera.parent.rotation_euler.z = math.radians(-6.5)

    friends = bpy.data.collections.new("Friends")
    scene.collection.children.link(friends)
    for rig in (ann, ben):
        friends.objects.link(rig)
    greeting = add_event(scene, "Greeting", start="coincidence")
    add_roles(greeting, One=friends, Other=friends)
    add_row(greeting, "rules", test="sees", subject="One", object="Other", distance=8)
    add_row(greeting, "steps", role="One", motion="wave", target="Other", times=2)
    add_row(greeting, "steps", role="Other", motion="wave", target="One", times=2, together=True)
    add_row(greeting, "steps", role="One", motion="handshake", target="Other")
    add_row(greeting, "steps", role="Other", motion="talk", target="One", seconds=2)
    add_row(greeting, "steps", role="One", motion="nod", target="Other", together=True)
    add_row(greeting, "effects", subject="One", words="has greeted", object="Other")
    add_row(greeting, "effects", subject="Other", words="has greeted", object="One")
