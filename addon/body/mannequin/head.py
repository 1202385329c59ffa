"""The head."""

import numpy as np

from .surface import MM, Cage, Paint, Surface, oval


def head() -> Surface:
    cage, rings = Cage(), []
    cos, sin = oval(np.arange(0, 360, 15))
    for up, out in zip(*oval(np.linspace(175, 5, 14)), strict=True):
        rings.append(cage.add(np.stack([10 + 98 * out * cos, 80 * out * sin, 1630 + 120 * up + 0 * cos], 1) * MM, {"head": 1}))
    cage.close(rings[0][::-1], Paint.SKIN)
    for below, above in zip(rings, rings[1:], strict=False):
        cage.bridge(below, above, Paint.SKIN)
    cage.close(rings[-1], Paint.SKIN)
    return cage.surface()
