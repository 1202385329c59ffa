"""A route in a city of over 256 places takes under 1 ms, averaged over a crowd in which nobody shares a goal."""

import sys
import time
from pathlib import Path

import bpy  # noqa: F401  (brings mathutils)
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.sets import city, walkable

from personae.addon.world.routes.route import Route

BLOCKS, CROWD, TARGET = 5, 2000, 1.0


def main() -> int:
    walkable(*city(1)).route((1, 1, 0), (41, 41, 0))  # imports scipy
    world, rng = walkable(*city(BLOCKS)), np.random.default_rng(0)
    began = time.process_time()
    starts, goals = world.random_points(CROWD, rng), world.random_points(CROWD, rng)
    world.route(starts[0], goals[0])
    built = time.process_time()
    routes = [route for route in world.routes(starts, goals) if isinstance(route, Route)]
    each = 1000 * (time.process_time() - built) / CROWD
    print(f"{len(world.places)} places: surface and graph in {built - began:.2f} s")
    print(f"{len(routes)} of {CROWD} routes, {np.mean([route.length for route in routes]):.0f} m on average: "
          f"{each:.2f} ms each, {each + 1000 * (built - began) / CROWD:.2f} with the graph (target {TARGET:g})")
    return int(len(routes) < CROWD or each >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
