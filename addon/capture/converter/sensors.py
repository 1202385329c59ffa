"""The anatomical converter's real-time stage: samples of strapped-on sensors as poses."""

from collections.abc import Mapping

import numpy as np

from ...body import rotation
from ...body.body import Poses
from ...body.skeleton import HUMAN, INDEX
from .calibration import Calibration
from .unsensed import whole_body


def sensor_poses(calibration: Calibration, turns: Mapping[str, np.ndarray], places: Mapping[str, np.ndarray],
                 frames: int) -> tuple[Poses, bool]:
    """From (frames, width) samples, in metres from where the performer calibrated; and whether the hips are placed."""
    heard = [(row, sensor, joint) for row, (sensor, joint) in enumerate(calibration.joints.items()) if sensor in turns]
    rows, sensed = [row for row, _, _ in heard], {}
    if heard:
        samples = np.array([turns[sensor] for _, sensor, _ in heard])
        segments = rotation.multiply(calibration.emitters[rows, None], samples, calibration.mounts[rows, None])
        sensed = {joint: segment for (_, _, joint), segment in zip(heard, segments, strict=True)}
    rotations, carrier = whole_body(sensed, frames), calibration.carrier
    if carrier not in places or carrier not in turns:
        return Poses(np.tile(calibration.standing[0], (frames, 1)), rotations), False

    emitter, joint = calibration.emitters[list(calibration.joints).index(carrier)], calibration.joints[carrier]
    hips = calibration.standing[INDEX[joint]] + rotation.rotate(
        emitter, places[carrier] + rotation.rotate(turns[carrier], calibration.lever) - calibration.spot[1])
    turn = rotations[:, 0]
    for name in HUMAN.lineage[joint][-2::-1]:
        hips = hips - rotation.rotate(turn, calibration.body.offset(name))
        turn = rotation.multiply(turn, rotations[:, INDEX[name]])
    return Poses(hips, rotations), True
