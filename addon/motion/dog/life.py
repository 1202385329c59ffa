"""What keeps a dog alive above its legs: a steady head that looks about, breath, ears and tail."""

from dataclasses import dataclass

import numpy as np

from ...body import rotation
from ...body.dog.body import DogBody
from ...body.dog.skeleton import DOG, TAIL
from ...body.easing import smoothstep
from ...body.rig.turns import in_mode
from .. import signals
from ..anatomy import ANGLES
from ..blend import Blend
from ..course import MARGIN, Course
from .gait import Rhythm
from .trunk import Angles, Trunk, frame, seatedness

MOST_LOOK = 105, 55  # degrees that the head turns from the chest, and tips from the level
PANTING = 2.3  # breaths a second
BREATHING = 0.5
TAIL_LAG = 0.05  # seconds by which each part trails the one before


@dataclass(frozen=True, eq=False)
class Life:
    """On the course's samples."""

    times: np.ndarray
    seed: int
    going: np.ndarray  # 0 at a stand, 1 in full stride
    panting: np.ndarray  # 0 to 1

    @classmethod
    def of(cls, course: Course, rhythm: Rhythm, seed: int) -> "Life":
        """It pants now and then, and for some seconds after a trot."""
        calm = cls(course.times, seed, signals.smooth(smoothstep(rhythm.speed, 0.1, 1), 0.12), 0 * course.times)
        spent = np.convolve(rhythm.trot, np.linspace(0.8, 0, 12 * signals.RATE) / signals.RATE)[:len(course.times)]
        panting = signals.smooth(smoothstep(spent + 0.5 * calm.whims(0, 3.5), 0.1, 0.4), 0.2)
        return cls(course.times, seed, calm.going, panting)

    def whims(self, number: int, seconds: float) -> np.ndarray:
        """Values from -1 to 1 that are each held for about `seconds`. A longer take has the same start."""
        draws = np.random.default_rng([self.seed, number]).random((int(2 * (self.times[-1] + MARGIN) / seconds) + 2, 2))
        changes = np.cumsum(seconds * (0.5 + draws[:, 0])) - MARGIN
        return 2 * draws[np.searchsorted(changes, self.times), 1] - 1

    def wave(self, rate: float) -> np.ndarray:
        return np.sin(2 * np.pi * rate * self.times + self.seed % 7)

    @property
    def breath(self) -> np.ndarray:
        return (1 - self.going) * (self.wave(BREATHING) * (1 - self.panting) + 0.6 * self.wave(PANTING) * self.panting)


