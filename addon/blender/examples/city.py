"""A town of tagged places, with a crowd, traffic and a bus line. Nobody has a path: their trees only name places"""

from typing import Any

import bpy
from mathutils import Vector

from ..crowds.populate import add_crowd
from ..transit import make
from ..trees.grow import Spec, grow
from . import scenery
from .blocks import add_person
from .city_set import STOPS, add_city

SECONDS = 40
GREEN = 6  # seconds, so that the shot sees the signals change


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    add_city(context, scenery.open_set(scene, "Lakeside", SECONDS))
    _add_camera(scene)

    make.add_bus_line(context, [f"{name} Stop" for name in STOPS], buses=2)
    make.add_traffic(context, 18)
    for obj in scene.objects:
        if obj.personae.smart.kind == "SIGNAL":
            obj.personae.smart.green = GREEN
    add_crowd(context, 240, "Townsfolk", form="INSTANCED", grouped=0.3, goals="park, square, supermarket, bus stop")

    mark = scenery.add_mark(scene.collection, "Meeting Point", (-8.5, 0), (0.9, 0.6, 0.05))
    cast = (
        ("Shopper", (-13, 14.2, 90), (0.8, 0.1, 0.1), (_go("supermarket"), _do(), _do(), _go("park"), _do())),
        ("Reader", (-17.2, -8, 180), (0.1, 0.25, 0.8), (_go("park"), _do("sit", 30))),
        ("Commuter", (-6, 11.5, 180), (0.9, 0.6, 0.05), (_go("Station Stop", fastest=True), _do("phone", 30))),
        ("Jogger", (-26.8, 8, 180), (0.85, 0.2, 0.6),
         (_go("square", runs=True), _go("park", runs=True), {"node": "walk", "target": mark}, _do("idle", 20))),
    )
    for name, (x, y, heading), color, steps in cast:
        rig = add_person(context, name, x, y, heading, color=color)
        rig.personae.tree = grow(name, {"node": "Sequence", "children": steps})


def _go(place: str, **settings: Any) -> Spec:
    return {"node": "GoTo", "place": place, **settings}


def _do(activity: str = "", seconds: float = 3) -> Spec:
    return {"node": "DoHere", "activity": activity, "seconds": seconds}


def _add_camera(scene: bpy.types.Scene) -> None:
    """As from a roof at the park's corner."""
    scene.camera = camera = scenery.add_object(scene.collection, "Camera", bpy.data.cameras.new("Camera"))
    camera.location = -20, -23, 17
    camera.rotation_euler = (Vector((-2, 13, 0)) - camera.location).to_track_quat("-Z", "Y").to_euler()
    camera.data.lens, camera.data.clip_start, camera.data.clip_end = 33, 2, 600
