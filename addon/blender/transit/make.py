"""Adds vehicles, bus lines and signals to a scene. Lengths are metres."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Collection, Context, Object

from ...errors import Refusal
from ...progress import Work, portion
from ...world.transit.box import Box
from ...world.transit.buses import Shelter
from ...world.transit.lanes import Lane, Roads
from ...world.transit.machinery import stops_named
from ...world.transit.tours import Guide
from ...world.walkable import Walkable
from ..materials import Color
from ..objects import add_collection
from ..places.read import read_survey
from ..properties.transit import VEHICLES
from ..units import metre_in
from . import models
from .marks import MOST_VEHICLES, mark, marked
from .models import DARK, LIGHTS, STEEL, Blocks, add_part
from .read import equip

PAINTS = ((0.55, 0.03, 0.03), (0.03, 0.14, 0.45), (0.8, 0.8, 0.76), (0.8, 0.5, 0.03), (0.04, 0.28, 0.16),
          (0.25, 0.27, 0.3), (0.1, 0.42, 0.55))
BUS_PAINT = (0.85, 0.33, 0.02)
HALF_LENGTHS = {"car": 2.1, "bus": 4.5, "bicycle": 0.9}
RUN_UPS = 30, 60, 200  # metres before its first stop in which a bus looks for a free place
TRIES = 8  # for each vehicle, to find it a free place


def add_vehicle(collection: Collection, kind: str, at: Sequence[float], heading: float = 0.0,
                color: Color | None = None) -> Object:
    metre = metre_in(bpy.context.scene)
    color = color or (BUS_PAINT if kind == "bus" else PAINTS[0])
    shape = {"car": models.car, "bus": models.bus, "bicycle": models.bicycle}[kind](color)
    obj = mark(shape.add(collection, kind.title(), at, heading, metre=metre), kind.upper())
    obj.personae.smart.front = "X"
    if kind == "bus":
        kerb = 1.22 if bpy.context.scene.personae.transit.keeps_left else -1.22
        for x, y, width in ((-0.35, kerb, 0.7), (0.35, kerb, 0.7), (0, -kerb, 1.4)):
            leaf = Blocks().box((0, 0, 0.45), (width, 0.04, 0.9), color).box((0, 0, 2.2), (width, 0.04, 0.1), DARK)
            for end in (-0.5, 0.5):
                leaf.box((end * (width - 0.05), 0, 1.55), (0.05, 0.04, 1.3), DARK)
            add_part(leaf, obj, "Door" if y == kerb else "Panel", (x, y, 0.3), metre, "PART" if y == kerb else "NONE")
    return obj


def add_signal(collection: Collection, at: Sequence[float], heading: float = 0.0) -> Object:
    """Its lamps for vehicles face `heading`, and those for people face both ways across that."""
    metre = metre_in(bpy.context.scene)
    post = Blocks().box((0, 0, 1.3), (0.09, 0.09, 2.6), STEEL).box((0, 0, 3.05), (0.24, 0.32, 0.9), DARK)
    obj = mark(post.box((0, 0, 2.2), (0.28, 0.2, 0.56), DARK).add(collection, "Signal", at, heading, metre=metre),
               "SIGNAL")
    for color, z in (("red", 3.33), ("amber", 3.05), ("green", 2.77), ("wait", 2.33), ("walk", 2.07)):
        paint = LIGHTS[{"wait": "red", "walk": "green"}.get(color, color)]
        lamp = (Blocks().disc((0.1, 0, 0), 0.12, 0.1, paint, "Y") if z > 2.5
                else Blocks().disc((0, 0, 0), 0.11, 0.26, paint))
        add_part(lamp, obj, color.title(), (0, 0, z), metre, "LAMP").personae.smart.colour = color
    return obj


def add_traffic(context: Context, count: int, kind: str = "car", seed: int = 0) -> Work[list[Object]]:
    """In their lanes and clear of each other. Fewer, if the roads are full."""
    walkable, taken = yield from portion(_survey(context, count), 0, 0.3)
    guide, rng = _guide(context, walkable, kind, seed), np.random.default_rng(seed + len(taken))
    spots: list[tuple] = []
    for _ in range(TRIES):
        yield 0.5 + 0.5 * len(spots) / count
        starts = walkable.random_points(count, rng, kind) / walkable.size
        for corners in guide.ways(starts, rng.choice(guide.goals, count)):
            lane = guide.roads.lane(corners)
            if len(spots) < count and (spot := _free_spot(lane, int(rng.integers(lane.length)), kind, taken)):
                spots.append(spot)
            yield 0.5 + 0.5 * len(spots) / count
        if len(spots) == count:
            break
    if not spots:
        raise Refusal(f"The roads have no room for another {kind}. Make them longer, or delete some vehicles")
    paints = (BUS_PAINT,) if kind == "bus" else PAINTS
    return [add_vehicle(_collection(context), kind, at, heading, paints[rng.integers(len(paints))])
            for at, heading in spots]


def add_bus_line(context: Context, stops: Sequence[str] = (), buses: int = 1) -> Work[list[Object]]:
    """The first bus is about to reach the first stop, and the others are spread over the round."""
    walkable, taken = yield from portion(_survey(context, buses), 0, 0.3)
    guide = _guide(context, walkable, "bus", 0)
    yield 0.5
    try:
        if len(places := stops_named(walkable, stops)) < 2:
            raise Refusal("it needs two stops. Tag pieces of the sidewalk as Bus Stop")
        shelters = [Shelter.at(guide, place) for place in places]
        last = Box(complex(*shelters[-1].berth[:2]), shelters[-1].way, 1 + 1j, shelters[-1].berth[2], 0)
        tour = guide.round(last, [(each.berth, each.way) for each in shelters], 0)
    except Refusal as refusal:
        raise Refusal(f"No bus line can be added: {refusal}") from None
    yield 0.95
    calls, found = sorted({stop: (lane, along) for lane, along, stop in tour.calls}.items()), []
    for nth in range(buses if calls else 0):
        _, (lane, along) = calls[nth * len(calls) // buses]
        spots = (_free_spot(tour.lanes[lane], max(int(along) - back, 0), "bus", taken, int(along)) for back in RUN_UPS)
        if spot := next(filter(None, spots), None):
            found.append(add_vehicle(_collection(context), "bus", *spot))
            found[-1].personae.smart.stops = ", ".join(stops)
    if not found:
        raise Refusal("No bus line can be added: the road before its stops is taken or too short. Move what is on it")
    return found


def _free_spot(lane: Lane, first: int, kind: str, taken: list[Box], last: int | None = None) -> tuple | None:
    """The first that is straight and clear, as a point and a heading. It is added to those `taken`."""
    half = HALF_LENGTHS[kind]
    reach = int(half) + 2
    for at in range(max(first, reach), min(lane.length - reach, last or lane.length)):
        body = slice(at - reach, at + reach + 1)
        if lane.keep_clear[body].any() or np.abs(lane.way[body] - lane.way[at]).max() > 0.15:
            continue
        near = [box for box in taken if abs(box.centre - lane.place[at]) < 20]
        if all(box.away(lane.place[body]).min() > 1.5 for box in near):
            taken.append(Box(lane.place[at], lane.way[at], complex(half, min(half / 2.3, 1.2)), 0, 0))
            return (lane.place[at].real, lane.place[at].imag, lane.height[at]), float(np.angle(lane.way[at]))
    return None


def _survey(context: Context, more: int) -> Work[tuple[Walkable, list[Box]]]:
    scene, depsgraph = context.scene, context.evaluated_depsgraph_get()
    if more + sum(obj.personae.smart.kind in VEHICLES for obj in marked(scene)) > MOST_VEHICLES:
        raise Refusal(f"A scene can have {MOST_VEHICLES} vehicles. Add fewer")
    survey = read_survey(scene, depsgraph)
    equipped = equip(scene, depsgraph, survey.walkable, survey.ground)
    yield from equipped.walkable.prepare()
    return equipped.walkable, [each.piece.box for each in equipped.equipment.vehicles]


def _guide(context: Context, walkable: Walkable, kind: str, seed: int) -> Guide:
    try:
        return Guide(Roads(walkable, kind, context.scene.personae.transit.keeps_left), seed)
    except Refusal as refusal:
        raise Refusal(f"No {kind} can be added: {refusal}") from None


def _collection(context: Context) -> Collection:
    top = context.scene.collection
    found = (each for each in top.children if each.name.startswith("Traffic") and not each.library)
    return next(found, None) or add_collection(top, "Traffic")
