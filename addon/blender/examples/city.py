"""A town of tagged places, with a crowd, traffic and a bus line. Nobody has a path: their trees only name places"""

from typing import Any

import bpy

from ...progress import finish
from ..crowds.populate import add_crowd
from ..transit import make
from ..trees.grow import Spec, grow
from . import cameras, look, scenery, troupe
from .city_set import STOPS, add_city

SECONDS = 36
GREEN = 6  # seconds, so that the shot sees the signals change


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    add_city(context, look.open_set(scene, "Lakeside", SECONDS))

    finish(make.add_bus_line(context, [f"{name} Stop" for name in STOPS], buses=2))
    finish(make.add_traffic(context, 18))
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
    rigs = {}
    for (name, (x, y, heading), color, steps), wears in zip(cast, ("bob", "sun hat", "cap", "ponytail"), strict=True):
        rigs[name] = rig = troupe.add_person(context, name, x, y, heading, shirt=color, wears=wears)
        rig.personae.tree = grow(name, {"node": "Sequence", "children": steps})
    roof = cameras.add_camera(scene, (-20, -23, 17), (-2, 13, 0), 33)
    cameras.cut(scene, {
        0: roof,
        4: cameras.add_dolly(scene, [rigs["Commuter"]], (4.5, -6, 2.6), 1.2, 32, "Commuter Camera"),
        12.5: cameras.add_dolly(scene, [rigs["Reader"]], (4.6, 3, 2.5), 1.0, 35, "Reader Camera"),
        20: cameras.add_dolly(scene, [rigs["Jogger"]], (-2.5, -6.5, 2.4), 1.2, 32, "Jogger Camera"),
        26: cameras.add_dolly(scene, [rigs["Shopper"]], (-0.5, -6.5, 2.4), 1.3, 32, "Shopper Camera"),
        31: roof})


def _go(place: str, **settings: Any) -> Spec:
    return {"node": "GoTo", "place": place, **settings}


def _do(activity: str = "", seconds: float = 3) -> Spec:
    return {"node": "DoHere", "activity": activity, "seconds": seconds}
