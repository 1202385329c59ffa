"""The smooth line that a body travels, before its feet are placed. Places on the ground are complex: x + yi."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from . import signals
from .clips.cycle import Cycle
from .gait import GRAVITY, Scale, Style, styles
from .legs.shuffle import Shuffle
from .manner import Felt, Manner
from .signals import RATE

MARGIN = 3.0  # reference seconds of course before and after the shot, for steps and filters that reach past its ends
EASE = 0.09  # rounds off the corners in steering's accelerations


@dataclass(frozen=True, eq=False)
class Track:
    """Steering's record of one character at each tick, in the world's units, from time zero."""

    tick: float
    place: np.ndarray
    heading: np.ndarray  # never wrapped
    speed: np.ndarray
    run: np.ndarray  # 0 to 1
    gaze: np.ndarray  # radians from the heading to what it looks at
    attention: np.ndarray  # 1 while it looks at something, else 0
    cycles: Mapping[str, Cycle] = field(default_factory=dict)  # clips that stand in for "walk" or "run"
    since: float = 0.0  # seconds before which no pose is needed
    felt: Felt | None = None


@dataclass(frozen=True, eq=False)
class Course:
    """Samples at `signals.RATE`, from `start` on, in reference units."""

    place: np.ndarray
    heading: np.ndarray
    run: np.ndarray
    gaze: np.ndarray
    attention: np.ndarray
    cycles: Mapping[str, Cycle] = field(default_factory=dict)
    start: float = -MARGIN
    manner: Manner | None = None  # on the same samples, unless it is neutral

    @classmethod
    def along(cls, track: Track, scale: Scale, seconds: float) -> "Course":
        first, felt = int(track.since / scale.tempo * RATE), track.felt
        times = (np.arange(first, int((seconds / scale.tempo + 2 * MARGIN) * RATE)) / RATE - MARGIN) * scale.tempo
        read = signals.Sampler(np.maximum(times, 0) / track.tick, len(track.place))
        run_up = np.minimum(times, 0) * track.speed[0] * np.exp(1j * track.heading[0])
        return cls(
            place=signals.smooth((read(track.place) + run_up) / scale.size, EASE),
            heading=signals.smooth(read(track.heading), EASE),
            run=signals.smooth(read(track.run), EASE),
            gaze=signals.smooth(read(track.gaze), 0.14),
            attention=signals.smooth(read(track.attention), 0.14),
            cycles=track.cycles,
            start=first / RATE - MARGIN,
            manner=None if felt is None or felt.is_neutral else Manner.of(felt.showing(times), felt.traits),
        )

    @cached_property
    def times(self) -> np.ndarray:
        return np.arange(len(self.place)) / RATE + self.start

    @cached_property
    def forward(self) -> np.ndarray:
        return np.exp(1j * self.heading)

    @cached_property
    def speed(self) -> np.ndarray:
        return np.abs(signals.rate(self.place))

    @cached_property
    def shuffle(self) -> Shuffle:
        return Shuffle.along(self.place, self.forward)

    @cached_property
    def turn(self) -> np.ndarray:
        return signals.rate(self.heading)

    @cached_property
    def lean(self) -> np.ndarray:
        """The tilt that balances its acceleration, in radians: forward + left·i."""
        return signals.smooth(signals.rate(self.speed) + 1j * self.speed * self.turn, 0.12) / GRAVITY

    @cached_property
    def style(self) -> Style:
        own = {gait: cycle.table(gait) for gait, cycle in self.cycles.items()}
        return Style(self.speed, self.run, styles() | own, self.manner.gait() if self.manner else {})

    def index(self, times: np.ndarray) -> np.ndarray:
        return (times - self.start) * RATE

    def sampler(self, times: np.ndarray) -> signals.Sampler:
        return signals.Sampler(self.index(times), len(self.place))

    def at(self, values: np.ndarray, times: np.ndarray) -> np.ndarray:
        return np.interp(times, self.times, values)

    def style_at(self, times: np.ndarray, share_of_speed: np.ndarray) -> Style:
        return Style(self.at(self.speed, times) * share_of_speed, self.at(self.run, times), self.style.tables)
