"""What a prop's shape says of its use: where a door's hinge and handle are, and a seat's surface and front."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...body import rotation
from ...body.rays import Surface
from .prop import Door, Seat

HANDLE_HEIGHT, HANDLE_INSET, HANDLE_OUT = 1.0, 0.07, 0.045  # metres
LEVEL, BACKREST = 0.03, 0.12  # metres within which a seat is one surface, and above which its back begins
PROBES = 15  # along each side of a seat


@dataclass(frozen=True, eq=False)
class Shape:
    """In the prop's own axes."""

    pieces: list[np.ndarray]  # triangles (n, 3, 3) of the object and of each child
    half: np.ndarray
    origin: np.ndarray  # the object's
    upward: np.ndarray  # the world's z
    metre: float

    @cached_property
    def axes(self) -> np.ndarray:
        return upright_axes(self.upward)

    @property
    def is_round(self) -> bool:
        radii = rotation.length(np.concatenate(self.pieces))
        return bool(radii.min() > 0.85 * radii.max() and self.half.min() > 0.85 * radii.max())

    def guess_door(self) -> tuple[np.ndarray, np.ndarray]:
        """The hinge is at the edge with the origin, or else across from the handle. Returns hinge and handle."""
        centre, half, across, thick = self._leaf
        up, width = self.axes[2], half @ np.abs(across)
        knobs = [(middle, size) for middle, size in map(_box, self.pieces)
                 if size.max() < 0.4 * width and abs((middle - centre) @ across) > 0.4 * width]
        offset = (self.origin - centre) @ across
        if abs(offset) > 0.5 * width:
            outward, hinge = -np.sign(offset) * across, self.origin + up * ((centre - self.origin) @ up)
        else:
            outward = across * (np.sign((_biggest(knobs)[0] - centre) @ across) if knobs else 1)
            hinge = centre - width * outward
        knobs = [knob for knob in knobs if (knob[0] - centre) @ outward > 0]
        if knobs:
            middle, size = _biggest(knobs)
            out = max(abs((middle - centre) @ thick), size @ np.abs(thick) - 0.02 * self.metre)
            return hinge, middle + thick * (out - (middle - centre) @ thick)
        height = half @ np.abs(up)
        return hinge, (centre + outward * max(width - HANDLE_INSET * self.metre, width / 2)
                       + up * (min(HANDLE_HEIGHT * self.metre, 1.7 * height) - height)
                       + thick * (half @ np.abs(thick) + HANDLE_OUT * self.metre))

    def door(self, hinge: np.ndarray, handle: np.ndarray, swing: tuple[float, float]) -> Door:
        centre, _, _, thick = self._leaf
        out, up = float((handle - centre) @ thick), self.axes[2]
        normal = thick * (1 if np.cross(up, handle - hinge) @ thick > 0 else -1)
        return Door(hinge, up, handle - out * thick, normal, abs(out), swing)

    def across_door(self, point: np.ndarray) -> np.ndarray:
        """Its mirror image in the other half of the leaf."""
        centre, _, across, _ = self._leaf
        return point - 2 * across * ((point - centre) @ across)

    def guess_seat(self) -> tuple[np.ndarray, float, bool]:
        """Its widest level surface, facing away from what rises above that. Returns surface, facing and has_back."""
        low, high = self._cushion.min(axis=0), self._cushion.max(axis=0)
        middle, upright = (low + high) / 2, np.concatenate(self.pieces) @ self.axes.T
        rising = upright[upright[..., 2].max(axis=1) > middle[2] + BACKREST * self.metre]
        areas = rotation.length(np.cross(rising[:, 1] - rising[:, 0], rising[:, 2] - rising[:, 0]))
        back = (areas @ (rising.mean(axis=1) - middle) / max(areas.sum(), 1e-12))[:2] / ((high - low)[:2] / 2 + 1e-9)
        if np.abs(back).max() < 0.25:
            return middle @ self.axes, 0.0 if (high - low)[0] < 1.05 * (high - low)[1] else math.pi / 2, False
        quarters = round(math.atan2(-back[1], -back[0]) / (math.pi / 2))
        return middle @ self.axes, quarters * math.pi / 2, True

    def seat(self, surface: np.ndarray, facing: float, has_back: bool) -> Seat:
        front = rotation.rotate(rotation.about(self.axes[2], facing), self.axes[0])
        spread, least = self._cushion @ self.axes - surface, 0.05 * self.metre
        aside = spread @ np.cross(self.axes[2], front)
        return Seat(surface, front, max((spread @ front).max(), least), max(min(aside.max(), -aside.min()), least),
                    has_back)

    @cached_property
    def _leaf(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The middle and half size of a door's main piece, and the axes across it and through it."""
        centre, half = _biggest([_box(piece) for piece in self.pieces])
        thick, across = sorted(self.axes[:2], key=lambda axis: half @ np.abs(axis))
        return centre, half, across, thick

    @cached_property
    def _cushion(self) -> np.ndarray:
        """Points, along `axes`, on the level that most of it is at when seen from above."""
        surface, (x, y, top) = Surface(np.concatenate(self.pieces) @ self.axes.T), np.abs(self.axes) @ self.half
        grid, above = np.linspace(-0.99, 0.99, PROBES), top + self.metre
        hits = [(a, b, surface.below(a, b, above, 2 * above)) for a in grid * x for b in grid * y]
        points = np.array([hit for hit in hits if hit[2] is not None] or [(0, 0, top)])
        level = np.abs(points[:, None, 2] - points[:, 2]) < LEVEL * self.metre
        return points[level[level.sum(axis=1).argmax()]]


def upright_axes(upward: np.ndarray) -> np.ndarray:
    """A prop's own axes as rows: the front (-y, where that lies level), the left, and the one nearest to `upward`."""
    upright = int(np.abs(upward).argmax())
    up, front = np.eye(3)[upright] * np.sign(upward[upright]), (0.0, 0, 1) if upright == 1 else (0.0, -1, 0)
    return np.array([front, np.cross(up, front), up])


def _box(triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    return (low + high) / 2, (high - low) / 2


def _biggest(boxes: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    return max(boxes, key=lambda box: np.sort(box[1])[1:].prod())
