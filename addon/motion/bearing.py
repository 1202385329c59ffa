"""The angles that a manner adds to joints, under whatever else the body is doing. Degrees, on the course's samples."""

from dataclasses import replace

import numpy as np

from ..body.easing import smoothstep
from ..body.skeleton import SIDES
from . import signals
from .blend import Blend
from .chance import chance
from .course import Course
from .manner import Manner

SLUMP_SHARES = {"spine": 0.2, "chest": 0.38, "upper_chest": 0.42}  # a slump rounds the upper back
HOLDING = 0.3  # of a slump that stays while a hand keeps to a point in the world
LOOKING = 0.3  # of a hanging or averted head that stays while it looks at something
DART, DART_TIME = 0.75, 0.22  # reference seconds that a frightened glance lasts, and takes
# Hands stay low or come right up: held out half way, they seem to carry a tray.
ELBOW = (-90, 16, 70, 73, 130), (-90, 16, 22, 100, 118)
WAGGING = 2.6  # a second


def with_bearing(mixed: Blend, course: Course, seed: int) -> Blend:
    manner = course.manner
    if manner is None:
        return mixed
    holding = _holding(mixed, len(course.times))
    bent = np.abs(sum(mixed.added(f"{joint}/flex") for joint in ("hips", *SLUMP_SHARES)))
    # Reach was judged for an upright trunk, and one that bows or stoops has no bend to spare.
    slump = manner["slump"] * (1 - holding * (1 - HOLDING * (manner["slump"] > 0)))
    slump = slump * (1 - 0.8 * smoothstep(bent, 15, 55)) * (1 - 0.4 * course.run)
    looking = _looking(mixed, course)
    free = 1 - (1 - LOOKING) * looking
    nod = free * manner["head_down"] * (1 - 0.4 * course.run) - (1 - looking) * slump
    aside, tilt = _aside(manner, mixed, course, seed) * free, manner["head_tilt"] * _favoured(seed)
    bearing = {f"{joint}/flex": share * slump for joint, share in SLUMP_SHARES.items()} | {
        "neck/flex": 0.5 * nod + manner["head_forward"], "head/flex": 0.5 * nod - manner["head_forward"],
        "chest/twist": 0.1 * aside * (1 - holding), "upper_chest/twist": 0.12 * aside * (1 - holding),
        "neck/twist": 0.33 * aside, "head/twist": 0.45 * aside, "neck/abduct": 0.4 * tilt, "head/abduct": 0.6 * tilt}
    walking = 1 - smoothstep(course.run)  # a runner's arms are bent already
    elbow = signals.smooth(np.interp(manner["elbow"], *ELBOW), 0.1)
    for side in SIDES:
        arm = {"upper_arm/flex": manner["arm_forward"] * walking + slump, "upper_arm/abduct": manner["arm_out"],
               "upper_arm/twist": manner["arm_turn"] * walking, "forearm/flex": elbow * walking,
               "forearm/twist": manner["palm_turn"] * walking, "hand/flex": manner["wrist"] * walking,
               "shoulder/flex": manner["collar_forward"] * (1 - holding),
               "shoulder/abduct": manner["collar_up"] * (1 - holding)}
        # The arm makes up for its shoulder, which would swing it outward when raised, and inward when rounded.
        arm["upper_arm/abduct"] += np.sin(np.radians(arm["upper_arm/flex"])) * arm["shoulder/flex"]
        arm["upper_arm/abduct"] -= 0.7 * arm["shoulder/abduct"]
        arm["upper_arm/twist"] += 0.6 * arm["shoulder/flex"]
        bearing |= {control.replace("/", f".{side}/"): angle for control, angle in arm.items()}
    return replace(mixed, bearing=bearing)


def with_dog_bearing(mixed: Blend, course: Course, seed: int) -> Blend:
    manner = course.manner
    if manner is None:
        return mixed
    free = 1 - (1 - LOOKING) * _looking(mixed, course)
    neck, aside = manner["neck_down"] * free, _aside(manner, mixed, course, seed) * free
    idle_tail = 1 - mixed.taken("tail", len(course.times))
    tail, wag = manner["tail_up"] * idle_tail, manner["wag"] * idle_tail * np.sin(2 * np.pi * WAGGING * course.times)
    bearing = {
        "neck/flex": neck, "head/flex": manner["head_down"] * free - 0.85 * neck, "neck/abduct": 0.5 * aside,
        "head/abduct": 0.5 * aside, "head/twist": 2 * manner["head_tilt"] * _favoured(seed),
        "jaw/flex": manner["jaw"] * (1 - mixed.taken("mouth", len(course.times))),
        "ear.L/flex": manner["ears_forward"], "ear.R/flex": manner["ears_forward"]}
    for number, share in enumerate((0.75, 0.3, 0.25, 0.2), start=1):
        bearing |= {f"tail{number}/flex": share * tail, f"tail{number}/abduct": (0.3 + share) * 0.8 * wag}
    return replace(mixed, bearing=bearing)


def _holding(mixed: Blend, samples: int) -> np.ndarray:
    weights = [mixed.weights[control] for side in SIDES if (control := f"hand.{side}@world") in mixed.weights]
    if not weights:
        return np.zeros(samples)
    return signals.smooth(signals.widen(np.clip(np.max(weights, axis=0), 0, 1), 0.3), 0.15)


def _looking(mixed: Blend, course: Course) -> np.ndarray:
    return np.clip(mixed.weights["look"], 0, 1) if "look" in mixed.weights else np.zeros(len(course.times))


def _aside(manner: Manner, mixed: Blend, course: Course, seed: int) -> np.ndarray:
    """Turned away, or darting from side to side, unless a gesture has the head."""
    clock = course.times / DART + 0.3 * np.sin(1.7 * course.times + seed % 7)
    turn = np.floor(clock)
    before, now = (chance(seed, each) * 0.8 + 0.2 for each in (turn - 1, turn))
    before, now = (each * np.where(chance(seed + 1, slot) < 0.75, (-1.0) ** slot, 0)
                   for each, slot in ((before, turn - 1), (now, turn)))
    dart = before + (now - before) * smoothstep(clock - turn, 0, DART_TIME / DART * 1.5)
    busy = signals.smooth(np.maximum(mixed.taken("head", len(clock)), course.attention), 0.2)
    return (manner["head_aside"] * _favoured(seed) + np.maximum(manner["darting"], 0) * dart) * (1 - 0.6 * busy)


def _favoured(seed: int) -> int:
    return 1 if seed % 2 else -1
