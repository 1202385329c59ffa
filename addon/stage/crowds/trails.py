"""What is stored of instanced members: where each is, six times a second, and how far through its stride."""

from dataclasses import dataclass

import numpy as np

from ...body.easing import smoothstep
from ...body.plane import flat
from ...body.rotation import wrap
from ...motion.course import Track
from ...world.avoidance.crowd import STEP
from ...world.avoidance.tracks import Tracks

STEPS_TO_A_SAMPLE = 2
SAMPLE = STEPS_TO_A_SAMPLE * STEP
AFOOT, CARRIED, AWAY = 0, 1, 2
JUMP = 1.2  # metres between two samples, which nobody walks
FULL_SWING = 0.72  # cycles a second from which a stride has its whole length
STILL = 0.025  # cycles a second
LEAST_SWING = 0.2
PIVOT = 0.1  # cycles to a radian turned on the spot
RESTS = 3  # poses that one takes while standing
REST_EVERY, REST_ONSET = 9.0, 2.0  # seconds: slowly enough that no frame skips a pose


@dataclass(frozen=True, eq=False)
class Trails:
    """Arrays are (samples, members), in world units. Headings are never wrapped."""

    points: np.ndarray  # and 3
    heading: np.ndarray
    state: np.ndarray  # AFOOT, CARRIED or AWAY

    def __getitem__(self, members: slice | np.ndarray) -> "Trails":
        return Trails(self.points[:, members], self.heading[:, members], self.state[:, members])

    def smoothed(self, metre: float) -> "Trails":
        """Without the corners of steering's steps, and with each facing the way that it is shoved."""
        points, heading = self.points.copy(), self.heading.copy()
        moves = np.diff(points, axis=0)
        is_even = (np.abs(moves).max(axis=2) < JUMP * metre) & (self.state[1:] != AWAY) & (self.state[:-1] != AWAY)
        inner = is_even[1:] & is_even[:-1] & (self.state[1:-1] == AFOOT)
        points[1:-1] += np.diff(moves, axis=0) / 4 * inner[..., None]
        way = flat(points[2:] - points[:-2]) * np.exp(-1j * heading[1:-1]) / (2 * SAMPLE * metre)
        heading[1:-1] += inner * np.arctan2(way.imag, np.abs(way.real) + 0.12) * np.clip(0.5 + 8 * way.real, -1, 1)
        heading[1:-1] += np.diff(heading, 2, axis=0) / 4 * inner
        return Trails(points, heading, self.state)

    def track(self, member: int, metre: float) -> Track:
        """For a keyed character, in world units."""
        samples = np.arange(len(self.points))
        steps = np.arange(STEPS_TO_A_SAMPLE * (len(samples) - 1) + 1) / STEPS_TO_A_SAMPLE
        place, heading = (np.interp(steps, samples, each)[:, None]
                          for each in (flat(self.points[:, member].astype(float)) / metre, self.heading[:, member]))
        track = Tracks(place, place.real, heading, place.real).track(0)
        return Track(track.tick, track.place * metre, track.heading, track.speed * metre, track.run, track.gaze,
                     track.attention)


@dataclass(frozen=True, eq=False)
class Strides:
    """Arrays are (samples, members)."""

    phase: np.ndarray  # cycles, never wrapped
    swing: np.ndarray  # from 0, standing, to 1, a whole stride; and to -1, well into its `rest`
    rest: np.ndarray

    @classmethod
    def along(cls, trails: Trails, lengths: np.ndarray, rng: np.random.Generator) -> "Strides":
        """The feet cover the ground that the body does. `lengths` is each member's whole cycle."""
        heading, count = trails.heading, len(lengths)
        afoot = (trails.state[1:] == AFOOT) & (trails.state[:-1] == AFOOT)
        way = flat(np.diff(trails.points, axis=0)) * np.exp(-0.5j * (heading[1:] + heading[:-1])) / lengths
        way *= afoot & (np.abs(way) < 1)
        turned = PIVOT * np.abs(wrap(np.diff(heading, axis=0))) * afoot
        cycles = np.where(way.real < -0.3 * np.abs(way), -1, 1) * np.maximum(np.abs(way), 0.4 * turned)
        rate = _at_samples(np.abs(cycles)) / SAMPLE
        swing = np.sqrt(np.clip((rate - STILL) / (FULL_SWING - STILL), 0, 1))
        for _ in range(2):
            swing[1:-1] += np.diff(swing, 2, axis=0) / 4
        cycles /= np.maximum((swing[1:] + swing[:-1]) / 2, LEAST_SWING)
        phase = np.cumsum(np.r_[rng.random((1, count)), cycles], axis=0)

        turn, into = np.divmod(np.arange(len(swing))[:, None] * SAMPLE + REST_EVERY * rng.random(count), REST_EVERY)
        rest = rng.integers(RESTS, size=(int(turn.max()) + 1, count))[turn.astype(int), np.arange(count)]
        leisure = np.minimum(_seconds_from(swing > 0), np.minimum(into, REST_EVERY - into)) - SAMPLE
        return cls(phase, swing - smoothstep(leisure, 0, REST_ONSET), rest)


def _at_samples(between: np.ndarray) -> np.ndarray:
    return (np.r_[between[:1], between] + np.r_[between, between[-1:]]) / 2


def _seconds_from(holds: np.ndarray) -> np.ndarray:
    """To the nearest sample, before or after, on which it holds."""
    index = np.arange(len(holds), dtype=np.float32)[:, None]
    before = np.maximum.accumulate(np.where(holds, index, -np.inf), axis=0)
    after = np.minimum.accumulate(np.where(holds, index, np.inf)[::-1], axis=0)[::-1]
    return np.minimum(index - before, after - index) * SAMPLE
