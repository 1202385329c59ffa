"""What each wish on the menu means: its score, when it is met, which way it pulls, and what a brain is told of it.

Arrays are (characters, episodes). Those of a wish's subjects have one more axis in front.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from .arena import Arena, polar, unit

WARY = 3.0  # metres beyond the distance to keep, from which an impulse heeds a threat
BEHIND = 2.5  # where a driver belongs, behind the last of the flock
_COVER = (np.array([1.0, 2.5, 4.5])[:, None] * polar(np.arange(8) * np.pi / 4)).astype(np.complex64).reshape(-1, 1, 1)


@dataclass(eq=False)
class View:
    """One wish, as those who have it see things now."""

    role: ClassVar[str] = ""  # "reach": to be met once; "never": not to be broken; "mostly": to hold most of the time
    width: ClassVar[int] = 0  # of its inputs, counting a direction as two

    arena: Arena
    weight: float
    distance: float
    place: np.ndarray
    exertion: np.ndarray  # the share of its top speed
    others: np.ndarray
    velocities: np.ndarray
    girths: np.ndarray
    destination: np.ndarray

    def score(self) -> np.ndarray:
        """Higher is better. One point is worth about a metre."""
        raise NotImplementedError

    def met(self) -> np.ndarray:
        raise NotImplementedError

    def pull(self) -> np.ndarray:
        """The way to go without thinking. A length of 1 means as fast as it can."""
        return np.zeros_like(self.place)

    def inputs(self) -> list[np.ndarray]:
        """Directions are complex, and in the world's axes still."""
        return []

    @cached_property
    def gaps(self) -> np.ndarray:
        return np.abs(self.others - self.place) - self.girths

    def nearest(self, values: np.ndarray) -> np.ndarray:
        return values[0] if len(values) == 1 else np.take_along_axis(values, self.gaps.argmin(axis=0)[None], 0)[0]

    def told(self, place: np.ndarray) -> list[np.ndarray]:
        """The inputs that give a place: its direction, and its distance."""
        return [unit(place - self.place), np.log1p(np.abs(place - self.place))]

    def told_of_nearest(self) -> list[np.ndarray]:
        other = self.nearest(self.others)
        return [*self.told(other), self.arena.way(self.place, other), self.nearest(self.velocities)]


class Near(View):
    role, width = "reach", 7

    @cached_property
    def left(self) -> np.ndarray:
        return (self.arena.walk(self.place, self.others) - self.girths).min(axis=0)

    def score(self) -> np.ndarray:
        return -np.maximum(self.left - 0.7 * self.distance, 0)

    def met(self) -> np.ndarray:
        return self.left <= self.distance

    def pull(self) -> np.ndarray:
        way = self.arena.way(self.place, self.nearest(self.others))
        hurry = self.left - 0.5 * self.distance + np.abs(self.nearest(self.velocities))
        return way * np.clip(hurry, 0, 1)

    def inputs(self) -> list[np.ndarray]:
        return self.told_of_nearest()


class Away(View):
    role, width = "never", 7

    def score(self) -> np.ndarray:
        return -4 * np.exp((self.distance - self.gaps.min(axis=0)) / WARY)

    def met(self) -> np.ndarray:
        return (self.arena.walk(self.place, self.others) - self.girths).min(axis=0) > self.distance

    def pull(self) -> np.ndarray:
        alarm = np.clip(1.6 * (self.distance + WARY - self.gaps) / WARY, 0, 1.3)
        return (unit(self.place - self.others) * alarm).sum(axis=0)

    def inputs(self) -> list[np.ndarray]:
        return self.told_of_nearest()


class Hide(View):
    role, width = "mostly", 9

    @cached_property
    def seen(self) -> np.ndarray:
        return self.arena.sees(self.others, self.place).any(axis=0)

    @cached_property
    def cover(self) -> np.ndarray:
        """The step to the nearest spot that the nearest watcher can't see, or else away from that watcher."""
        watcher, spots = self.nearest(self.others), self.place + _COVER
        cells = self.arena.cells(spots)
        hidden = ~self.arena.sees(watcher, spots) & (self.arena.clear[cells] > 0.3)
        hidden &= self.arena.regions[cells] == self.arena.regions[self.arena.cells(self.place)]
        step = np.where(hidden.any(axis=0), _COVER.ravel()[hidden.argmax(axis=0)], 6 * unit(self.place - watcher))
        return step * self.seen

    def score(self) -> np.ndarray:
        aside = 0.5j * unit(self.nearest(self.others) - self.place)  # the middle of a shadow is safer than its edge
        edges = [self.arena.sees(self.others, self.place + side * aside).any(axis=0) for side in (1, -1)]
        return -3.0 * self.seen - 0.5 * edges[0] - 0.5 * edges[1]

    def met(self) -> np.ndarray:
        return ~self.seen

    def pull(self) -> np.ndarray:
        return unit(self.cover)

    def inputs(self) -> list[np.ndarray]:
        return [*self.told(self.nearest(self.others)), self.nearest(self.velocities), self.seen.astype(np.float32),
                *self.told(self.place + self.cover)]


class Group(View):
    role, width = "mostly", 5

    @cached_property
    def to_middle(self) -> np.ndarray:
        return self.others.mean(axis=0) - self.place

    def score(self) -> np.ndarray:
        return -np.maximum(np.abs(self.to_middle) - 0.7 * self.distance, 0)

    def met(self) -> np.ndarray:
        return np.abs(self.to_middle) <= self.distance

    def pull(self) -> np.ndarray:
        return unit(self.to_middle) * np.minimum(-self.score(), 1)

    def inputs(self) -> list[np.ndarray]:
        return [*self.told(self.place + self.to_middle), self.velocities.mean(axis=0)]


class Drive(View):
    role, width = "reach", 15

    @cached_property
    def left(self) -> np.ndarray:
        return self.arena.walk(self.others, self.destination)

    @cached_property
    def last(self) -> np.ndarray:
        """Where the flock is, with more weight on those who lag."""
        weights = np.exp(0.7 * (self.left - self.left.max(axis=0)))
        return (self.others * weights).sum(axis=0) / weights.sum(axis=0)

    @cached_property
    def onward(self) -> np.ndarray:
        return self.arena.way(self.last, self.destination)

    @property
    def post(self) -> np.ndarray:
        return self.last - BEHIND * self.onward

    def score(self) -> np.ndarray:
        outside = np.maximum(self.left - 0.6 * self.distance, 0)
        # Going round the flock pays only later than a search can see, so being behind it counts too.
        astray = np.abs(np.angle((self.last - self.place) * self.onward.conj()))
        return -0.5 * (outside.mean(axis=0) + outside.max(axis=0)) - 0.3 * np.abs(self.post - self.place) - astray

    def met(self) -> np.ndarray:
        return self.left.max(axis=0) <= self.distance

    def pull(self) -> np.ndarray:
        return unit(self.post - self.place) * np.minimum(np.abs(self.post - self.place), 1) * ~self.met()

    def inputs(self) -> list[np.ndarray]:
        return [*self.told(self.last), *self.told(self.post), *self.told(self.nearest(self.others)), self.onward,
                self.velocities.mean(axis=0), np.log1p(self.left.max(axis=0)),
                np.abs(self.others - self.last).mean(axis=0)]


class Effort(View):
    def score(self) -> np.ndarray:
        return -5 * self.exertion**2


VIEWS: dict[str, type[View]] = {"near": Near, "away": Away, "hide": Hide, "group": Group, "drive": Drive,
                                "effort": Effort}
