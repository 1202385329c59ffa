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

PLANNING = 0.55  # the share of a frame after which no refill that can wait is begun
MOST_DEBT = 6  # frames' shares; what a long frame has overspent is saved in the next ones
PATIENCE = 2  # frames for which a cue's start or end waits at most to be shown


class LiveTake:
    """The story never depends on the clock. Only how soon a small correction shows does."""

    def __init__(self, director: Director, frame_rate: float) -> None:
        self.director, self.rate = director, frame_rate
        self.frame = -1
        self.reels = [Reel(actor, frame_rate) for actor in director.actors]
        self._waited = np.zeros(len(self.reels), int)
        self._debt = 0.0  # seconds

    @property
    def seconds(self) -> float:
        return self.frame / self.rate

    def advance(self) -> Iterator[int]:
        """Goes to the next frame, and yields the rows of the reels that it refills."""
        director, share = self.director, PLANNING / self.rate
        ends = time.thread_time() + share - self._debt
        self.frame += 1
        while director.tick * TICK <= self.seconds + 1e-9:
            director.step()
        states = director.states[director.tick - 1].T
        staleness = np.array([reel.staleness(self.frame, own) for reel, own in zip(self.reels, states, strict=True)])
        self._waited = np.where([reel.has_news for reel in self.reels], self._waited + 1, 0)
        due = np.isinf(staleness) | (self._waited > PATIENCE)
        known = None
        for row in np.lexsort((-staleness, ~due)).tolist():
            if not due[row] and (staleness[row] < 1 or time.thread_time() > ends):
                break
            known = self._foreseen() if known is None else known
            self.reels[row].refill(self.frame, known[..., row])
            self._waited[row] = 0
            yield row
        self._debt = min(max(time.thread_time() - ends, 0), MOST_DEBT * share)

    def _foreseen(self) -> np.ndarray:
        """The forecast lies in the ticks still to be stepped, which spares copying the past."""
        director = self.director
        last = min(director.tick + math.ceil(MARGIN * director.movers.tempo.max() / TICK), director.ticks)
        director.states[director.tick:last] = forecast(director.orders, director.wish, last - director.tick)
        return director.states[:last]
