"""Performers for capture tests: known motion, sensors strapped onto it, and BVH text written without the add-on."""

from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation
from support.shared import shared

from personae.addon.blender.rigs.presets import built_in_tables
from personae.addon.body import rotation
from personae.addon.body.body import Poses, forward_kinematics
from personae.addon.body.skeleton import INDEX
from personae.addon.capture.bvh.convert import convert_bvh
from personae.addon.capture.cleanup.options import Cleanup
from personae.addon.capture.converter.performer import calibration_pose, performer_body
from personae.addon.capture.raw import SENSORS, RawTake, RawTrack
from personae.addon.progress import finish

UNTOUCHED = Cleanup(smoothing=0, lock_feet=False, clear_arms=False)


def read_bvh(data, rate=30, cleanup=UNTOUCHED):
    data = data.encode() if isinstance(data, str) else data
    return finish(convert_bvh("take", data, built_in_tables(), (), rate, cleanup))


@cache
def cmu_walk():
    """At its own 120 frames a second, on an average body."""
    return read_bvh(shared("data/bvh/cmu_12_01_walk.bvh").read_bytes(), 120)[0].poses


def held(pose, frames=60, body=None):
    body = body or performer_body()
    return Poses(np.tile([0, 0, body.leg_length + body.ankle_height], (frames, 1)),
                 np.tile(calibration_pose(pose), (frames, 1, 1)))


def degrees_between(first, second):
    return np.degrees(2 * np.arccos(np.minimum(np.abs((first * second).sum(axis=-1)), 1)))


class Suit:
    """Sensors at random orientations, seen from an emitter that is turned and stands aside. By scipy's arithmetic."""

    def __init__(self, layout, seed=0, noise=0.0, places=False, compassless=False, body=None):
        self.layout, self.noise, self.places, self.body = layout, noise, places, body or performer_body()
        self.chance = np.random.default_rng(seed)
        self.straps = {sensor: Rotation.from_quat(self.chance.normal(size=4)) for sensor in layout}
        headings = self.chance.uniform(1, 5, len(layout) if compassless else 1) * np.ones(len(layout))
        self.emitters = {sensor: Rotation.from_euler("z", yaw) for sensor, yaw in zip(layout, headings, strict=True)}

    def sense(self, poses, rate=120):
        at, world = forward_kinematics(self.body, poses)
        times, turns, places = 7 + np.arange(len(at)) / rate, {}, {}
        for sensor, joint in self.layout.items():
            segment, emitter = Rotation.from_quat(np.roll(world[:, INDEX[joint]], -1, axis=1)), self.emitters[sensor]
            noise = Rotation.from_rotvec(self.chance.normal(0, np.radians(self.noise) / 3**0.5, (len(at), 3)))
            seen = emitter.inv() * segment * self.straps[sensor] * noise
            turns[sensor] = RawTrack(times, np.roll(seen.as_quat(), 1, axis=1))
            worn = {"head": (0, 0, 0.12), "hips": (-0.12, 0, 0)}.get(joint, (0, 0, -0.22 * joint.startswith("shin")))
            in_room = at[:, INDEX[joint]] + segment.apply(worn)
            places[sensor] = RawTrack(times, emitter.inv().apply(in_room - (1, 2, 0.7)))
        return RawTake(SENSORS, turns, places if self.places else {})


def joined(*pieces):
    return Poses(np.concatenate([each.hips for each in pieces]), np.concatenate([each.rotations for each in pieces]))


# name, parent, offset: a T-pose in metres, y up, facing +z
FIGURE = [("Hips", None, (0, 0, 0)), ("Spine", "Hips", (0, 0.15, 0)), ("Spine1", "Spine", (0, 0.2, 0)),
          ("Neck", "Spine1", (0, 0.2, 0)), ("Head", "Neck", (0, 0.1, 0))]
for _side, _out in (("Left", 1), ("Right", -1)):
    FIGURE += [(_side + name, parent if parent in ("Hips", "Spine1") else _side + parent, (_out * x, y, z))
               for name, parent, (x, y, z) in (
        ("Shoulder", "Spine1", (0.04, 0.15, 0)), ("Arm", "Shoulder", (0.14, 0, 0)), ("ForeArm", "Arm", (0.29, 0, 0)),
        ("Hand", "ForeArm", (0.26, 0, 0)), ("UpLeg", "Hips", (0.09, 0, 0)), ("Leg", "UpLeg", (0, -0.43, 0)),
        ("Foot", "Leg", (0, -0.42, 0)), ("ToeBase", "Foot", (0, -0.06, 0.14)))]
