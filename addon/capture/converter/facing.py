"""Which way the performer faced. One pose can't tell a sensor's twist on its strap from the emitter's heading."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.plane import flat
from ...body.rig.instant import in_world
from ...body.rotation import Z
from ...body.skeleton import INDEX, SIDES
from ...errors import Refusal
from ..raw import Frame
from .calibration import Calibration
from .performer import calibration_pose

LEAST_LEAN = 0.2  # the sine of the angle by which a segment must lean to show a heading
ONE_EMITTER = np.radians(30)  # headings within this of their mean are one heading, and a pose that was not exact
HINGES = (("thigh", "shin", 1), ("upper_arm", "forearm", -1))  # and which way about y each bends


def aimed_by_pose(calibration: Calibration, frame: Frame) -> Calibration:
    """By the way that each sensor leans in the ski pose. How far it leans does not matter."""
    skiing = in_world(calibration_pose("SKI"))[[INDEX[joint] for joint in calibration.joints.values()]]
    samples = np.array([frame.turns.get(sensor, posed)
                        for sensor, posed in zip(calibration.joints, calibration.posed, strict=True)], float)
    # What points up in the second pose, as it lay in the first: by the body's axes, and by the emitter's.
    wanted = _lean(rotation.multiply(calibration.segments, rotation.inverse(skiing)))
    seen = _lean(_in_world(calibration, rotation.multiply(calibration.posed, rotation.inverse(samples))))
    shown = (np.abs(wanted) > LEAST_LEAN) & (np.abs(seen) > LEAST_LEAN)
    if not shown.any():
        raise Refusal("No sensor leaned. Bend your knees, lean forward and point your forearms ahead, as if skiing")
    headings = wanted * seen.conj()
    common = headings[shown].sum()
    apart = np.abs(np.angle(headings[shown] / common)).max() > ONE_EMITTER
    return _turned(calibration, np.angle(np.where(shown & apart, headings, common)))


def aimed_by_hinges(calibration: Calibration, turns: Mapping[str, np.ndarray]) -> Calibration:
    """By the knees, or else the elbows, which bend one way only. Unchanged if none bends in these (frames, 4)."""
    changes = {joint: rotation.multiply(turns[sensor], rotation.inverse(posed))
               for (sensor, joint), posed in zip(calibration.joints.items(), calibration.posed, strict=True)
               if sensor in turns}
    for upper, lower, sign in HINGES[:None if calibration.pose == "STAND" else 1]:
        bends = [rotation.multiply(rotation.inverse(changes[f"{upper}.{side}"]), changes[f"{lower}.{side}"])
                 for side in SIDES if {f"{upper}.{side}", f"{lower}.{side}"} <= changes.keys()]
        axes = [flat(bend[:, 1:]) * np.sign(bend[:, 0]) for bend in bends]
        lefts = [left / abs(left) for axis in axes if abs(left := sign * axis[np.abs(axis) > LEAST_LEAN].sum())]
        if lefts:
            emitter = rotation.about(Z, np.pi / 2 - np.angle(sum(lefts)))
            return replace(calibration, emitters=np.tile(emitter, (len(calibration.joints), 1)), aimed=True)
    return calibration


def _in_world(calibration: Calibration, turns: np.ndarray) -> np.ndarray:
    return rotation.multiply(calibration.emitters, turns, rotation.inverse(calibration.emitters))


def _lean(turns: np.ndarray) -> np.ndarray:
    return flat(rotation.rotate(rotation.unit(turns), Z))


def _turned(calibration: Calibration, headings: np.ndarray) -> Calibration:
    emitters = rotation.multiply(rotation.about(Z, headings), calibration.emitters)
    return replace(calibration, emitters=emitters, aimed=True)
