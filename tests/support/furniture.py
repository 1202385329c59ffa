"""Sets with furniture, and what a baked mannequin's skin does in them."""

from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix
from support.scenes import bake, each_frame, skin_points

from personae.addon.blender.rigs.fitting import joint_bones, read_fit


def block(name, centre, size, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    obj = bpy.context.object
    obj.name = name
    obj.data.transform(Matrix.Diagonal((*size, 1)))
    if parent:
        obj.parent, obj.matrix_parent_inverse = parent, Matrix.Translation(-parent.location)
    return obj


def chair(height=0.45):
    """A solid one that faces -y, with its front edge on y = 0."""
    seat = block("Chair", (0, 0.23, height / 2), (0.46, 0.46, height))
    block("Back", (0, 0.48, height + 0.2), (0.46, 0.04, 0.4), seat)
    return seat


def door():
    """In the plane y = 0, hinged at x = -0.45, between two walls."""
    leaf = block("Door", (0, 0, 1.2), (0.9, 0.04, 2.4))
    block("Knob", (0.37, 0, 1), (0.04, 0.18, 0.04), leaf)
    return leaf, [block("Wall", (x, 0, 1.25), (2, 0.1, 2.5)) for x in (-1.46, 1.46)]


@dataclass
class Shot:
    """Arrays have a row for each frame."""

    notes: str
    size: float
    fps: float
    joints: dict
    turns: np.ndarray
    skin: np.ndarray
    rest: np.ndarray
    part: np.ndarray  # the name of the bone that moves each vertex most
    matrices: dict

    @classmethod
    def baked(cls, rig, frames, *watched, every=7):
        """Keeps the soles, and one in `every` of the other vertices."""
        notes = bake(frames)
        skin, bones = rig.children[0], {joint: rig.pose.bones[name] for joint, name in joint_bones(rig).items()}
        limbs = [bone for joint, bone in bones.items() if not joint.partition(".")[0][-1].isdigit()]
        rest = np.array([each.co for each in skin.data.vertices])
        kept = np.flatnonzero((np.arange(len(rest)) % every == 0) | (rest[:, 2] < 0.002))
        rows = [([rig.matrix_world @ bone.head for bone in bones.values()],
                 [bone.matrix_basis.to_quaternion() for bone in limbs], skin_points(skin)[kept].astype(np.float32),
                 [np.array(obj.matrix_world) for obj in watched]) for _ in each_frame()]
        joints, turns, points, matrices = (np.array(column) for column in zip(*rows, strict=True))
        vertices = [skin.data.vertices[index] for index in kept]
        part = np.array([skin.vertex_groups[max(each.groups, key=lambda g: g.weight).group].name for each in vertices])
        return cls(notes, read_fit(rig).body.leg_length / 0.85, bpy.context.scene.render.fps,
                   dict(zip(bones, joints.swapaxes(0, 1), strict=True)), turns, points,
                   rest[kept], part,
                   {obj: matrices[:, index] for index, obj in enumerate(watched)})

    @property
    def hips(self):
        return (self.joints["thigh.L"] + self.joints["thigh.R"]) / 2

    def of(self, *stems):
        return np.array([name.startswith(stems) for name in self.part])

    def hand(self, side):
        return np.array([name.endswith(side) for name in self.part]) & self.of(*HAND)

    def depth(self, obj):
        """(frames, vertices): how far inside a block each is. Below zero, how far outside."""
        inverse = np.linalg.inv(self.matrices[obj]).astype(np.float32)
        own = self.skin @ inverse[:, :3, :3].swapaxes(1, 2) + inverse[:, None, :3, 3]
        beyond = np.abs(own) - np.array(obj.bound_box, np.float32).max(axis=0)
        return -np.linalg.norm(np.maximum(beyond, 0), axis=2) - np.minimum(beyond.max(axis=2), 0)

    def slip(self, *levels):
        """The speeds of the stillest point of each sole, while that lies on one of the levels."""
        speeds = []
        for out in (1, -1):
            sole = self.skin[:, (self.rest[:, 2] < 0.002) & (out * self.rest[:, 0] > 0)]
            down = np.abs(sole[..., 2].min(axis=1)[:, None] - levels).min(axis=1) < 0.008 * self.size
            planted = down[:-3] & down[1:-2] & down[2:-1] & down[3:]
            speeds.append(np.linalg.norm(np.diff(sole, axis=0), axis=2).min(axis=1)[1:-1][planted] * self.fps)
        return np.concatenate(speeds)

    @property
    def pops(self):
        """(frames, joints): degrees by which a joint's turn in one frame differs from that in the next."""
        turns = self.turns * np.cumprod(np.sign((self.turns * np.roll(self.turns, 1, 0)).sum(2)), axis=0)[..., None]
        return np.degrees(2 * np.linalg.norm(np.diff(turns, 2, axis=0), axis=2))


HAND = ("hand", "thumb", "index", "middle", "ring", "pinky")
