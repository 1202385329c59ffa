"""Bakes two mannequins, and measures their evaluated bones and skins."""

import math
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from .scenes import character, each_frame, skin_points


def person(name, at, height, turned=0):
    rig = character(name, (*at, 0)[:3], height=height)
    rig.rotation_euler.z = math.radians(turned)
    return rig


@dataclass
class Seen:
    """Arrays over the frames."""

    hips: np.ndarray
    palms: dict  # by side: a point of the skin in the middle of the palm
    soles: list  # for each foot, points of the skin

    def slip(self, *levels):
        """The mean and the 95th percentile of planted feet, in metres a second."""
        slips = []
        for sole in self.soles:
            down = np.abs(sole[..., 2].min(axis=1)[:, None] - (0, *levels)).min(axis=1) < 0.004
            planted = down[:-3] & down[1:-2] & down[2:-1] & down[3:]
            slips += [*np.linalg.norm(np.diff(sole, axis=0), axis=2).min(axis=1)[1:-1][planted]]
        return np.array([np.mean(slips), np.percentile(slips, 95)]) * bpy.context.scene.render.fps


def watch(rigs, thing=None):
    """A Seen for each rig, and the thing's matrices."""
    picks = [_picked(rig) for rig in rigs]
    rows, matrices = [[] for _ in rigs], []
    for rig in rigs:
        rig.children[0].hide_viewport = True  # deforming it is most of a frame's cost
    for _ in each_frame():
        for rig, pick, row in zip(rigs, picks, rows, strict=True):
            row.append([rig.matrix_world @ (rig.pose.bones[name].matrix @ point) for name, point in pick])
        matrices.append(np.array(thing.matrix_world) if thing else None)
    for rig in rigs:
        rig.children[0].hide_viewport = False
    seen = [Seen(each[:, 0], {"L": each[:, 1], "R": each[:, 2]}, np.split(each[:, 3:], 2, axis=1))
            for each in map(np.array, rows)]
    return *seen, np.array(matrices)


def _picked(rig):
    """The hips, the palms and points of the soles, each in the space of the bone that moves it."""
    rest, bones = np.array([vertex.co for vertex in rig.children[0].data.vertices]), rig.data.bones
    palms = []
    for side in "LR":
        wrist, knuckle = bones[f"hand.{side}"].head_local, bones[f"middle1.{side}"].head_local
        normal = (knuckle - wrist).cross(bones[f"index1.{side}"].head_local - bones[f"pinky1.{side}"].head_local)
        inward = normal.normalized() * math.copysign(0.25 * (knuckle - wrist).length, -normal.x * wrist.x)
        palms.append(np.linalg.norm(rest - (wrist.lerp(knuckle, 0.75) + inward), axis=1).argmin())
    points = [("hips", bones["hips"].head_local), *zip(("hand.L", "hand.R"), map(Vector, rest[palms]), strict=True)]
    for side in "LR":
        ankle, ball = (bones[f"{name}.{side}"].head_local.xy.to_3d() for name in ("foot", "toe"))
        points += [
            (f"foot.{side}", ankle.lerp(ball, -0.45)),
            (f"toe.{side}", ball),
            (f"toe.{side}", ankle.lerp(ball, 1.45)),
        ]
    return [(name, bones[name].matrix_local.inverted() @ point) for name, point in points]


def off_box(points, matrices, size):
    """How far each point is from the surface of a block that moves."""
    own = np.einsum("fji,fj->fi", matrices[:, :3, :3], points - matrices[:, :3, 3])
    beyond = np.abs(own) - np.divide(size, 2)
    return np.abs(np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0))


def collisions(one, other, frames):
    """The frames on which two skins cross, leaving out their hands."""
    faces = [_faces_but_hands(rig.children[0]) for rig in (one, other)]
    found = []
    for frame in each_frame(frames):
        first, second = (BVHTree.FromPolygons(skin_points(rig.children[0]).tolist(), each)
                         for rig, each in zip((one, other), faces, strict=True))
        found += [frame] * bool(first.overlap(second))
    return found


def _faces_but_hands(skin):
    groups = {group.index for group in skin.vertex_groups
              if group.name.startswith(("hand", "thumb", "index", "middle", "ring", "pinky"))}
    hands = {vertex.index for vertex in skin.data.vertices if any(each.group in groups for each in vertex.groups)}
    return [list(face.vertices) for face in skin.data.polygons if hands.isdisjoint(face.vertices)]