OFFSETS = {name: np.array(offset, float) for name, _, offset in FIGURE}
CHILDREN = {name: [child for child, parent, _ in FIGURE if parent == name] for name in OFFSETS}


def gesture(frames, rate):
    """World rotations of FIGURE: it stands on its right leg, lifts its left knee, and bends its lowered arms."""
    share = np.sin(np.pi * np.arange(frames) / rate) ** 2 * (np.arange(frames) / rate < 1)

    def about(axis, base, swing):
        return Rotation.from_rotvec(np.outer(np.radians(base + swing * share), np.eye(3)["xyz".index(axis)]))

    local = {"Spine": about("x", 0, 12), "Head": about("y", 0, 20), "LeftUpLeg": about("x", 0, -60),
             "LeftLeg": about("x", 0, 70), "LeftArm": about("z", -70, 30), "RightArm": about("z", 70, 0),
             "LeftForeArm": about("y", -25, -50), "RightForeArm": about("y", 25, 20)}
    world = {None: about("x", 0, 0)}
    for name, parent, _ in FIGURE:
        world[name] = world[parent] * local.get(name, world[None])
    return world


def bvh_text(rate=30, seconds=1.5, unit=1.0, order="ZXY", rest="T", z_up=False, six=False, names=None):
    """The same `gesture`, however the file spells it. `rest` is "T", "A", or "X" for every bone along x."""
    frames = round(seconds * rate) + 1
    world, upright = gesture(frames, rate), Rotation.from_euler("x", 90 if z_up else 0, degrees=True)
    axes = dict.fromkeys((None, *OFFSETS), Rotation.identity())  # each bone's own, in the T-pose
    for name, parent, _ in FIGURE[1:]:
        if rest == "X":
            along = OFFSETS[CHILDREN[name][0]] if CHILDREN[name] else OFFSETS[name]
            along = (0, 0, 1) if name.endswith("ToeBase") else along
            axes[name] = Rotation.align_vectors([along], [(1, 0, 0)])[0]
        elif rest == "A":
            axes[name] = Rotation.from_euler("z", {"LeftArm": 45, "RightArm": -45}[name], degrees=True) if (
                name in ("LeftArm", "RightArm")) else axes[parent]
    lines, columns = ["HIERARCHY"], []

    def write(name, parent):
        offset = axes[parent].inv().apply(OFFSETS[name]) * unit
        placed = six or parent is None
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {(names or {}).get(name, name)}", "{",
                      "OFFSET {:.6f} {:.6f} {:.6f}".format(*offset),
                      f"CHANNELS {'6 Xposition Yposition Zposition' if placed else 3} "
                      + " ".join(f"{axis}rotation" for axis in order)])
        turn = ((world[parent] * axes[parent]).inv() if parent else upright) * world[name] * axes[name]
        if placed:
            columns.append(np.tile(offset if parent else upright.apply((2 * unit, 0.93 * unit, unit)), (frames, 1)))
        columns.append(turn.as_euler(order, degrees=True))
        for child in CHILDREN[name]:
            write(child, name)
        if not CHILDREN[name]:
            end = axes[name].inv().apply(rotation.unit(OFFSETS[name] * (1, "Toe" not in name, 1)) * 0.08 * unit)
            lines.extend(["End Site", "{", "OFFSET {:.6f} {:.6f} {:.6f}".format(*end), "}"])
        lines.append("}")

    write("Hips", None)
    rows = [" ".join(f"{value:.5f}" for value in row) for row in np.hstack(columns)]
    return "\n".join([*lines, "MOTION", f"Frames: {frames}", f"Frame Time: {1 / rate:.7f}", *rows, ""])


def gesture_directions(frames, rate):
    """{(joint, next joint): (frames, 3)}, in the body's axes."""
    world = gesture(frames, rate)
    limbs = (("UpLeg", "Leg", "thigh", "shin"), ("Leg", "Foot", "shin", "foot"),
             ("Arm", "ForeArm", "upper_arm", "forearm"), ("ForeArm", "Hand", "forearm", "hand"))
    return {(f"{start}.{word[0]}", f"{end}.{word[0]}"):
            rotation.unit(world[word + bone].apply(OFFSETS[word + child]))[:, [2, 0, 1]]
            for word in ("Left", "Right") for bone, child, start, end in limbs}


def angle(first, second):
    return np.degrees(np.arccos(np.clip((rotation.unit(first) * rotation.unit(second)).sum(axis=-1), -1, 1)))
