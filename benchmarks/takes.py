"""Times long takes, the live view, and BVH import beside Blender's own importer. Exits 1 on a miss.

python benchmarks/takes.py [FILE.bvh ...]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
import numpy as np

import personae
from personae.addon.blender import compat
from personae.addon.blender.takes.make import make_take
from personae.addon.blender.takes.puppet import Puppet
from personae.addon.body import rotation
from personae.addon.body.body import Poses, forward_kinematics
from personae.addon.body.skeleton import FINGERS, INDEX, JOINTS, bend
from personae.addon.capture.converter.layouts import layouts
from personae.addon.capture.converter.performer import performer_body
from personae.addon.capture.converter.vmc import to_unity
from personae.addon.capture.raw import ROOT, SENSORS, VMC, Frame, RawTake, RawTrack
from personae.addon.motion.course import Track
from personae.addon.motion.gait import Scale
from personae.addon.motion.locomotion import plan_locomotion
from personae.addon.motion.pose import pose
from personae.addon.progress import finish

SECONDS, ROUND = 600, 20  # the take, and the walk round a circle that it repeats
MOST_TAKE, MOST_TICK = 3.0, 0.004
NOISE = np.radians(0.5)


def walk(rate: int) -> Poses:
    """With every finger moving."""
    heading = np.arange(30 * ROUND + 1) / 30 / ROUND * 2 * np.pi
    still = np.zeros(len(heading))
    way = Track(1 / 30, 3.8j * (1 - np.exp(1j * heading)), heading, still + 1.2, still, still, still)
    times = np.arange(ROUND * rate) / rate
    poses = pose(plan_locomotion(performer_body(), Scale(1, 1), way, ROUND, 0, None, 0), times)
    for joint, index in INDEX.items():
        if joint.startswith(FINGERS):
            poses.rotations[:, index] = bend(joint, 25 + 20 * np.sin(np.pi * times + index))
    return poses


def tracks(samples: dict[str, np.ndarray], rate: int) -> dict[str, RawTrack]:
    chance, times, found = np.random.default_rng(0), np.arange(SECONDS * rate) / rate, {}
    for name, values in samples.items():
        noise = chance.normal(0, NOISE / 2 / 3**0.5, (len(times), values.shape[1]))
        found[name] = RawTrack(times, np.resize(values, noise.shape) + noise)
    return found


def raw_takes() -> dict[str, RawTake]:
    places, turns = forward_kinematics(performer_body(), walk(120))
    worn = {sensor: INDEX[joint] for sensor, joint in layouts()["sixteen"].joints.items()}
    bones, hips = to_unity(walk(60))
    bones |= dict.fromkeys(("Jaw", "LeftEye", "RightEye", ROOT), rotation.IDENTITY[None])
    return {
        "16 sensors at 120 Hz": RawTake(SENSORS, *(
            tracks({sensor: values[:, joint] for sensor, joint in worn.items()}, 120) for values in (turns, places))),
        "55 VMC bones at 60 Hz": RawTake(VMC, tracks(bones, 60), tracks({"Hips": hips}, 60))}


def write_bvh(path: Path) -> None:
    """Ten seconds of the walk at 120 frames a second."""
    from scipy.spatial.transform import Rotation

    poses, body, lines, columns = walk(120)[:1200], performer_body(), ["HIERARCHY"], []

    def write(index: int) -> None:
        lines.extend([f"{'JOINT' if index else 'ROOT'} {JOINTS[index].name}", "{",
                      "OFFSET {:f} {:f} {:f}".format(*body.offsets[index]),
                      f"CHANNELS {3 if index else '6 Xposition Yposition Zposition'} Zrotation Xrotation Yrotation"])
        columns.append(Rotation.from_quat(np.roll(poses.rotations[:, index], -1, 1)).as_euler("ZXY", degrees=True))
        children = [child for child, joint in enumerate(JOINTS) if joint.parent == JOINTS[index].name]
        for child in children:
            write(child)
        lines.extend(["}"] if children else ["End Site", "{", "OFFSET 0 0 -0.02", "}", "}"])

    write(0)
    header = "\n".join([*lines, "MOTION", "Frames: 1200", "Frame Time: 0.008333"])
    np.savetxt(path, np.hstack([poses.hips, *columns]), "%.4f", header=header, comments="")


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def character() -> bpy.types.Object:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.personae.add_character(name="Ann")
    return bpy.data.objects["Ann"]


def time_take(name: str, raw: RawTake) -> bool:
    rig = character()
    bpy.context.scene.render.fps = 30
    frames = [Frame(raw.kind, *({key: track.values[row] for key, track in group.items()}
                                for group in (raw.turns, raw.places))) for row in range(201)]
    puppet = Puppet(rig)
    puppet.show(rig, frames[0])
    tick = timed(lambda: [puppet.show(rig, frame) for frame in frames[1:]]) / 200
    puppet.close()
    seconds = timed(lambda: finish(make_take(rig, bpy.context.scene, raw)))
    count = sum(len(curve.keyframe_points) for curve in compat.curves(rig.animation_data.action))
    print(f"{name}: a live frame {tick * 1000:.1f} ms (target {MOST_TICK * 1000:g}); "
          f"ten minutes at 30 frames a second as {count:,} keys {seconds:.2f} s (target {MOST_TAKE:g})")
    return seconds < MOST_TAKE and tick < MOST_TICK


def time_file(path: Path) -> bool:
    """The best of three each. The character is in the scene for ours alone."""
    character()
    ours = min(timed(partial(bpy.ops.personae.import_capture, filepath=str(path))) for _ in range(3))
    bpy.ops.wm.read_homefile(use_empty=True)
    theirs = min(timed(partial(bpy.ops.import_anim.bvh, filepath=str(path))) for _ in range(3))
    print(f"{path.name}: read, retargeted and keyed {ours:.3f} s; Blender's importer {theirs:.3f} s")
    return ours < theirs


def main() -> int:
    personae.register()
    met = [time_take(name, raw) for name, raw in raw_takes().items()]
    with tempfile.TemporaryDirectory() as folder:
        write_bvh(walked := Path(folder, "walk.bvh"))
        met += [time_file(path) for path in (walked, *map(Path, sys.argv[1:]))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
