"""A sit outlasts its step, and ends when the dog moves on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..course import Track
from ..cue import Cue

MOVED, TURNED = 0.02, math.radians(4)
RISES_AHEAD = 0.3  # reference seconds before it has moved that far


@dataclass(eq=False)
class Seat(Cue):
    """The cue of a dog that has sat down, at a time and place in the world."""

    since: float = 0.0
    place: complex = 0j
    heading: float = 0.0

    def is_left(self, place: np.ndarray | complex, heading: np.ndarray | float, size: float) -> np.ndarray:
        return (np.abs(place - self.place) > MOVED * size) | (np.abs(heading - self.heading) > TURNED)


def with_seats_left(cues: Sequence[Cue], track: Track, size: float, tempo: float) -> list[Cue]:
    def ended(seat: Seat) -> Cue:
        times = np.arange(len(track.place)) * track.tick
        left = times[seat.is_left(track.place, track.heading, size) & (times > seat.since)]
        return replace(seat, end=min(seat.end, left[0] - RISES_AHEAD * tempo)) if len(left) else seat

    return [ended(cue) if isinstance(cue, Seat) else cue for cue in cues]
