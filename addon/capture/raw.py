"""What a device sent, before any conversion: a whole take of it, or the latest frame.

    turns   quaternions, w first. A sensor's takes its own axes to the emitter's, which are right-handed with z up.
            A VMC bone's is relative to its parent, in Unity's axes as on the wire.
    places  metres, in the same axes.
    shapes  a face shape's weight, from 0 to 1.
    glove   degrees, named `index2.L/flex` or `index1.L/abduct`: a joint of the standard body, and its angle.

A sensor is named by its id, a VMC bone as Unity names it, and VMC's root is `ROOT`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

SENSORS, VMC = "sensors", "vmc"  # what a take's turns and places are of
ROOT = "root"
WIDTHS = {"turns": 4, "places": 3, "shapes": 1, "glove": 1}


@dataclass(frozen=True, eq=False)
class RawTrack:
    times: np.ndarray  # (samples,) seconds, on a clock that all tracks of a take share. Gaps are allowed
    values: np.ndarray  # (samples, width). A sample that is no number counts as lost


@dataclass(frozen=True, eq=False)
class RawTake:
    kind: str
    turns: Mapping[str, RawTrack] = field(default_factory=dict)
    places: Mapping[str, RawTrack] = field(default_factory=dict)
    shapes: Mapping[str, RawTrack] = field(default_factory=dict)
    glove: Mapping[str, RawTrack] = field(default_factory=dict)
    calibration: str = ""  # as `Calibration.to_text` gives it. Without one, the take's first moments serve

    @property
    def span(self) -> tuple[float, float]:
        """The times of its first and last samples."""
        times = [track.times for group in WIDTHS for track in getattr(self, group).values() if len(track.times)]
        if not times:
            return 0.0, 0.0
        return min(float(each.min()) for each in times), max(float(each.max()) for each in times)


@dataclass(frozen=True, eq=False)
class Frame:
    """The latest sample of each track."""

    kind: str
    turns: Mapping[str, Sequence[float] | np.ndarray] = field(default_factory=dict)
    places: Mapping[str, Sequence[float] | np.ndarray] = field(default_factory=dict)
    shapes: Mapping[str, float] = field(default_factory=dict)
    glove: Mapping[str, float] = field(default_factory=dict)
