"""The rhythm of four legs at each speed: a lateral-sequence walk that turns into a trot."""

from dataclasses import dataclass

import numpy as np

from ...body.easing import smoothstep
from .. import signals
from ..course import MARGIN, Course

# A leg's index is its side's, and 2 more in front: left hind, right hind, left fore, right fore.
LEGS = range(4)
# Strides a second at some speeds, a little quicker than stride = 2.3 Fr^0.3 hip heights gives (Alexander 1976).
CADENCE = (0, 0.7, 1.24, 2.0, 3.0, 5.0, 7.0), (1.3, 1.15, 1.25, 1.58, 1.88, 2.35, 2.8)
DUTY = 0.62, 0.42  # the share of a stride for which a paw is down, walking and trotting
FORE_LAG = 0.2, 0.5  # strides by which a front paw follows the hind paw of its side
LONGEST_STANCE = 0.66  # the most that the body travels over a planted paw
BREAK_INTO_TROT = 1.5, 1.9  # m/s; dogs trot sooner than people run
STIRRING = 0.05  # m/s, below which the legs rest
SQUARING_UP = 0.9  # seconds for which they go on after that


@dataclass(frozen=True, eq=False)
class Rhythm:
    """On the course's samples."""

    speed: np.ndarray  # of the faster end of the body
    trot: np.ndarray  # 0 to 1
    duty: np.ndarray
    strides: np.ndarray  # counted from the start of each spell of movement
    spells: list[slice]

    @classmethod
    def of(cls, course: Course, ends: list[np.ndarray]) -> "Rhythm":
        """`ends` are the places of hips and shoulders."""
        speed = np.max([np.abs(signals.rate(place)) for place in ends], axis=0)
        trot = np.maximum(course.run, signals.smooth(smoothstep(course.speed, *BREAK_INTO_TROT), 0.2))
        cadence = np.interp(signals.smooth(speed, 0.1), *CADENCE) + 0.25 * trot * (1 - smoothstep(speed, 1, 2.5))
        cadence += 0.2 * np.abs(course.turn) * (1 - trot)  # a tight turn takes short, quick steps
        duty = np.minimum(DUTY[0] + (DUTY[1] - DUTY[0]) * trot, LONGEST_STANCE * cadence / np.maximum(speed, 1e-6))
        stirring = speed > STIRRING
        if not stirring[int(MARGIN * signals.RATE) // 2]:
            stirring &= course.times >= 0  # one that starts from a stand is square on the first frame
        stepping = np.convolve(stirring, np.ones(int(SQUARING_UP * signals.RATE)))[:len(speed)] > 0
        edges = np.flatnonzero(np.diff(np.r_[False, stepping, False]))
        spells = [slice(start, end) for start, end in edges.reshape(-1, 2).tolist()]
        strides = np.zeros(len(speed))
        for spell in spells:
            strides[spell] = (np.cumsum(cadence[spell]) - cadence[spell.start]) / signals.RATE
        return cls(speed, trot, duty, strides, spells)

    def phase(self, leg: int) -> np.ndarray:
        """In strides. The paw lifts at each whole number, and the left front paw is the first to."""
        lag = FORE_LAG[0] + (FORE_LAG[1] - FORE_LAG[0]) * self.trot
        own = (lag - FORE_LAG[0]) / 2 if leg >= 2 else -(lag + FORE_LAG[0]) / 2
        return self.strides - own - 0.5 * (leg % 2) - 0.01

    def swings(self, leg: int, times: np.ndarray) -> list[tuple[float, float]]:
        """Each time that the leg may lift, and when it would land."""
        found: list[tuple[float, float]] = []
        phases = self.phase(leg)
        for spell in self.spells:
            phase, within = np.maximum.accumulate(phases[spell]), times[spell]
            counts = np.arange(np.ceil(phase[0]), phase[-1])
            lifts = np.interp(counts, phase, within)
            beyond = np.r_[phase, phase[-1] + 1], np.r_[within, within[-1] + 1 / CADENCE[1][0]]
            lands = np.interp(counts + 1 - np.interp(lifts, times, self.duty), *beyond)
            found += zip(lifts.tolist(), lands.tolist(), strict=True)
        return found
