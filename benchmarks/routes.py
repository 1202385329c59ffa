"""A route in the `city` example takes under 1 ms, averaged over a crowd in which nobody shares a goal."""

import sys
import time

import bpy
import numpy as np

import personae
from personae.addon.blender.examples.city_set import add_city
from personae.addon.blender.places.read import read_walkable
from personae.addon.world.routes.route import Route

CROWD, TARGET = 2000, 1.0


def main() -> int:
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    add_city(bpy.context, bpy.context.scene.collection)
    city = read_walkable(bpy.context.scene, bpy.context.evaluated_depsgraph_get())
    began = time.process_time()
    starts, goals = city.random_points(2 * CROWD, np.random.default_rng(0)).reshape(2, CROWD, 3)
    print(f"{len(city.places)} places: surface in {time.process_time() - began:.2f} s")
    missed = False
    for name, fastest in ("shortest", False), ("fastest", True):
        began = time.process_time()
        city.route(starts[0], goals[0], fastest=fastest)
        built = time.process_time()
        routes = [route for route in city.routes(starts, goals, fastest=fastest) if isinstance(route, Route)]
        each = 1000 * (time.process_time() - built) / CROWD
        metres = np.mean([route.length for route in routes])
        print(f"{len(routes)} of {CROWD} {name} routes, {metres:.0f} m on average: "
              f"{each:.2f} ms each (target {TARGET:g}), after {built - began:.2f} s for the graph")
        missed |= len(routes) < CROWD or each >= TARGET
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
