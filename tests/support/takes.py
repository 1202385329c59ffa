"""Directs plain bodies without a scene, and measures what they do."""

from dataclasses import dataclass

import numpy as np

from personae.addon.body import rotation
from personae.addon.body.body import Body, Mark, forward_kinematics
from personae.addon.body.skeleton import INDEX, JOINTS
from personae.addon.mind.tree import Sequence, Step
from personae.addon.motion.gait import Scale
from personae.addon.motion.pose import pose
from personae.addon.progress import finish
from personae.addon.stage.director import direct
from personae.addon.stage.stage import Role, Stage
from personae.addon.world.targets import Target


def adult(size=1.0, ball=0.135):
    offsets = np.zeros((len(JOINTS), 3))
    for joint, up in {"spine": 0.1, "chest": 0.12, "upper_chest": 0.13, "neck": 0.2, "head": 0.1}.items():
        offsets[INDEX[joint], 2] = up
    for side, out in (("L", 1), ("R", -1)):
        limbs = {
            "thigh": (0, 0.09, 0),
            "shin": (0, 0, -0.43),
            "foot": (0, 0, -0.42),
            "toe": (ball, 0, -0.06),
            "shoulder": (0, 0.03, 0.15),
            "upper_arm": (0, 0.15, 0),
            "forearm": (0, 0, -0.29),
            "hand": (0, 0, -0.26),
        }
        for joint, offset in limbs.items():
            offsets[INDEX[f"{joint}.{side}"]] = np.multiply(offset, (1, out, 1))
    return Body(offsets * size, 0.08 * size, 0.06 * size, 0.065 * size, 0.095 * size, 6.0)


def step(motion, target=None, **settings):
    return Step(tree="Tree", name=f"{motion} {target}", motion=motion, target=target, **settings)


def role(*children, name="Ann", body=None, at=0j, heading=0.0, **options):
    body, tree = body or adult(), Sequence(tree="Tree", name="All", children=children)
    return Role(name, body, Scale.of(body, 1.0), Mark((at.real, at.imag, 0.0), heading), tree, **options)


def point(*places):
    return Target("point", np.array(places, complex).ravel(), np.zeros(np.size(places)))


def curve(points):
    return Target("point", points[:1], curve=points)


@dataclass
class Take:
    part: object
    fps: float
    times: np.ndarray
    poses: object
    joints: np.ndarray
    turns: np.ndarray

    @property
    def hips(self):
        return self.poses.hips[:, :2] @ (1, 1j)

    @property
    def speed(self):
        return np.abs(np.gradient(self.hips)) * self.fps

    def facing(self, joint="hips"):
        forward = rotation.rotate(self.turns[:, INDEX[joint]], rotation.X)
        return np.unwrap(np.arctan2(forward[:, 1], forward[:, 0]))

    def sole(self, side):
        """(frames, 4, 3): heel, under the ankle, under the ball, and the tip."""
        body, foot, toe = self.part.role.body, INDEX[f"foot.{side}"], INDEX[f"toe.{side}"]
        under_ball = -body.ankle_height - body.offsets[toe, 2]
        points = [(foot, -body.heel_length, -body.ankle_height), (foot, 0, -body.ankle_height), (toe, 0, under_ball),
                  (toe, body.toe_length, under_ball)]
        return np.stack(
            [self.joints[:, j] + rotation.rotate(self.turns[:, j], (x, 0, z)) for j, x, z in points], axis=1
        )


def perform(*roles, seconds=10.0, fps=30, targets=None, **options):
    times, takes = np.arange(int(seconds * fps) + 1) / fps, []
    for part in finish(direct(Stage(list(roles), seconds, targets or {}, **options))):
        poses = pose(part.locomotion, times)
        takes.append(Take(part, fps, times, poses, *forward_kinematics(part.role.body, poses)))
    return takes[0] if len(takes) == 1 else takes


def terrain(height, xs, ys=(-30.0, 30.0)):
    """Triangles of `height(x, y)` over a grid."""
    x, y = np.meshgrid(xs, ys, indexing="ij")
    points = np.stack([x, y, height(x, y)], axis=-1)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])
