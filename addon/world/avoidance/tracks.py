"""What a crowd did, step by step, and one walker's share of that as a track for the gait."""

from dataclasses import dataclass

import numpy as np

from ...motion.course import Track
from ..steering import BREAK_INTO_RUN, FALL_INTO_WALK, TICK
from .crowd import STEP, Crowd


@dataclass(frozen=True, eq=False)
class Tracks:
    """Arrays are (steps, walkers), `STEP` apart. Places are complex, and headings are never wrapped."""

    place: np.ndarray
    height: np.ndarray
    heading: np.ndarray
    present: np.ndarray

    def track(self, row: int) -> Track:
        """At the director's tick, with the corners of the coarser steps rounded off."""
        from scipy.ndimage import gaussian_filter1d

        steps = np.arange(len(self.place)) * STEP
        ticks = np.arange(int(steps[-1] / TICK) + 1) * TICK

        def resampled(values: np.ndarray) -> np.ndarray:
            padded = np.pad(np.interp(ticks, steps, values), 16, "reflect", reflect_type="odd")
            return gaussian_filter1d(padded, 1.5 * STEP / TICK)[16:-16]

        place = resampled(self.place[:, row].real) + 1j * resampled(self.place[:, row].imag)
        speed, still = np.abs(np.gradient(place, TICK)), np.zeros(len(ticks))
        run = np.interp(speed, (FALL_INTO_WALK, BREAK_INTO_RUN), (0, 1))
        return Track(TICK, place, resampled(self.heading[:, row]), speed, run, still, still)


class Recorder:
    """Steps a crowd and keeps what it did, at 17 bytes for each walker and step."""

    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self._rows: list[tuple[np.ndarray, ...]] = []

    def run(self, seconds: float) -> "Recorder":
        """Between two runs, walkers may be sent, held, put and removed."""
        for _ in range(round(seconds / STEP)):
            self._rows.append(self._now())
            self.crowd.step()
        return self

    def tracks(self) -> Tracks:
        return Tracks(*map(np.array, zip(*self._rows, self._now(), strict=True)))

    def _now(self) -> tuple[np.ndarray, ...]:
        crowd = self.crowd
        return (crowd.place.astype(np.complex64), crowd.height.astype(np.float32), crowd.heading.astype(np.float32),
                crowd.present.copy())
