"""What characters walk on. Places on the ground are complex: x + yi."""

from itertools import accumulate

import numpy as np

from ..body.plane import raised
from ..body.rays import Surface
from .arrays import quads

STEP_UP, STEP_DOWN = 0.55, 1.2  # in leg lengths: a table top is not ground, and neither is the foot of a cliff
STEEPEST = 0.35  # the least upward share of a walkable face's normal


class Ground:
    def __init__(self, triangles: np.ndarray) -> None:
        """Keeps those of `triangles` (n, 3, 3) that are no walls."""
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        triangles = triangles[np.abs(normals[:, 2]) > STEEPEST * np.linalg.norm(normals, axis=1)]
        self._surface = Surface(triangles) if len(triangles) else None
        self._added: list[Surface] = []
        self.is_level = not len(triangles) or bool(np.ptp(triangles[..., 2]) < 1e-6)

    def add(self, corners: np.ndarray, height: float) -> None:
        """Makes a level rectangle walkable, such as the top of a crate. `corners` go round it."""
        self._added.append(Surface(quads(raised(corners, height))))
        self.is_level = False

    def find(self, place: complex, near: float, leg: float) -> float | None:
        """The height of the ground that a leg can step to from the height `near`."""
        ray = place.real, place.imag, near + STEP_UP * leg, (STEP_UP + STEP_DOWN) * leg
        found = self._surface.below(*ray) if self._surface else None
        for surface in self._added:
            top = surface.below(*ray)
            found = top if found is None or (top is not None and top > found) else found
        return found

    def height(self, place: complex, near: float, leg: float) -> float:
        """Where there is no ground, the walk goes on level."""
        found = self.find(place, near, leg)
        return near if found is None else found

    def along(self, places: np.ndarray, start: float, leg: float) -> np.ndarray:
        """The heights of one who walks from place to place, from the height `start`."""
        if self.is_level:
            return np.full(len(places), start)
        heights = accumulate(places.tolist(), lambda near, place: self.height(place, near, leg), initial=start)
        return np.array(list(heights)[1:])
