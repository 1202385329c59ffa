"""Times Bake Muscles, and Blender's Soft Body on the same bellies, in seconds of CPU.

The target: the whole body on a skin of 20,000 vertices, for 250 frames, bakes faster than it plays, in under 1 GB, and
four times the frames take at most five times as long. Exits with 1 if any is missed.
"""

import math
import sys
import time

import bpy
import numpy as np

import personae
from personae.addon.blender.muscles.bake import Setup
from personae.addon.muscle.bellies import volume

VERTICES, FRAMES, RATE = 20_000, 250, 30
MOST_GIGABYTES, MOST_GROWTH = 1.0, 5.0


def runner() -> bpy.types.Object:
    """It runs through the whole take, so that no muscle sleeps. All the vertices that it gains are on its flesh."""
    import bmesh  # comes with bpy

    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = RATE, 4 * FRAMES
    bpy.ops.personae.add_character()
    rig = bpy.context.object
    skin, mesh = rig.children[0], bmesh.new()
    skin.shape_key_clear()
    mesh.from_mesh(skin.data)
    while len(mesh.verts) < VERTICES:
        edges = sorted(mesh.edges, key=lambda edge: -edge.calc_length())[:(VERTICES - len(mesh.verts)) // 2 + 1]
        bmesh.ops.subdivide_edges(mesh, edges=edges, cuts=1, use_grid_fill=True)
    mesh.to_mesh(skin.data)
    mark = bpy.data.objects.new("Mark", None)
    mark.location.y = -300
    scene.collection.objects.link(mark)
    bpy.ops.personae.add_step(motion="run", target=mark.name)
    bpy.ops.personae.bake()
    bpy.ops.personae.add_muscles()
    return rig


def timed_bake(frames: int) -> float:
    bpy.context.scene.frame_end = frames
    start = time.process_time()
    bpy.ops.personae.bake_muscles()
    return time.process_time() - start


def soft_body(rig: bpy.types.Object) -> tuple[float, float]:
    """Seconds, and the median belly's worst change of volume. Masses have goals on their bone; tips are pinned."""
    scene = bpy.context.scene
    setup = Setup(scene, rig)
    bellies, names = setup.bellies, list(setup.bones.parents)
    count, slices, points = bellies.radii.shape
    rings = bellies.centres[:, 1:-1, None] + bellies.radii[..., None] * bellies.rays
    rest = np.concatenate([rings.reshape(count, -1, 3), bellies.centres[:, [0, -1]]], axis=1)
    size = slices * points
    grid = np.vstack([np.full(points, size), np.arange(size).reshape(slices, points), np.full(points, size + 1)])
    quads = np.stack([grid[:-1], np.roll(grid[:-1], -1, 1), np.roll(grid[1:], -1, 1), grid[1:]], -1).reshape(-1, 4)
    obj = bpy.data.objects.new("Bellies", bpy.data.meshes.new("Bellies"))
    obj.data.from_pydata(rest.reshape(-1, 3).tolist(), [], [
        list(dict.fromkeys(quad)) for belly in range(count) for quad in (quads + belly * (size + 2)).tolist()])
    groups = {name: obj.vertex_groups.new(name=name) for name in (*names, "Goal")}
    for belly, bone in enumerate(bellies.bed_bones):
        own = list(range(belly * (size + 2), (belly + 1) * (size + 2)))
        groups[names[bone]].add(own, 1, "REPLACE")
        groups["Goal"].add(own[:-2], 0.8, "REPLACE")
        groups["Goal"].add(own[-2:], 1, "REPLACE")
    bpy.data.objects.remove(rig.children[0])
    scene.collection.objects.link(obj)
    obj.modifiers.new("Armature", "ARMATURE").object = rig
    obj.modifiers.new("Soft Body", "SOFT_BODY").point_cache.frame_end = FRAMES
    settings = obj.soft_body
    settings.vertex_group_goal, settings.goal_default, settings.bend, settings.goal_friction = "Goal", 1, 1, 5
    settings.effector_weights.gravity = 0
    seen, start = np.empty((FRAMES, count, size + 2, 3), np.float32), time.process_time()
    for frame, row in enumerate(seen, start=1):
        scene.frame_set(frame)
        obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices.foreach_get("co", row.ravel())
    seconds = time.process_time() - start
    volumes = volume(seen[:, :, -2:], seen[:, :, :-2].reshape(FRAMES, *rings.shape))
    return seconds, float(np.median(np.abs(volumes / bellies.volumes - 1).max(axis=0)))


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def main() -> int:
    rig = runner()
    seconds, gigabytes, summary = timed_bake(FRAMES), peak_gigabytes(), rig.personae.muscles.summary
    vertices = len(rig.children[0].data.vertices)
    bpy.ops.personae.clear_muscle_bake()
    longer = timed_bake(4 * FRAMES)
    print(f"Blender {bpy.app.version_string}")
    print(f"{FRAMES} frames, {vertices:,} vertices: {seconds:.2f} s (plays in {FRAMES / RATE:.2f} s); {summary}")
    print(f"peak: {gigabytes:.2f} GB (at most {MOST_GIGABYTES})")
    print(f"{4 * FRAMES} frames: {longer:.2f} s, {longer / seconds:.1f} times (at most {MOST_GROWTH}); "
          f"peak {peak_gigabytes():.2f} GB")
    peer, lost = soft_body(rig)
    print(f"Soft Body on the same bellies, without a skin, {FRAMES} frames: {peer:.2f} s; volume off by {lost:.0%}")
    return int(seconds > FRAMES / RATE or gigabytes > MOST_GIGABYTES or longer / seconds > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
