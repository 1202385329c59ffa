"""A rhythm that two bodies keep with their feet. Reference seconds."""

import math
from dataclasses import dataclass

MOST_SLIP = 0.3  # the share of a step by which one may be hurried or held back, to fall in


@dataclass
class Beat:
    start: float
    step: float  # from one landing to the next
    first_side: int  # index into SIDES of the foot that sets off at `start`
    end: float = math.inf

    def period(self, now: float, side: int) -> float:
        """How long the step that a side begins now should take."""
        landing = self.start + self.step * (1 + (side != self.first_side))
        early = math.remainder(landing - now - self.step, 2 * self.step)
        return self.step + min(max(early, -MOST_SLIP * self.step), MOST_SLIP * self.step)
