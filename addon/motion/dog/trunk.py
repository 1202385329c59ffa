"""Carries the trunk between its two girdles: the spine bends into turns, and the body tips to slopes and to a sit."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...body import rotation
from ...body.dog.body import DogBody
from ...body.dog.skeleton import DOG
from ...body.plane import flat, raised
from .. import signals
from ..blend import Blend
from ..course import Course
from ..legs import footing
from ..legs.footing import Heights

Angles = dict[str, list[np.ndarray]]  # degrees of flex, abduct and twist, on the course's samples
Frame = tuple[np.ndarray, np.ndarray]  # a joint's place and rotation in the world

BACK = {"spine": 0.35, "chest": 0.4, "upper_chest": 0.25}  # each joint's share of a bend
HAUNCHES = 0.33  # by which the hips come to lie behind the hind paws in a sit
FRONT_ROOM = 0.05  # and the front paws ahead of the shoulders
SITTING_TALL = 0.15  # by which the shoulders rise, as far as the front legs reach
STEEPEST = 0.92  # the sine of the trunk's greatest tilt
FULL_SIT = 0.6  # `hips/up` of minus this puts any dog's haunches on the ground


@dataclass(frozen=True, eq=False)
class Girdle:
    """The hips or the shoulders, as the legs follow them."""

    place: np.ndarray
    yaw: np.ndarray
    floor: np.ndarray


@dataclass(frozen=True, eq=False)
class Trunk:
    hips: np.ndarray  # (samples, 3)
    yaw: np.ndarray
    pitch: np.ndarray
    roll: np.ndarray
    angles: Angles

    def turns(self) -> dict[str, np.ndarray]:
        return {"hips": rotation.yaw_pitch_roll(self.yaw, self.pitch, self.roll),
                **{joint: DOG.bend(joint, *angles) for joint, angles in self.angles.items()}}


def frame(body: DogBody, hips: np.ndarray, turns: Mapping[str, np.ndarray], name: str) -> Frame:
    """A joint that `turns` leaves out is neutral."""
    place, turn = hips, turns["hips"]
    for joint in DOG.lineage[name][-2::-1]:
        place = place + rotation.rotate(turn, body.offset(joint))
        turn = rotation.multiply(turn, turns[joint]) if joint in turns else turn
    return place, turn


def seatedness(course: Course, mixed: Blend) -> np.ndarray:
    return signals.smooth(np.clip(np.zeros(len(course.times)) - mixed.added("hips/up") / FULL_SIT, 0, 1), 0.06)


def turning_bend(course: Course) -> np.ndarray:
    """Radians between the hips' heading and the shoulders'. The front leads into a turn."""
    return signals.smooth(signals.delay(course.turn / (2.2 + 0.4 * course.speed), -0.08), 0.1)


def floors(body: DogBody, course: Course, heights: Heights, start_height: float) -> list[np.ndarray]:
    """Under the hind legs, and under the front legs."""
    ends = (course.place + way * course.forward * body.trunk_length / 2 for way in (-1, 1))
    return [signals.smooth(footing.floor_along(replace(course, place=end), heights, start_height), 0.1) for end in ends]


def carry(
    body: DogBody, course: Course, mixed: Blend, levels: list[np.ndarray], back: Angles, roll: np.ndarray
) -> Trunk:
    """`levels` are the heights of the floor under hips and shoulders, with whatever raises or lowers them."""
    seated, bend, standing = seatedness(course, mixed), turning_bend(course), body.middle("thigh")[2]
    angles = {
        joint: [flex + mixed.added(f"{joint}/flex"), abduct + mixed.added(f"{joint}/abduct") + share * np.degrees(bend),
                twist + mixed.added(f"{joint}/twist")]
        for joint, share in BACK.items() for flex, abduct, twist in [back[joint]]}
    level = Trunk(np.zeros((len(seated), 3)), 0 * roll, 0 * roll, roll, angles)
    x, y, z = _shoulders(body, level).T

    hind = levels[0] + standing + (body.seat - standing) * seated + np.maximum(mixed.added("hips/up"), 0)
    fore = levels[1] + body.middle("upper_arm")[2] + SITTING_TALL * seated
    sine = (fore - hind) / np.hypot(x, z)
    rise = np.arcsin(sine / (1 + (sine / STEEPEST) ** 12) ** (1 / 12))
    pitch = np.arctan2(z, x) - rise + np.radians(mixed.added("hips/flex"))
    # The hips rock back over their paws to sit, and the front legs walk back after them.
    back_by = body.trunk_length / 2 + seated * (HAUNCHES - body.middle("toe")[0])
    place = course.place - course.forward * (back_by - 0.08j * bend)
    yaw = course.heading - np.arctan2(y, np.hypot(x, z) * np.cos(rise))
    return Trunk(raised(place, hind), yaw, pitch, roll, angles)


def girdles(body: DogBody, course: Course, mixed: Blend, trunk: Trunk, ground: list[np.ndarray]) -> list[Girdle]:
    bend, seated = turning_bend(course), course.forward * seatedness(course, mixed)
    hips, shoulders = (flat(points) for points in (trunk.hips, _shoulders(body, trunk)))
    return [Girdle(hips + seated * (HAUNCHES - body.middle("toe")[0]), course.heading - 0.4 * bend, ground[0]),
            Girdle(signals.smooth(shoulders + seated * FRONT_ROOM, 0.06), course.heading + 0.6 * bend, ground[1])]


def leaned(trunk: Trunk, course: Course, mixed: Blend) -> Trunk:
    """Shifted and turned by cues, over paws that stay where they are."""
    shift = (mixed.added("hips/forward") + 1j * mixed.added("hips/left")) * course.forward
    return replace(trunk, hips=trunk.hips + raised(shift),
                   yaw=trunk.yaw + np.radians(mixed.added("hips/abduct")),
                   roll=trunk.roll + np.radians(mixed.added("hips/twist")))


def _shoulders(body: DogBody, trunk: Trunk) -> np.ndarray:
    place, turn = frame(body, trunk.hips, trunk.turns(), "upper_chest")
    return place + rotation.rotate(turn, body.middle("upper_arm") - body.standing("upper_chest"))
