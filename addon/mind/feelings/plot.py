"""Feelings over time as a picture, after the paper's figure 7: the active above, and the passive below."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ...chart import GREY, WHITE, Chart, Color

WIDTH, HEIGHT = 760, 330  # with y up
LEFT, RIGHT = 40, 650
PANE_HEIGHT, PANE_BOTTOMS = 120, (185, 36)
GRID = (0.2, 0.2, 0.2)
COLORS = ((1.0, 0.38, 0.32), (0.3, 0.62, 1.0), (0.4, 0.88, 0.45), (1.0, 0.8, 0.2), (0.85, 0.55, 1.0),
           (0.3, 0.88, 0.88), (1.0, 0.6, 0.75), (0.75, 0.65, 0.5))
LONGEST_NAME = 16
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Pane:
    title: str
    lines: Sequence[tuple[str, np.ndarray]]  # a name, and levels evenly spread over the shot; as many as COLORS


def plot(panes: Sequence[Pane], seconds: float, now: float | None = None) -> Chart:
    chart, span = Chart(), RIGHT - LEFT
    seconds = max(seconds, 0.1)
    decade = 10 ** math.floor(math.log10(seconds / 10))
    step = next(decade * each for each in (1, 2, 5, 10) if seconds / (decade * each) <= 10)
    for time in np.arange(0, seconds + step / 100, step):
        across = LEFT + span * time / seconds
        chart.words.append((complex(across - 6, 16), f"{time:.5g} s", GREY))
        chart.lines.extend((across + 1j * np.array([bottom, bottom + PANE_HEIGHT]), GRID) for bottom in PANE_BOTTOMS)
    for pane, bottom in zip(panes, PANE_BOTTOMS, strict=True):
        top = bottom + PANE_HEIGHT
        chart.words.append((complex(LEFT, top + 7), pane.title, WHITE))
        for level in (0, 0.5, 1):
            up = bottom + level * PANE_HEIGHT
            chart.lines.append((np.array([LEFT, RIGHT]) + 1j * up, GRID if level else GREY))
            chart.words.append((complex(LEFT - 24, up - 4), f"{level:.1f}", GREY))
        for number, ((name, levels), color) in enumerate(zip(pane.lines, COLORS, strict=False)):
            chart.lines.append((np.linspace(LEFT, RIGHT, len(levels)) + 1j * (bottom + PANE_HEIGHT * levels), color))
            shown = name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME - 1]}…"
            chart.words.append((complex(RIGHT + 10, top - 10 - 15 * number), shown, color))
        if now is not None and 0 <= now <= seconds:
            chart.lines.append((LEFT + span * now / seconds + 1j * np.array([bottom, top]), WHITE))
    return chart


def svg(chart: Chart) -> str:
    def paint(color: Color) -> str:
        return "#" + "".join(f"{round(255 * each):02x}" for each in color)

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
             f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="11">',
             f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#121212"/>']
    for points, color in chart.lines:
        path = " ".join(f"{point.real:.1f},{HEIGHT - point.imag:.1f}" for point in points.tolist())
        parts.append(f'<polyline points="{path}" fill="none" stroke="{paint(color)}" stroke-width="1.6"/>')
    parts += [f'<text x="{at.real:.1f}" y="{HEIGHT - at.imag:.1f}" fill="{paint(color)}" stroke="none">'
              f'{escape(_NOT_XML.sub(" ", text))}</text>' for at, text, color in chart.words]
    return "\n".join([*parts, "</svg>", ""])
