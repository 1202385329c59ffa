"""Two friends meet by chance, wave, shake hands and walk on. Neither one's steps know of it: it is an event"""

import bpy

from ..events.editing import add_event, add_roles, add_row
from ..objects import add_collection
from ..trees.steps import add_step
from . import cameras, look, scenery, troupe

SECONDS = 16


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    park = look.open_set(scene, "Park", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(park, (-12, -6), columns=48, rows=19)
    scenery.add_shrubs(park, [(x + 1.6, 5.2) for x in range(-15, 16, 3)])

    # Ann sees him too, but he is no friend of hers.
    stranger = troupe.add_person(context, "Stranger", 1, 2.2, -90, height=1.78, build=0.8, shirt=(0.3, 0.32, 0.36),
                                 shorts=troupe.KHAKI, hair=troupe.GREY, wears="cap")
    ben = troupe.add_person(context, "Ben", 6, 0.9, -90, **troupe.BEN)
    ann = troupe.add_person(context, "Ann", -6, -0.9, 90, **troupe.ANN)
    for rig, goal, color in ((stranger, (-11, 2.2), (0.4, 0.4, 0.42)), (ben, (-4, 2.2), (0.85, 0.16, 0.1)),
                             (ann, (3.2, -1.8), (0.9, 0.5, 0.05))):
        rig.personae.enter_moving = True
        add_step(rig, "walk", scenery.add_mark(scene.collection, f"{rig.name}'s Goal", goal, color))
    camera = cameras.add_dolly(scene, [ann, ben], (2.6, -5.2, 1.35), aim=1.0)
    cameras.back_away(scene, camera, ann, ben, beyond=2.0, rate=1.15)
    cameras.cut(scene, {0: cameras.add_dolly(scene, [ann], (-4.2, -1.7, 1.5), 1.0, 38, "Ann's Camera"), 4.1: camera})

    friends = add_collection(scene.collection, "Friends")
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
