"""Telling which sensor the performer is moving."""

import numpy as np

from ...body import rotation
from ...errors import Refusal
from ..cleanup.resample import valid
from ..raw import RawTake

LEAST_SWING = 8.0  # degrees from its mean, on average
LEAD = 1.5  # times the next one's swing


def moved_sensor(moving: RawTake) -> str:
    swings = {}
    for sensor, track in moving.turns.items():
        if len(turns := valid(track, turns=True).values):
            swings[sensor] = float(np.degrees(rotation.angle_between(turns, rotation.unit(turns.mean(axis=0)))).mean())
    ranked = sorted(swings, key=lambda sensor: -swings[sensor])
    if not ranked or swings[ranked[0]] < LEAST_SWING:
        raise Refusal("No sensor moved. Swing that part of the body to and fro, or turn its sensor by hand")
    if len(ranked) > 1 and swings[ranked[0]] < LEAD * swings[ranked[1]]:
        raise Refusal(f'Sensors "{ranked[0]}" and "{ranked[1]}" moved alike. Keep the rest of the limb still, or '
                      "turn the one sensor by hand")
    return ranked[0]
