"""A district of 1,000 places is imported and ready for routes in 10 s, with 95 % of its walks in one island."""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.maps import largest_island
from support.shared import SHARED

import personae
from personae.addon.blender.places.read import read_walkable

SECONDS, SHARE, CROWD = 10.0, 0.95, 500


def main() -> int:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED / "data/osm/seattle_northgate.osm"
    if not path.is_file():
        print(f"Skipped: there is no {path}. Name an .osm file")
        return 0
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    began = time.process_time()
    bpy.ops.personae.import_map(filepath=str(path))
    imported = time.process_time()
    town = read_walkable(bpy.context.scene, bpy.context.evaluated_depsgraph_get())
    starts, goals = town.random_points(2 * CROWD, np.random.default_rng(0)).reshape(2, CROWD, 3)
    town.routes(starts[0], goals[0])
    ready = time.process_time()
    town.routes(starts, goals)
    each, share = 1000 * (time.process_time() - ready) / CROWD, largest_island(town)
    print(f"{len(town.places)} places: import {imported - began:.1f} s, surface and graph {ready - imported:.1f} s "
          f"(target {SECONDS:g} together), a route {each:.1f} ms, largest island {share:.1%} (target {SHARE:.0%})")
    return int(ready - began >= SECONDS or share < SHARE)


if __name__ == "__main__":
    sys.exit(main())
