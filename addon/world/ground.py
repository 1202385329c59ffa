"""What characters walk on. Places on the ground are complex: x + yi."""

import numpy as np

from ..body.rays import Surface

STEP_UP, STEP_DOWN = 0.55, 1.2  # in leg lengths: a table top is not ground, and neither is the foot of a cliff
STEEPEST = 0.35  # the least upward share of a walkable face's normal


class Ground:
    def __init__(self, triangles: np.ndarray) -> None:
        """Keeps those of `triangles` (n, 3, 3) that are no walls."""
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        triangles = triangles[np.abs(normals[:, 2]) > STEEPEST * np.linalg.norm(normals, axis=1)]
        self._surface = Surface(triangles) if len(triangles) else None
        self.is_level = not len(triangles) or bool(np.ptp(triangles[..., 2]) < 1e-6)

    def find(self, place: complex, near: float, leg: float) -> float | None:
        """The height of the ground that a leg can step to from the height `near`."""
        if self._surface is None:
            return None
        return self._surface.below(place.real, place.imag, near + STEP_UP * leg, (STEP_UP + STEP_DOWN) * leg)

    def height(self, place: complex, near: float, leg: float) -> float:
        """Where there is no ground, the walk goes on level."""
        found = self.find(place, near, leg)
        return near if found is None else found
