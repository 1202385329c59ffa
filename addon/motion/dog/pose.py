"""Poses from a dog's plan. Nothing is carried from one call to the next."""

import numpy as np

from ...body import rotation
from ...body.body import Poses
from ...body.dog.skeleton import DOG
from .leg import leg_turns
from .plan import DogPlan


def pose_dog(plan: DogPlan, seconds: np.ndarray) -> Poses:
    times, trunk = seconds / plan.scale.tempo, plan.trunk
    read = plan.course.sampler(times)
    hips = np.stack([read(column) for column in trunk.hips.T], axis=-1)
    turns = {joint: DOG.bend(joint, *map(read, angles)) for joint, angles in trunk.angles.items()}
    turns["hips"] = rotation.yaw_pitch_roll(read(trunk.yaw), read(trunk.pitch), read(trunk.roll))
    for leg, path in enumerate(plan.paws):
        solved = leg_turns(plan.body, leg, hips, turns, path.at(times), read(plan.seated))
        turns |= {joint: plan.blend.bent(DOG, joint, turn, read) for joint, turn in solved.items()}
    return Poses(hips * plan.scale.size, np.stack([turns[joint] for joint in DOG.index], axis=1))