def head_angles(body: DogBody, course: Course, rhythm: Rhythm, life: Life, trunk: Trunk, mixed: Blend) -> Angles:
    """The head keeps its own bearing whatever the trunk does. What a cue adds, such as a bark, rides on top."""
    turns = trunk.turns()
    _, chest = frame(body, trunk.hips, turns, "upper_chest")
    x, y, z = rotation.rotate(chest, rotation.X).T
    chest_aside = np.degrees(rotation.wrap(np.arctan2(y, x) - course.heading))
    chest_down = np.degrees(np.arctan2(-z, np.hypot(x, y)))

    idle = (1 - 0.8 * life.going) * (1 - course.attention) * (1 - smoothstep(np.abs(course.turn), 0.1, 0.6))
    glance, nod, tilt = (signals.smooth(life.whims(number, 2.2), 0.13) for number in (1, 2, 3))
    aside = np.degrees(signals.delay(course.heading, -0.4) - course.heading + course.gaze) + 32 * idle * glance**3
    down = 7 * idle * nod + life.going * (9 - 4 * rhythm.trot) + 0.25 * signals.smooth(chest_down, 0.3)
    if "look" in mixed.goals:
        weight = np.clip(mixed.weights["look"], 0, 1)
        point = mixed.goals["look"] / np.maximum(mixed.weights["look"], 1e-9)[:, None]
        x, y, z = (point - frame(body, trunk.hips, turns, "head")[0]).T
        # Seen from the chest, a thing right under the nose has a steady bearing.
        flat = x + 1j * y + 0.25 * course.forward
        round_ = np.degrees(np.angle(flat / course.forward))
        aside += weight * (round_ * (1 - smoothstep(np.abs(round_), 130, 178)) - aside)
        down += weight * (np.degrees(np.arctan2(-z, np.abs(flat))) - down)
    steady = signals.smooth(chest_aside, 0.2)
    aside = steady + MOST_LOOK[0] * np.tanh((signals.smooth(aside, 0.05) - steady) / MOST_LOOK[0])
    down = MOST_LOOK[1] * np.tanh(down / MOST_LOOK[1])

    stride_nod = 2.0 * life.going * (1 - rhythm.trot) * np.cos(4 * np.pi * (rhythm.phase(2) - 0.1))
    carriage = life.going * (15 - 5 * rhythm.trot) + stride_nod + 0.8 * life.breath
    neck = [0.45 * down - 0.6 * chest_down + carriage, 0.55 * (aside - chest_aside), 0 * down]
    wanted = rotation.yaw_pitch_roll(
        course.heading + np.radians(aside), np.radians(down), np.radians(7 * idle * tilt**3)
    )
    own = rotation.multiply(rotation.inverse(rotation.multiply(chest, DOG.bend("neck", *neck))), wanted)
    twist, flex, abduct = np.degrees(rotation.wrap(in_mode(own, "XZY"))).T

    mouth = life.panting * (15 + 3.5 * life.wave(PANTING)) * (1 - mixed.taken("mouth", len(down)))
    angles = {"neck": neck, "head": [flex, abduct, twist], "jaw": [mouth, 0 * mouth, 0 * mouth]}
    flop = signals.delay(signals.smooth(signals.rate(signals.rate(trunk.hips[:, 2])), 0.03), 0.06)
    for number, side in enumerate("LR", start=4):
        flick = signals.smooth(np.maximum(life.whims(number, 1.1), 0) ** 4, 0.05) * idle
        angles[f"ear.{side}"] = [-9 * life.going - 14 * flick - 6 * life.panting + 6 * np.tanh(flop / 6),
                                 8 * flick + 4 * life.panting, 35 * flick]
    return {joint: [angle + mixed.added(f"{joint}/{axis}") for axis, angle in zip(ANGLES, each, strict=True)]
            for joint, each in angles.items()}


def tail_angles(
    body: DogBody, course: Course, rhythm: Rhythm, life: Life, trunk: Trunk, floor: np.ndarray, mixed: Blend
) -> Angles:
    """A wave runs down it, it trails in a turn, and it lies along the ground rather than go through."""
    mood = signals.smooth(life.whims(6, 2.5), 0.4)
    sway = life.going * (11 - 4 * rhythm.trot) * np.sin(2 * np.pi * rhythm.phase(0))
    sway += (1 - life.going) * (5 + 4 * mood) * life.wave(0.8) + 5 * course.turn
    bounce = life.going * (1.5 + 3 * rhythm.trot) * np.sin(4 * np.pi * rhythm.phase(0))
    seated, turns, angles = seatedness(course, mixed), trunk.turns(), {}
    lift = (1 - seated) * (-8 + 5 * mood + life.going * (12 + 10 * rhythm.trot))
    for number, joint in enumerate(TAIL):
        lag = number * TAIL_LAG
        flex, abduct = (signals.delay(own + mixed.added(f"{joint}/{axis}"), lag)
                        for own, axis in ((bounce + lift * (0.3 if number else 1), "flex"), (sway, "abduct")))
        start, above = frame(body, trunk.hips, turns, joint)
        bone = body.offset(TAIL[min(number + 1, len(TAIL) - 1)])
        if length := float(rotation.length(bone)):
            x, y, z = rotation.rotate(above, bone).T
            rise = np.arctan2(z, -((x + 1j * y) / np.exp(1j * trunk.yaw)).real)
            room = (start[:, 2] - floor - body.tail_radius) * (0.6 if number < 2 else 1)
            flex = signals.smooth(np.maximum(flex, np.degrees(-np.arcsin(np.clip(room / length, -1, 1)) - rise)), 0.03)
        angles[joint] = [flex, abduct, 0 * flex]
        turns[joint] = DOG.bend(joint, flex, abduct)
    return angles
