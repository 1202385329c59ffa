"""Steps a director frame by frame, and keeps a pose ready for each character."""

import math
import time
from collections.abc import Iterator

import numpy as np

from ...motion.course import MARGIN
from ...world.steering import TICK
from ..director import Director
from .forecast import forecast
from .reel import Reel

PLANNING = 0.7  # the share of a frame by which refills that can wait must be done
PATIENCE = 2  # frames for which a cue's start or end waits at most to be shown


class LiveTake:
    """The story never depends on the clock. Only how soon a small correction shows does."""

    def __init__(self, director: Director, frame_rate: float) -> None:
        self.director, self.rate = director, frame_rate
        self.frame = -1
        self.reels = [Reel(actor, frame_rate) for actor in director.actors]
        self._waited = np.zeros(len(self.reels), int)
        self._cost = 0.0  # seconds that a refill has lately taken

    @property
    def seconds(self) -> float:
        return self.frame / self.rate

    def advance(self) -> Iterator[int]:
        """Goes to the next frame, and yields the rows of the reels that it refills."""
        director, ends = self.director, time.perf_counter() + PLANNING / self.rate
        self.frame += 1
        while director.tick * TICK <= self.seconds + 1e-9:
            director.step()
        states = director.states[director.tick - 1].T
        staleness = np.array([reel.staleness(self.frame, own) for reel, own in zip(self.reels, states, strict=True)])
        self._waited = np.where([reel.has_news for reel in self.reels], self._waited + 1, 0)
        due = np.isinf(staleness) | (self._waited > PATIENCE)
        known = None
        for row in np.lexsort((-staleness, ~due)).tolist():
            if not due[row] and (staleness[row] < 1 or (known is not None and time.perf_counter() + self._cost > ends)):
                break
            began = time.perf_counter()
            known = self._foreseen() if known is None else known
            self.reels[row].refill(self.frame, known[..., row])
            self._waited[row] = 0
            yield row
            self._cost += (time.perf_counter() - began - self._cost) / 4

    def _foreseen(self) -> np.ndarray:
        """The forecast lies in the ticks still to be stepped, which spares copying the past."""
        director = self.director
        last = min(director.tick + math.ceil(MARGIN * director.movers.tempo.max() / TICK), director.ticks)
        director.states[director.tick:last] = forecast(director.orders, director.wish, last - director.tick)
        return director.states[:last]
