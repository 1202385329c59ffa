"""The learning curve as a chart."""

from collections.abc import Sequence

import numpy as np

from ...chart import Chart
from .brain import Verdict

WIDTH, HEIGHT = 440, 200
_CORNER, _SPAN = 44 + 26j, 300 + 140j
_GRID, _TEXT = (0.25, 0.25, 0.25), (0.85, 0.85, 0.85)
_BRAIN, _PLANNER, _RANDOM = (1.0, 0.62, 0.15), (0.35, 0.7, 1.0), (0.62, 0.62, 0.62)
_LINE = 13  # the height of a line of words


def chart(title: str, curve: Sequence[float], points: int, verdict: Verdict | None = None) -> Chart:
    """`points` is how many the curve will have in the end."""
    def at(along: np.ndarray | float, share: np.ndarray | float) -> np.ndarray:
        return np.asarray(_CORNER + _SPAN.real * along + 1j * _SPAN.imag * share)

    drawn, across = Chart(), np.array([0.0, 1.0])
    drawn.words.append((8 + (HEIGHT - 18) * 1j, title, _TEXT))
    drawn.words.append((complex(at(0, 0)) - 17j, "Episodes won, from the start of training to its end", _RANDOM))
    for share in (0.0, 0.25, 0.5, 0.75, 1.0):
        drawn.lines.append((at(across, share), _GRID))
        drawn.words.append((complex(at(0, share)) - 36 - 4j, f"{share:.0%}", _RANDOM))
    if verdict:
        marks = [(verdict.random, "Random", _RANDOM), (verdict.planner, "Planner", _PLANNER),
                 (verdict.brain, "Brain", _BRAIN)]
        drawn.lines.extend((at(across, share), color) for share, _, color in marks[:2])
        height = -np.inf
        for share, name, color in sorted(marks):
            height = max(float(at(1, share).imag) - 4, height + _LINE)
            drawn.words.append((complex(at(1, 0).real + 8, height), f"{name} {share:.0%}", color))
    if len(curve) > 1:
        drawn.lines.append((at(np.arange(len(curve)) / max(points - 1, 1), np.array(curve)), _BRAIN))
    return drawn
