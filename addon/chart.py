"""A picture as lines and words, for a panel or a file to draw."""

from dataclasses import dataclass, field

import numpy as np

Color = tuple[float, float, float]
WHITE, GREY = (0.92, 0.92, 0.92), (0.45, 0.45, 0.45)


@dataclass(frozen=True)
class Chart:
    lines: list[tuple[np.ndarray, Color]] = field(default_factory=list)  # each through points x + yi
    words: list[tuple[complex, str, Color]] = field(default_factory=list)
