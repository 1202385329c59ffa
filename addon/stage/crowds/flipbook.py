"""The poses that an instanced member is shown in: standing, strides of eight lengths, and the way into each rest."""

from dataclasses import dataclass, replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Mark, Poses
from ...mind.feelings import Temperament
from ...mind.tree import Node, Step
from ...motion.gait import Scale
from ...motion.locomotion import Locomotion
from ...motion.pose import pose
from ...world.targets import Target
from ..director import Director
from ..stage import Role, Stage
from .trails import RESTS

LEVELS = 8  # lengths of stride. The n-th has n times PHASES poses, so a foot moves as far between any two
PHASES = 8
REST_STEPS = 16
FIRST_REST = 1 + PHASES * LEVELS * (LEVELS + 1) // 2
POSES = FIRST_REST + RESTS * REST_STEPS
WALK = 1.25  # reference m/s
SECONDS = 3.0  # reference


@dataclass(frozen=True, eq=False)
class Flipbook:
    poses: Poses  # on the origin, facing +x
    cycle: float  # the ground that the longest stride covers in two steps


def make_flipbook(body: Body, scale: Scale, temperament: Temperament, name: str) -> Flipbook:
    role = Role(name, body, scale, Mark((0.0, 0.0, 0.0), 0.0), Step(tree="", name="", motion="idle", seconds=99),
                enter_moving=True, temperament=temperament)
    speed, late = WALK * scale.size / scale.tempo, np.array([0.9 * SECONDS * scale.tempo])
    walk = _acted(role, Step(tree="", name="", motion="walk", speed=speed))
    start, end = [step.land * scale.tempo for step in walk.footsteps if step.side == 0 and step.land > 0][:2]
    stand = pose(_acted(role, role.tree), 0 * late)
    pages = [stand]
    for level in range(1, LEVELS + 1):
        share = np.arange(level * PHASES) / (level * PHASES)
        seconds = start + share * (end - start)
        # Head and chest wander, so the cycle fades into the one before it, and closes.
        now, before = (_on_the_spot(walk, times, speed) for times in (seconds + end - start, seconds))
        pages.append(_mixed(stand, _mixed(now, before, share), np.full(len(share), level / LEVELS)))
    eased = (1 - np.cos(np.pi * np.arange(1, REST_STEPS + 1) / REST_STEPS)) / 2
    for motion, target in ("look_at", "left"), ("look_at", "right"), ("phone", None):
        acted = pose(_acted(role, Step(tree="", name="", motion=motion, target=target, seconds=99)), late)
        legs = [index for index, joint in enumerate(body.skeleton.joints)
                if joint.name.split(".")[0] in ("hips", *body.skeleton.legs)]
        acted.rotations[:, legs] = stand.rotations[:, legs]
        pages.append(_mixed(stand, Poses(stand.hips, acted.rotations), eased))
    return Flipbook(Poses(np.concatenate([page.hips for page in pages]),
                          np.concatenate([page.rotations for page in pages])), speed * (end - start))


def _acted(role: Role, tree: Node) -> Locomotion:
    size = role.scale.size
    sights = {side: Target("point", np.array([size * complex(3, y)]), height=np.array([1.5 * size]))
              for side, y in (("left", 3.0), ("right", -2.5))}
    director = Director(Stage([replace(role, tree=tree)], 1.5 * SECONDS * role.scale.tempo, sights))
    for _ in director.run():
        pass
    locomotion = director.part(director.actors[0]).locomotion
    assert isinstance(locomotion, Locomotion)
    return locomotion


def _on_the_spot(walk: Locomotion, seconds: np.ndarray, speed: float) -> Poses:
    poses = pose(walk, seconds)
    return Poses(poses.hips - np.outer(seconds * speed, (1, 0, 0)), poses.rotations)


def _mixed(one: Poses, other: Poses, share: np.ndarray) -> Poses:
    shape = (len(share), *one.rotations.shape[1:])
    start, end = (np.broadcast_to(each.rotations, shape).reshape(-1, 4) for each in (one, other))
    return Poses(one.hips + share[:, None] * (other.hips - one.hips),
                 rotation.mix(start, end, np.repeat(share, shape[1])).reshape(shape))
