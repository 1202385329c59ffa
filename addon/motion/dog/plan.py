"""From a steered track and cues to the paths of four paws, and the angles of all that is above them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...body.body import Body
from ...body.dog.body import DogBody
from .. import signals
from ..bearing import with_dog_bearing
from ..blend import Blend, blend
from ..course import Course, Track
from ..cue import Cue
from ..gait import Scale
from ..legs.footing import WorldHeights, reference_heights
from ..legs.footsteps import Footstep
from .gait import LEGS, Rhythm
from .leg import overreach
from .life import Life, head_angles, tail_angles
from .paws import PawPath, plan_steps, sole_of
from .trunk import BACK, Angles, Trunk, carry, floors, girdles, leaned, seatedness

BOB = 0.011, 0.02  # of each end of the body, walking and trotting


@dataclass(frozen=True, eq=False)
class DogPlan:
    """Everything that one dog's poses follow from."""

    body: DogBody
    scale: Scale
    course: Course
    floor: np.ndarray
    footsteps: list[Footstep]
    paws: list[PawPath]
    trunk: Trunk
    seated: np.ndarray
    blend: Blend

    def pawprints(self, side: int, end: float, above: float) -> np.ndarray:
        """Line segments in the world, for both paws of one side."""
        prints = np.concatenate([path.prints(sole_of(self.body), end) for path in self.paws[side::2]])
        return np.add(prints, (0, 0, above)) * self.scale.size


def plan_dog(
    body: Body, scale: Scale, track: Track, seconds: float, start_height: float,
    ground: WorldHeights | None, seed: int, kept: Sequence[Footstep] = (), cues: Sequence[Cue] = (),
) -> DogPlan:
    assert isinstance(body, DogBody)
    dog, course = body.scaled(1 / scale.size), Course.along(track, scale, seconds)
    heights = reference_heights(ground, scale.size)
    mixed = with_dog_bearing(blend(cues, course, scale), course, seed)
    under, still = floors(dog, course, heights, start_height / scale.size), np.zeros(len(course.times))
    stiff = carry(dog, course, mixed, under, {joint: [still] * 3 for joint in BACK}, still)
    ends = girdles(dog, course, mixed, stiff, under)
    rhythm = Rhythm.of(course, [end.place for end in ends])
    paws = [
        PawPath(leg, plan_steps(dog, leg, course, rhythm, ends[leg // 2], heights,
                                [step for step in kept if step.side == leg]), course, rhythm)
        for leg in LEGS]

    life = Life.of(course, rhythm, seed)
    back, roll = _stride_of_the_back(course, rhythm, life)
    levels = [floor + _bob(rhythm, life, leg) for floor, leg in zip(under, (0, 2), strict=True)]
    planted = [path.at(course.times) for path in paws]
    trunk = leaned(carry(dog, course, mixed, levels, back, roll), course, mixed)
    # A steady crouch for the stride, which keeps the back nearly level, and then a dip for what that has missed.
    for blur, together in ((0.16, 0.5), (0.04, 0)):
        turns = trunk.turns()
        needs = [np.where(paw.air > 0, 0, np.maximum(overreach(dog, leg, trunk.hips, turns, paw), 0))
                 for leg, paw in enumerate(planted)]
        hind, fore = (
            signals.smooth(signals.widen(np.maximum(*pair), 1.5 * blur), blur) for pair in (needs[:2], needs[2:])
        )
        levels = [levels[0] - np.maximum(hind, together * life.going * fore), levels[1] - fore]
        trunk = leaned(carry(dog, course, mixed, levels, back, roll), course, mixed)

    angles = head_angles(dog, course, rhythm, life, trunk, mixed)
    angles |= tail_angles(dog, course, rhythm, life, trunk, under[0], mixed)
    steps = sorted((step for path in paws for step in path.steps), key=lambda step: step.land)
    return DogPlan(dog, scale, course, (under[0] + under[1]) / 2, steps, paws,
                   replace(trunk, angles=trunk.angles | angles), seatedness(course, mixed), mixed)


def _bob(rhythm: Rhythm, life: Life, leg: int) -> np.ndarray:
    """A walk vaults over each planted leg, and a trot sinks into it."""
    over_the_paw = np.cos(4 * np.pi * (rhythm.phase(leg) + rhythm.duty / 2))
    bob = life.going * over_the_paw * (BOB[0] - (BOB[0] + BOB[1]) * rhythm.trot)
    return bob + 0.002 * (life.breath - 1)


def _stride_of_the_back(course: Course, rhythm: Rhythm, life: Life) -> tuple[Angles, np.ndarray]:
    """The back swings from side to side with the hind legs, and the body banks in a turn. Also the hips' roll."""
    swing = 2 * np.pi * (rhythm.phase(0) - (1 - rhythm.duty))
    vigour = life.going * (1 - 0.55 * rhythm.trot)
    sway, rock = 9 * vigour * np.cos(swing), 3 * vigour * np.sin(swing)
    weight = 1.5 * (1 - life.going) * signals.smooth(life.whims(7, 3), 0.5)
    breath = {"spine": -0.5, "chest": 1.2, "upper_chest": -0.7}
    back = {joint: [breath[joint] * life.breath, share * (sway + 14 * course.gaze), -1.6 * share * rock]
            for joint, share in BACK.items()}
    return back, np.radians(rock + weight) - 0.5 * course.lean.imag
