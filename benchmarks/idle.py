"""What the add-on costs those who are not using it: the time to register, and the speed of playback.

Registration is timed in fresh Blenders, beside the import of scipy that it puts off. Playback is timed with and without
the add-on, on a thousand moving objects; with it, each frame also pays for every overlay and timer, as in a window.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import bpy

import personae

MOST_SECONDS, MOST_RATIO = 0.1, 1.02
OBJECTS, FRAMES, RATE = 1000, 8, 24
ROUNDS, PAIRS = 7, 300
FRESH = """
import os, time, bpy
def seconds(do):
    start = time.perf_counter()
    do()
    return time.perf_counter() - start
print(seconds(lambda: __import__("personae").register()), seconds(lambda: __import__("scipy.spatial")), flush=True)
os._exit(0)
"""


def registration() -> tuple[float, float]:
    """The first of them compiles the source, as enabling the add-on for the first time does."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    printed = [subprocess.check_output([sys.executable, "-c", FRESH], env=variables, text=True) for _ in range(ROUNDS)]
    ours, scipy = zip(*(map(float, each.split()[-2:]) for each in printed), strict=True)
    return min(ours), min(scipy)


def while_playing() -> dict[Callable[[], object], int]:
    """What a window calls, and once in how many frames."""
    from personae.addon.blender.nodes import editor

    overlays = [module.OVERLAY for name, module in sys.modules.items()
                if name.startswith("personae.") and hasattr(module, "OVERLAY")]
    in_viewport = [draw for space, _, draw in overlays if space is bpy.types.SpaceView3D]
    timers = {timer: max(int(timer() * RATE), 1) for timer in (editor.refresh, editor.follow_playhead)}
    return dict.fromkeys(in_viewport, 1) | timers


def frame_seconds(calls: dict[Callable[[], object], int]) -> float:
    bpy.context.scene.frame_set(FRAMES)  # takes in what registering changed
    start = time.perf_counter()
    for frame in range(FRAMES):
        bpy.context.scene.frame_set(frame)
        for call, period in calls.items():
            if frame % period == 0:
                call()
    return (time.perf_counter() - start) / FRAMES


def playback() -> tuple[float, float]:
    """A frame's seconds without the add-on, and the ratio with it. Short turns in pairs keep a machine's drift out."""
    bpy.ops.wm.read_homefile(use_empty=True)
    for number in range(OBJECTS):
        obj = bpy.data.objects.new(f"Mover {number}", None)
        bpy.context.scene.collection.objects.link(obj)
        for frame in (0, FRAMES):
            obj.location.x = frame
            obj.keyframe_insert("location", frame=frame)
    enabled, disabled = [], []
    for _ in range(PAIRS):
        personae.register()
        enabled.append(frame_seconds(while_playing()))
        personae.unregister()
        disabled.append(frame_seconds({}))
    return median(disabled), median(one / other for one, other in zip(enabled, disabled, strict=True))


def main() -> int:
    ours, scipy = registration()
    frame, ratio = playback()
    print(f"registration: {ours:.3f} s (at most {MOST_SECONDS}), {ours / scipy:.2f} times the import of scipy.spatial")
    print(f"a frame of {OBJECTS:,} moving objects: {1e3 * frame:.2f} ms disabled; "
          f"{ratio:.3f} times that enabled (at most {MOST_RATIO})")
    return int(ours > MOST_SECONDS or ratio > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
