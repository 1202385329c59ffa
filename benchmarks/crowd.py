"""10,000 people for 60 s among 144 buildings are baked in under 60 s and 2 GB. Too many are refused at once."""

import resource
import sys
import time
from collections.abc import Callable

import bpy
import numpy as np

import personae

PEOPLE, SECONDS, MOST_SECONDS, MOST_GB = 10_000, 60, 60, 2
SIDE, BLOCKS = 300, 12
TOUCH, DEEP, MOST_OVERLAPS = 0.44, 0.1, 0.001  # metres between two middles, and the share of people and frames


def add_box(centre: tuple, size: tuple) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    bpy.context.object.scale = size


def timed(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def places_on(frame: int) -> np.ndarray:
    bpy.context.scene.frame_set(frame)
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array([each.matrix_world.translation[:2] for each in shown if each.is_instance])


def ask_too_much() -> None:
    bpy.context.scene.frame_end *= 10
    try:
        bpy.ops.personae.bake()
    except RuntimeError:
        return
    raise AssertionError("ten minutes of this crowd were not refused")


def main() -> int:
    from scipy.spatial import cKDTree

    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, pitch = bpy.context.scene, SIDE / BLOCKS
    scene.frame_end = SECONDS * scene.render.fps
    add_box((0, 0, -0.1), (SIDE, SIDE, 0.2))
    for x, y in np.ndindex(BLOCKS, BLOCKS):
        add_box(((x + 0.5) * pitch - SIDE / 2, (y + 0.5) * pitch - SIDE / 2, 4), (pitch / 2, pitch / 2, 8))
    added, baked = timed(lambda: bpy.ops.personae.add_crowd(count=PEOPLE)), timed(bpy.ops.personae.bake)
    played = timed(lambda: [scene.frame_set(frame) for frame in range(700, 710)]) / 10
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    places = np.array([places_on(frame) for frame in range(1, scene.frame_end, 47)])
    overlaps = np.mean([cKDTree(each).query(each, 2)[0][:, 1] < TOUCH - DEEP for each in places])
    indoors = np.count_nonzero((np.abs((places + SIDE / 2) % pitch - pitch / 2) < pitch / 4 + 0.1).all(axis=-1))
    walking = np.mean(np.linalg.norm(np.diff(places, axis=0), axis=-1) > 0.5)
    refused = timed(ask_too_much)
    print(f"{places.shape[1]:,} people for {SECONDS} s: added in {added:.1f} s, baked in {baked:.1f} s "
          f"(target {MOST_SECONDS}), {memory:.2f} GB (target {MOST_GB}), {1000 * played:.0f} ms to evaluate a frame")
    print(f"{overlaps:.4%} overlap by over 10 cm, {indoors} in a wall, {walking:.0%} walking")
    print(f"Ten minutes of them are refused in {refused:.3f} s")
    return int(baked > MOST_SECONDS or memory > MOST_GB or places.shape[1] != PEOPLE or overlaps > MOST_OVERLAPS
               or indoors > 0 or refused > 1)


if __name__ == "__main__":
    sys.exit(main())
