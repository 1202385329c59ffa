"""Times the whole Bake operator against bare key writing, in one run.

The target: 100 characters walking for 1,000 frames take at most 4 times as long as `foreach_set` needs for 9.1 million
keys, in under 1.5 GB. Exits with 1 if either is missed.
"""

import math
import sys
import time

import bpy
import numpy as np

import personae
import personae.addon.blender.bake  # loading the engine, once in a session, is no part of a bake
from personae.addon.blender import compat

CHARACTERS, FRAMES, CURVES = 100, 1000, 91
MOST_RATIO, MOST_GIGABYTES = 4.0, 1.5


def bare_keys() -> float:
    bpy.ops.wm.read_homefile(use_empty=True)
    keys = np.c_[np.arange(FRAMES), np.sin(np.arange(FRAMES) / 5)].astype(np.float32).ravel()
    start = time.perf_counter()
    for character in range(CHARACTERS):
        curves = compat.curve_holder(compat.new_action(f"Bare {character}", "Bare")).fcurves
        for index in range(CURVES):
            curve = curves.new(f'pose.bones["Bone {index // 4}"].rotation_quaternion', index=index % 4)
            curve.keyframe_points.add(FRAMES)
            curve.keyframe_points.foreach_set("co", keys)
            curve.update()
    return time.perf_counter() - start


def timed_bake(characters: int, frames: int) -> tuple[float, int, float]:
    """Seconds, keys and peak gigabytes. Everyone has their own rig, skin and tree, and walks until the last frame."""
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = frames
    bpy.ops.mesh.primitive_plane_add(size=400)
    for number in range(characters):
        scene.cursor.location = 2 * (number % 10), 2 * (number // 10), 0
        bpy.ops.personae.add_character(name=f"Walker {number}")
        mark = bpy.data.objects.new(f"Mark {number}", None)
        mark.location = 100 * math.cos(number), 100 * math.sin(number), 0
        scene.collection.objects.link(mark)
        bpy.ops.personae.add_step(motion="walk", target=mark.name)
    start = time.perf_counter()
    bpy.ops.personae.bake()
    seconds = time.perf_counter() - start
    keys = sum(len(curve.keyframe_points) for action in bpy.data.actions for curve in compat.curves(action))
    return seconds, keys, peak_gigabytes()


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def main() -> int:
    seconds, keys, gigabytes = timed_bake(CHARACTERS, FRAMES)  # first, or the peak would be the bare keys'
    single, _, _ = timed_bake(1, 250)
    bare = bare_keys()
    print(f"Blender {bpy.app.version_string}")
    print(f"bare foreach_set, {CHARACTERS * FRAMES * CURVES:,} keys: {bare:.2f} s")
    print(f"bake, {CHARACTERS} characters for {FRAMES:,} frames: {seconds:.2f} s, {keys:,} keys")
    print(f"ratio: {seconds / bare:.2f} (at most {MOST_RATIO}); peak: {gigabytes:.2f} GB (at most {MOST_GIGABYTES})")
    print(f"bake, 1 character for 250 frames: {single:.2f} s")
    return int(seconds / bare > MOST_RATIO or gigabytes > MOST_GIGABYTES)


if __name__ == "__main__":
    sys.exit(main())
