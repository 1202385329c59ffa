"""The poses that an instanced member is shown in: standing, strides of eight lengths, and the way into each rest."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np

from ...body import rotation
from ...body.body import Body, Mark, Poses
from ...mind.feelings import Temperament
from ...mind.tree import Step
from ...motion.gait import Scale
from ...motion.locomotion import Locomotion
from ...motion.pose import pose
from ...world.targets import Target
from ..director import Director
from ..stage import Role, Stage
from .trails import RESTS

LEVELS = 8  # lengths of stride. The n-th has n times PHASES poses, so a foot moves as far between any two
PHASES = 8
REST_STEPS = 32
FIRST_REST = 1 + PHASES * LEVELS * (LEVELS + 1) // 2
POSES = FIRST_REST + RESTS * REST_STEPS
WALK = 1.25  # reference m/s
SECONDS, AT_REST = 4.5, 2.7  # reference: of the takes, and into one for the pose of its rest

_step = partial(Step, tree="", name="")


@dataclass(frozen=True, eq=False)
class Flipbook:
    poses: Poses  # on the origin, facing +x
    cycle: float  # the ground that the longest stride covers in two steps


def sitter(name: str, body: Body, scale: Scale, temperament: Temperament) -> Role:
    """One of whom a flipbook is to be made."""
    return Role(name, body, scale, Mark((0.0, 0.0, 0.0), 0.0), _step(motion="idle"), True, temperament=temperament)


def make_flipbooks(roles: list[Role]) -> Generator[float, None, list[Flipbook]]:
    """Doubles of all the roles act on one stage, as a tick costs the same for many. They don't see each other."""
    doubles, sights = list[Role](), dict[str, Target]()
    for role in roles:
        size, left, right = role.scale.size, f"{role.name}/left", f"{role.name}/right"
        sights |= {side: Target("point", np.array([size * complex(3, y)]), height=np.array([1.5 * size]))
                   for side, y in ((left, 3.0), (right, -2.5))}
        rests = ("idle", None), ("look_at", left), ("look_at", right), ("phone", None)
        steps = [_step(motion="walk", speed=_speed(role.scale)),
                 *(_step(motion=motion, target=target, seconds=99) for motion, target in rests)]
        doubles += [replace(role, name=f"{role.name}/{number}", tree=step) for number, step in enumerate(steps)]
    director = Director(Stage(doubles, SECONDS * max(role.scale.tempo for role in roles), sights))
    for share in director.run():
        yield share / 2
    books, each = [], len(doubles) // len(roles)
    for nth, role in enumerate(roles):
        actors = director.actors[nth * each:(nth + 1) * each]
        takes = [cast(Locomotion, director.part(actor).locomotion) for actor in actors]
        books.append(_bound(role.body, role.scale, *takes))
        yield (1 + len(books) / len(roles)) / 2
    return books


def _speed(scale: Scale) -> float:
    return WALK * scale.size / scale.tempo


def _bound(body: Body, scale: Scale, walk: Locomotion, standing: Locomotion, *rests: Locomotion) -> Flipbook:
    speed = _speed(scale)
    start, end = [each.land * scale.tempo for each in walk.footsteps if each.side == 0 and each.land > 0][:2]
    stand = pose(standing, np.zeros(1))
    pages = [stand]
    for level in range(1, LEVELS + 1):
        share = np.arange(level * PHASES) / (level * PHASES)
        seconds = start + share * (end - start)
        # Head and chest wander, so the cycle fades into the one before it, and closes.
        now, before = (_on_the_spot(walk, times, speed) for times in (seconds + end - start, seconds))
        pages.append(_mixed(stand, _mixed(now, before, share), np.full(len(share), level / LEVELS)))
    legs = [index for index, joint in enumerate(body.skeleton.joints)
            if joint.name.split(".")[0] in ("hips", *body.skeleton.legs)]
    for rest in rests:
        acted = pose(rest, np.array([AT_REST * scale.tempo]))
        acted.rotations[:, legs] = stand.rotations[:, legs]
        pages.append(_mixed(stand, Poses(stand.hips, acted.rotations), np.arange(1, REST_STEPS + 1) / REST_STEPS))
    return Flipbook(Poses(np.concatenate([page.hips for page in pages]),
                          np.concatenate([page.rotations for page in pages])), speed * (end - start))


def _on_the_spot(walk: Locomotion, seconds: np.ndarray, speed: float) -> Poses:
    poses = pose(walk, seconds)
    return Poses(poses.hips - np.outer(seconds * speed, (1, 0, 0)), poses.rotations)


def _mixed(one: Poses, other: Poses, share: np.ndarray) -> Poses:
    shape = (len(share), *one.rotations.shape[1:])
    start, end = (np.broadcast_to(each.rotations, shape).reshape(-1, 4) for each in (one, other))
    return Poses(one.hips + share[:, None] * (other.hips - one.hips),
                 rotation.mix(start, end, np.repeat(share, shape[1])).reshape(shape))
