"""Times Live with 20 characters while a ball is dragged among them.

The target: a frame's work fits in 1/24 s on average, Blender's own evaluating and drawing aside. Exits with 1 if not.
"""

import math
import sys
import time

import bpy
import numpy as np

import personae
from personae.addon.blender.live import running

CHARACTERS, FRAMES, RATE = 20, 480, 24
# Each fifth of the cast has one of these lists of steps: motion, target, and whether it is beside the step before.
STEPS = (
    [("follow", "Ball", False)],
    [("look_at", "Ball", False), ("point", "Ball", False), ("face", "Ball", False)] * 4,
    [("walk", "Far", False), ("wave", "", True), ("walk", "Ball", False)],
    [("walk", "Ball", False), ("run", "Far", False), ("walk", "Ball", False)],
    [("idle", "", False), ("talk", "", False), ("walk", "Far", False), ("clap", "", False)],
)


def build() -> bpy.types.Object:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = RATE
    bpy.ops.mesh.primitive_plane_add(size=100)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.12, location=(4, 0, 0.12))
    ball = bpy.context.object
    ball.name = "Ball"
    for number in range(CHARACTERS):
        far = bpy.data.objects.new(f"Far {number}", None)
        far.location = 14 * math.cos(number + 2), 14 * math.sin(number + 2), 0
        scene.collection.objects.link(far)
        scene.cursor.location = 8 * math.cos(number), 8 * math.sin(number), 0
        bpy.ops.personae.add_character(name=f"Actor {number}")
        for motion, target, together in STEPS[number % len(STEPS)]:
            bpy.ops.personae.add_step(motion=motion, target=far.name if target == "Far" else target, together=together)
    return ball


def main() -> int:
    personae.register()
    ball = build()
    bpy.ops.personae.live()
    ours, blenders = np.empty((2, FRAMES))
    for frame in range(FRAMES):
        ball.location.xy = 4 * math.cos(frame / 60), 4 * math.sin(frame / 37)
        start = time.thread_time()
        running.advance()
        ours[frame], start = time.thread_time() - start, time.perf_counter()
        bpy.context.view_layer.update()
        blenders[frame] = time.perf_counter() - start
    bpy.ops.personae.discard_live()
    print(f"Blender {bpy.app.version_string}, {CHARACTERS} characters, {FRAMES} frames of {1000 / RATE:.1f} ms")
    print(f"Live: mean {1000 * ours.mean():.1f} ms, {ours.mean() * RATE:.2f} of a frame; "
          f"{np.mean(ours < 1 / RATE):.0%} of frames inside it, the longest {1000 * ours.max():.0f} ms")
    print(f"Blender deforming the skins afterwards: mean {1000 * blenders.mean():.1f} ms")
    return int(ours.mean() > 1 / RATE)


if __name__ == "__main__":
    sys.exit(main())
